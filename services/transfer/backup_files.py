"""The form of a backup and of a list of erasures: gzipped JSON lines.

A header comes first, and a checksum of all the lines last. Each line between is a record:
`["node", name, labels, properties]`, `["edge", source, type, target, properties]`,
`["erasure", id, at, place, marks, eventsBefore]` or, once, `["store", properties]`.
"""

import gzip
import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import IO, Any

from domain.core.errors import InvalidInput
from domain.erasure.marks import Erasure
from graph.core.database import Row
from graph.operations.migrations import FORMAT
from graph.transfer.backup import BackupNode

VERSION = 1
_MEMBER_BYTES = 1 << 20
_LONGEST_LINE = 1 << 27


class FileKind(Enum):
    BACKUP = "synaptome-backup"
    ERASURES = "synaptome-erasures"

    @property
    def noun(self) -> str:
        return "backup" if self is FileKind.BACKUP else "list of erasures"


class BackupWriter:
    def __init__(self, out: IO[bytes], form: FileKind, now: datetime) -> None:
        self.counts = Counter[str]()
        """Of nodes by label, and of other records by kind."""
        self._out, self._waiting, self._hash = out, bytearray(), hashlib.sha256()
        self._line({"format": form.value, "version": VERSION, "startedAt": now.isoformat()})

    def node(self, node: BackupNode) -> None:
        self._line(["node", node.name, node.labels, node.properties])
        for edge in node.edges:
            self._line(["edge", node.name, edge.type, edge.target, edge.properties])
        self.counts.update(node.labels)

    def erasure(self, erasure: Erasure) -> None:
        at, before = erasure.at.isoformat(), erasure.events_before
        self._line(
            ["erasure", erasure.id, at, erasure.place, erasure.marks, before and before.isoformat()]
        )
        self.counts["erasure"] += 1

    def mark(self) -> Callable[[], None]:
        """Returns what takes back all that is written from now on."""
        self._flush()
        offset, hash, counts = self._out.tell(), self._hash.copy(), self.counts.copy()

        def rewind() -> None:
            self._out.seek(offset)
            self._out.truncate()
            self._waiting, self._hash, self.counts = bytearray(), hash.copy(), counts.copy()

        return rewind

    def end(self, store: Row) -> None:
        self._line(["store", store])
        self._line(["end", self._hash.hexdigest()])
        self._flush()

    def _line(self, value: object) -> None:
        line = _encoded(value)
        self._hash.update(line)
        self._waiting += line
        if len(self._waiting) >= _MEMBER_BYTES:
            self._flush()

    def _flush(self) -> None:
        # A gzip file may have many members, so it can be cut back to the start of any.
        if self._waiting:
            self._out.write(gzip.compress(self._waiting, compresslevel=1, mtime=0))
            self._waiting = bytearray()


@dataclass(frozen=True)
class CheckedFile:
    """A file that was read to its end, and found whole."""

    path: Path
    form: FileKind
    started_at: datetime
    store: Row

    def batches(self, kind: str, most: int) -> Iterator[list[list[Any]]]:
        """Yields one kind's records in batches, without their first item, and checks the file."""
        prefix, size = f'["{kind}",'.encode(), 0
        batch: list[list[Any]] = []
        for line in _lines(self.path, self.form):
            if line.startswith(prefix):
                batch.append(json.loads(line)[1:])
                size += len(line)
                if len(batch) == most or size > 2 * _MEMBER_BYTES:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch

    def erasures(self, most: int) -> Iterator[list[Erasure]]:
        time = datetime.fromisoformat
        for batch in self.batches("erasure", most):
            yield [
                Erasure(time(at), place, marks, before and time(before), id)
                for id, at, place, marks, before in batch
            ]


def check(path: Path, form: FileKind) -> CheckedFile:
    if not path.is_file():
        raise InvalidInput(f"There is no file {path}")
    lines = _lines(path, form)
    last = header = next(lines)
    for line in lines:
        last = line
    try:
        _, store = json.loads(last)
        newer = store["format"] > FORMAT
        started_at = datetime.fromisoformat(json.loads(header)["startedAt"])
    except (ValueError, LookupError, TypeError):
        raise _damaged(path, "it doesn't describe its store") from None
    if newer and form is FileKind.BACKUP:
        raise _too_new(path)
    return CheckedFile(path, form, started_at, store)


def _lines(path: Path, form: FileKind) -> Iterator[bytes]:
    """Yields all lines but the checksum's, and raises at the end if any was changed."""
    with gzip.open(path, "rb") as file:
        hash = hashlib.sha256(header := _header(file, path, form))
        yield header
        try:
            while not (line := file.readline(_LONGEST_LINE)).startswith(b'["end",'):
                if not line:
                    raise EOFError
                hash.update(line)
                yield line
            if line != _encoded(["end", hash.hexdigest()]) or file.read(1):
                raise _damaged(path, "its checksum doesn't match")
        except EOFError:
            raise _damaged(path, "it is cut short") from None
        except (gzip.BadGzipFile, zlib.error):
            raise _damaged(path, "it doesn't decompress") from None


def _header(file: gzip.GzipFile, path: Path, form: FileKind) -> bytes:
    try:
        header = json.loads(line := file.readline(1_000))
        found, newer = FileKind(header["format"]), header["version"] > VERSION
    except EOFError:
        raise _damaged(path, "it is cut short") from None
    except (gzip.BadGzipFile, zlib.error, ValueError, LookupError, TypeError, RecursionError):
        raise InvalidInput(
            f"{path} is no {form.noun} as Synaptome writes it, still gzipped. "
            "An export is read by `synaptome import`"
        ) from None
    if found is not form:
        raise InvalidInput(f"{path} is a {found.noun}, not a {form.noun}")
    if newer:
        raise _too_new(path)
    return line


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _damaged(path: Path, why: str) -> InvalidInput:
    return InvalidInput(f"{path} is damaged: {why}. Use another copy")


def _too_new(path: Path) -> InvalidInput:
    return InvalidInput(f"{path} was written by a newer Synaptome. Upgrade this one")
