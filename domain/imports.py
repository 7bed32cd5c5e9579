"""Imports: the record of one, what it brings, and what became of that."""

from dataclasses import dataclass
from datetime import datetime

from domain.memories import Draft, Revision
from domain.scopes import Scope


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
class Intake:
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
class Replaced:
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
class Undone:
    erased: int = 0
    assertions: int = 0
    reverted: int = 0
    kept: int = 0
    done: bool = False
