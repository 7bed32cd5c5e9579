"""One import, from the files to the server."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from domain.core.calendars import ZONE_HEADER, zone_named
from domain.core.errors import InvalidInput
from synaptome.importing.exports import send_export
from synaptome.importing.files import File, files_at, without_companions
from synaptome.importing.formats import FormatReader
from synaptome.importing.options import Format, ImportOptions
from synaptome.importing.records import (
    ExportPage,
    MemoryToImport,
    Problem,
    ReadResult,
    Remark,
    SkippedLines,
)
from synaptome.importing.rows import RowIds
from synaptome.importing.sending import FileProblem, ImportReport, PendingRecord, Sender
from synaptome.remote import Remote

_LONGEST_SOURCE = 200
_PATIENCE_SECONDS = 900
_BEGIN = """mutation ($scope: String, $source: String!) {
    beginImport(scope: $scope, source: $source) { id } }"""
_COUNTS = """query ($id: ID!) {
    importById(id: $id) { counts { memories assertions revisions otherRecords } } }"""
_ZONE = "query ($scope: String) { vocabulary(scope: $scope) { calendar { timeZone } } }"
_DROP = "mutation ($id: ID!) { undoImport(id: $id) { done } }"


class ImportRun:
    def __init__(self, files: Sequence[File], source: str, options: ImportOptions) -> None:
        self.report, self.size = ImportReport(), sum(file.size for file in files)
        self._files, self._source, self._options = files, source, options
        self._ids = RowIds()
        self._pages: list[tuple[str, ExportPage]] = []

    def inputs(self) -> Iterator[PendingRecord]:
        """Yields every record in the files. It needs no server."""
        for reader in self._readers():
            if reader.format is Format.SYNAPTOME:
                raise InvalidInput(f"{reader.file.label} is an export; only a server reads one")
            yield from self._inputs_of(reader)

    def send(
        self,
        remote: Remote,
        scope: str | None,
        *,
        dry_run: bool,
        wait: bool,
        progress: Callable[[int], None],
    ) -> None:
        """Sends the records. With `wait`, the models read a small import at once.

        `progress` is given the bytes that have been read.
        """
        remote.http.patience_seconds = _PATIENCE_SECONDS
        chosen = remote.http.headers.get(ZONE_HEADER)
        if zone := chosen or remote(_ZONE, scope=scope)["calendar"]["timeZone"]:
            self._options = replace(self._options, usual_zone=zone_named(zone))
        if not dry_run:
            self.report.id = remote(_BEGIN, scope=scope, source=self._source)["id"]
        sender, done = Sender(remote, scope, self.report, wait, self._options.restore_erased), 0
        try:
            for reader in self._readers():
                file = reader.file
                if reader.format is Format.SYNAPTOME:
                    self._send_export(remote, scope, file, lambda read: progress(done + read))  # noqa: B023
                else:
                    for record in self._inputs_of(reader):
                        sender.add(record)
                        progress(done + file.bytes_read)
                done += file.size
            sender.flush()
        finally:
            self._drop_if_empty(remote)

    def count(self) -> None:
        """A dry run without a server."""
        for record in self.inputs():
            (self.report.memories if record.is_memory else self.report.facts).added += 1

    def _readers(self) -> Iterator[FormatReader]:
        for file in self._files:
            reader = FormatReader(file, self._options)
            self.report.formats.update([reader.format] if reader.format else [])
            yield reader
        if not self.report.formats and not self.report.problems:
            raise InvalidInput(f"{self._source} holds no JSON, CSV, Markdown or text file")
        self._check_pages()

    def _check_pages(self) -> None:
        """Checks that no page of a listing is missing, by its total and its last page's link."""
        by_total: dict[int | None, list[tuple[str, ExportPage]]] = defaultdict(list)
        for file, page in self._pages:
            by_total[page.total].append((file, page))
        for total, pages in by_total.items():
            found, (file, last) = sum(page.records for _, page in pages), pages[-1]
            if found < total if total is not None else all(page.has_next for _, page in pages):
                share = f"{found:,} of {total:,}" if total else f"only the first {found:,}"
                message = f"pages are missing: {share} records are here. Import the others too"
                self.report.problems.append(FileProblem(file, last.line, message))

    def _inputs_of(self, reader: FormatReader) -> Iterator[PendingRecord]:
        for found in reader.read(self._ids):
            if record := self._take(reader.file, found):
                yield record

    def _take(self, source: File, found: ReadResult) -> PendingRecord | None:
        report, file = self.report, source.label
        if isinstance(found, Problem):
            report.problems.append(FileProblem(file, found.line or None, found.message))
        elif isinstance(found, SkippedLines):
            report.left_out.update({found.what: found.count} if found.count else {})
        elif isinstance(found, Remark):
            report.remarks.append(f"{file}: {found.message}")
        elif isinstance(found, ExportPage):
            self._pages.append((file, found))
        else:
            local = isinstance(found, MemoryToImport) and found.local
            try:
                value = found.as_input(self._options)
                record = PendingRecord(file, found.line, value, source.source if local else None)
            except (ValueError, RecursionError) as error:
                return self._take(source, Problem(found.line, str(error)))
            report.undated += isinstance(found, MemoryToImport) and not (found.at or found.saved_at)
            return record
        return None

    def _send_export(
        self, remote: Remote, scope: str | None, file: File, progress: Callable[[int], None]
    ) -> None:
        id = self.report.id
        with file.unpacked() as path:
            counts = send_export(
                remote,
                scope,
                path,
                import_id=id or "none",
                dry_run=not id,
                restore_erased=self._options.restore_erased,
                progress=progress,
            )
        self.report.redacted += counts.pop("credentialsRedacted", 0)
        self.report.from_export.update(counts)

    def _drop_if_empty(self, remote: Remote) -> None:
        found = self.report.id and remote(_COUNTS, id=self.report.id)
        if found and not any(found["counts"].values()):
            remote(_DROP, id=self.report.id)
            self.report.id = None


@contextmanager
def opened(paths: Sequence[Path], options: ImportOptions) -> Iterator[ImportRun]:
    with ExitStack() as archives:
        every = [file for path in paths for file in files_at(path, archives)]
        found = [file for file in every if not file.is_hidden]
        files = without_companions(found)
        source = ", ".join(path.resolve().name or "/" for path in paths)[:_LONGEST_SOURCE]
        run = ImportRun(files, source.encode(errors="replace").decode(), options)
        if len(files) < len(found):
            run.report.left_out["files beside the conversations"] = len(found) - len(files)
        if len(found) < len(every):
            run.report.left_out["hidden files"] = len(every) - len(found)
        yield run
