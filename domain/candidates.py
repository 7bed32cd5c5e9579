"""What the indexes offer a recall, and what it returns."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from domain.memories import Memory
from domain.reputation import Reputation


class Match(NamedTuple):
    memory: str
    passage: str


class Excerpt(NamedTuple):
    """A candidate's passage. `terms` are the places, in the query, of those that it has."""

    passage: str
    cosine: float | None
    size: int
    terms: list[int]


@dataclass(frozen=True)
class Matches:
    """One index's passages, best first. `exhausted` means that it has no more."""

    passages: list[Match]
    exhausted: bool

    @cached_property
    def best(self) -> dict[str, Match]:
        """Each memory's best passage, best first."""
        best: dict[str, Match] = {}
        for match in self.passages:
            best.setdefault(match.memory, match)
        return best


class Stated(NamedTuple):
    """A fact that a candidate states, with how many of the query's terms it has."""

    terms: int
    outdated: bool
    replaced_by: str | None


@dataclass(frozen=True, slots=True)
class Candidate:
    """A memory, as far as ranking needs it."""

    uid: str
    excerpts: list[Excerpt]
    session: str | None
    previous: str | None
    opens: bool
    speaker: str | None
    position: str
    said_at: datetime
    said_on: date
    length: int
    passages: int
    asks: bool
    personal: bool
    facts: list[Stated]
    importance: float
    salience: float
    reputations: list[Reputation]


@dataclass(frozen=True)
class Hit:
    score: float
    excerpt: str
    memory: Memory


@dataclass(frozen=True)
class Recalled:
    hits: list[Hit]
    end_cursor: str | None
    has_next: bool
    keyword_only: bool
    id: str | None
