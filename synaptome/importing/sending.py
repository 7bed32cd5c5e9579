"""Sends records to a server in batches, keeps the account, and follows what is pending."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from domain.core.errors import NotFound
from synaptome.importing.records import Json
from synaptome.remote import Remote, RequestRefused

_POLL_SECONDS = 1
_PENDING = "query ($id: ID!) { importById(id: $id) { counts { pending } } }"

_SMALL = (1_000, 500_000)
"""Records and characters. The models read an import of up to this size as it is stored."""
_BATCH = (100, 100_000)
"""Small, since the server reads a request in one piece, while other tenants' queries wait."""
_BAD_RECORD = ("INVALID_INPUT", "LIMIT_EXCEEDED", "CONFLICT")
_TALLY = "{ added revised unchanged erased redacted }"
_STORE_MEMORIES = f"""mutation ($id: ID!, $items: [ImportRecordInput!]!, $wait: Boolean!,
        $restore: Boolean!) {{
    importMemories(id: $id, records: $items, wait: $wait, restoreErased: $restore) {_TALLY} }}"""
_PREVIEW = f"""query ($scope: String, $items: [ImportRecordInput!]!, $restore: Boolean!) {{
    previewImport(scope: $scope, records: $items, restoreErased: $restore) {_TALLY} }}"""
_STORE_FACTS = f"""mutation ($id: ID!, $items: [FactInput!]!, $restore: Boolean!) {{
    importFacts(id: $id, facts: $items, restoreErased: $restore) {_TALLY} }}"""


@dataclass
class ImportTotals:
    added: int = 0
    revised: int = 0
    unchanged: int = 0
    erased: int = 0

    def add(self, added: int, revised: int = 0, unchanged: int = 0, erased: int = 0) -> None:
        self.added += added
        self.revised += revised
        self.unchanged += unchanged
        self.erased += erased


@dataclass(frozen=True)
class FileProblem:
    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.message}"


@dataclass
class ImportReport:
    id: str | None = None
    """None if there is nothing to undo."""
    formats: Counter[str] = field(default_factory=Counter)
    """The number of files in each."""
    memories: ImportTotals = field(default_factory=ImportTotals)
    facts: ImportTotals = field(default_factory=ImportTotals)
    from_export: Counter[str] = field(default_factory=Counter)
    redacted: int = 0
    undated: int = 0
    pending: int = 0
    seconds_left: int | None = None
    left_out: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)


class ModelBacklog(NamedTuple):
    pending: int
    seconds_left: int | None
    """Known once the number has fallen twice."""
    seconds_still: float
    """Since the number last fell."""


def follow(remote: Remote, id: str) -> Iterator[ModelBacklog]:
    """Ends when nothing is pending."""
    falls: list[tuple[float, int]] = []
    last, changed_at, estimate = None, time.monotonic(), None
    while last != 0:
        asked_at = time.monotonic()
        if not (found := remote(_PENDING, id=id)):
            raise NotFound(f"No import has the id {id!r}")
        pending, now = found["counts"]["pending"], time.monotonic()
        if last is not None and pending < last:
            falls, changed_at = [*falls[-59:], (now, pending)], now
            if finished := falls[0][1] - pending:
                estimate = round(pending * (now - falls[0][0]) / finished)
        last = pending
        yield ModelBacklog(pending, estimate, now - changed_at)
        if pending:
            # Counting a large import takes time, which the models should have.
            time.sleep(max(_POLL_SECONDS, 10 * (now - asked_at)))


@dataclass(frozen=True)
class PendingRecord:
    """A record as the API takes it, and where it came from."""

    file: str
    line: int
    value: Json
    source: str | None = None

    @property
    def is_memory(self) -> bool:
        return "memory" in self.value

    @property
    def size(self) -> int:
        return len(self.value["memory"]["text"]) if self.is_memory else 0


class Sender:
    """Without an id in the report, it only previews."""

    def __init__(
        self,
        remote: Remote,
        scope: str | None,
        report: ImportReport,
        wait: bool,
        restore_erased: bool,
    ) -> None:
        self._remote = partial(remote, restore=restore_erased)
        self._scope, self._report, self._wait = scope, report, wait
        self._held: list[PendingRecord] = []
        self._size = 0

    def add(self, record: PendingRecord) -> None:
        records, characters = _SMALL if self._wait else _BATCH
        if len(self._held) == records or self._size + record.size > characters:
            self._wait = False
            self.flush()
        self._held.append(record)
        self._size += record.size

    def flush(self) -> None:
        held, self._held, self._size = self._held, [], 0
        memories = [each for each in held if each.is_memory]
        facts = [each for each in held if not each.is_memory]
        for inputs, tally in ((memories, self._report.memories), (facts, self._report.facts)):
            for start in range(0, len(inputs), _BATCH[0]):
                self._send(inputs[start : start + _BATCH[0]], tally)

    def _send(self, inputs: list[PendingRecord], tally: ImportTotals) -> None:
        """Halves what is refused, until only the bad records are left."""
        try:
            counts = self._post(inputs)
            self._report.redacted += counts.pop("redacted", 0)
            tally.add(**counts)
        except RequestRefused as refusal:
            if refusal.code not in _BAD_RECORD:
                raise
            if middle := len(inputs) // 2:
                self._send(inputs[:middle], tally)
                self._send(inputs[middle:], tally)
            else:
                self._report.problems.append(
                    FileProblem(inputs[0].file, inputs[0].line, str(refusal))
                )

    def _post(self, inputs: list[PendingRecord]) -> Any:
        id = self._report.id
        items = [each.value | ({"source": each.source} if each.source else {}) for each in inputs]
        if not inputs[0].is_memory:
            return self._remote(_STORE_FACTS, id=id, items=items) if id else {"added": len(items)}
        if id:
            return self._remote(_STORE_MEMORIES, id=id, items=items, wait=self._wait)
        return self._remote(_PREVIEW, scope=self._scope, items=items)
