"""Imports: the record of one, and which stored memory each record of a file is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import PurePosixPath

from domain.core.digests import digest
from domain.core.scopes import Scope
from domain.documents.documents import external_id
from domain.memories.memories import Draft, Revision

_WORD = re.compile(r"\w+")
_SHARED_WORDS = 0.5
"""Of the longer text's: with so many, a memory from an unknown source is an earlier version."""


@dataclass(frozen=True)
class Import:
    id: str
    scope: Scope
    source: str
    started_at: datetime
    position: str
    undoing: bool = False


@dataclass(frozen=True)
class ImportRecord:
    """A record of a file. With a `uri`, it becomes a document."""

    draft: Draft
    fingerprint: str
    uri: str | None = None
    source: str | None = None


@dataclass(frozen=True)
class IntakeCounts:
    """What became of the records of one call."""

    added: int
    revised: int
    unchanged: int
    erased: int = 0


@dataclass(frozen=True)
class ImportCounts:
    """What is left of an import's work, and how many other records an export brought."""

    memories: int
    pending: int
    assertions: int
    revisions: int
    other_records: int


@dataclass(frozen=True)
class ReplacedMemory:
    """A memory that an import revised. `current` is its revision now."""

    original: Revision
    current: int
    edited_since: bool


@dataclass(frozen=True)
class ImportedRule:
    """`kind` is "pattern", "predicate" or "policy". A policy's `name` is its kind of memory."""

    scope: Scope
    kind: str
    name: str


@dataclass
class UndoCounts:
    erased: int = 0
    assertions: int = 0
    reverted: int = 0
    kept: int = 0
    done: bool = False


@dataclass(frozen=True, kw_only=True)
class IncomingRecord:
    """`key` stands for its content. Without a `source`, its name means the same in any file."""

    key: str
    name: str
    source: str | None
    text: str
    at: datetime | None

    @property
    def origin(self) -> str:
        return digest(self.source, self.name)

    def names(self) -> Iterator[str]:
        """Yields its own name, and then those for when that is another source's."""
        yield self.name
        uri = self.name.removeprefix(external_id(""))
        for number in count():
            tag, path = digest(self.source, number)[:8], PurePosixPath(uri)
            if uri == self.name:
                yield f"{self.name}@{tag}"
            else:
                yield external_id(str(path.with_stem(f"{path.stem} ({tag})")))


@dataclass(kw_only=True)
class NameHolder:
    """A memory that has a record's key, origin or name."""

    name: str | None
    key: str | None
    origin: str | None
    imported: bool
    text: str
    at: datetime | None
    uid: str | None = None


class RecordNames:
    """Takes a batch's records in order, each seeing what those before it did."""

    def __init__(self, stored: Iterable[NameHolder]) -> None:
        self._by: dict[tuple[str, str | None], NameHolder] = {}
        self.claimed: dict[str, str] = {}
        """By uid: the new origin of a memory whose record came unchanged from another place."""
        for each in stored:
            self._index(each)

    def is_known(self, record: IncomingRecord) -> bool:
        """Whether it was imported before.

        If so, this source owns it now: the file may have moved.
        """
        if not (found := self._by.get(("key", record.key))):
            return False
        if ("origin", record.origin) not in self._by:
            self._update(found, record)
            self.claimed |= {found.uid: record.origin} if found.uid else {}
        return True

    def name_for(self, record: IncomingRecord) -> str:
        """The external id that it is stored under."""
        found = self._by.get(("origin", record.origin))
        namesake = self._by.get(("name", record.name))
        if not found and namesake and _is_earlier_version(namesake, record):
            found = namesake
        name = (found and found.name) or next(
            each for each in record.names() if ("name", each) not in self._by
        )
        new = NameHolder(name=name, key=None, origin=None, imported=True, text=record.text, at=None)
        self._update(found or new, record)
        return name

    def _update(self, occupant: NameHolder, record: IncomingRecord) -> None:
        self._by.pop(("key", occupant.key), None)
        self._by.pop(("origin", occupant.origin), None)
        occupant.key, occupant.origin = record.key, record.origin
        self._index(occupant)

    def _index(self, occupant: NameHolder) -> None:
        for field in ("name", "key", "origin"):
            if value := getattr(occupant, field):
                self._by[field, value] = occupant


def _is_earlier_version(stored: NameHolder, record: IncomingRecord) -> bool:
    if record.source is None:
        return True
    if stored.origin:
        return False
    # An older release, or an export of one, didn't note where a memory came from.
    old, new = (set(_WORD.findall(each.casefold())) for each in (stored.text, record.text))
    shared, shorter = len(old & new), min(len(old), len(new))
    alike = shared >= _SHARED_WORDS * max(len(old), len(new)) or 0 < shorter == shared
    same_time = record.at is not None and record.at == stored.at and shared > 0
    return stored.text == record.text or (stored.imported and (alike or same_time))
