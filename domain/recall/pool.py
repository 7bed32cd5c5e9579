"""The memories that one recall considers, as columns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import IntFlag
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.learning.feedback import FeedbackEffect, Reputation
from domain.memories.memories import position_at
from domain.recall.cards import PARTS, FeatureTable, FeatureTag, Integers, vectors_of

Numbers = NDArray[np.floating[Any]]


class CandidateFlags(IntFlag):
    """Part of the stored format."""

    ASKS = 1
    BY_USER = 2
    STATES_PREFERENCE = 4
    TELLS_EVENT = 8


class Match(NamedTuple):
    """A memory's uid, and where its passage starts."""

    memory: str
    start: int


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


class Candidate(NamedTuple):
    """`passages` are each one's card and sketch."""

    uid: str
    position: str
    session: str | None
    previous: str | None
    opens: bool
    card: bytes
    worth: bytes
    passages: Sequence[tuple[bytes, bytes | None]]


class CandidateFact(NamedTuple):
    """A fact that a candidate states, with how many of the query's terms it has."""

    id: str
    terms: int
    outdated: bool
    replaced_by: str | None


class Successor(NamedTuple):
    """A later memory that replaced a candidate, or may have. Starts are those of passages."""

    uid: str
    marks: bool
    confidence: float
    partial: bool
    """Whether the candidate also says something else."""
    earlier_start: int | None
    later_start: int | None
    terms: int | None
    """How many of the query's terms the two statements have."""


@dataclass(frozen=True)
class CandidateData:
    """What has been read of the candidates so far, by uid. Only `seeds` have their facts."""

    candidates: dict[str, Candidate] = field(default_factory=dict)
    facts: dict[str, list[CandidateFact]] = field(default_factory=dict)
    reputations: dict[str, list[Reputation]] = field(default_factory=dict)
    successors: dict[str, list[Successor]] = field(default_factory=dict)
    seeds: frozenset[str] = frozenset()
    asked: frozenset[str] = frozenset()
    """Also those that the filter turned down."""


@dataclass(frozen=True)
class Candidates:
    """The candidates so far. `starts` has each memory, with its passages that matched."""

    starts: Mapping[str, Sequence[int]] = field(default_factory=dict)
    others: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """For a memory of which several passages matched: their starts, the likeliest first."""
    seeds: Sequence[str] = ()
    lessons: Sequence[FeedbackEffect] = ()
    taught: Mapping[str, float] = field(default_factory=dict)
    exhausted: bool = True
    described: CandidateData = field(default_factory=CandidateData)

    def adding(self, matches: Iterable[Match], seeds: int) -> "Candidates":
        """A copy with these matches, the first `seeds` of which also bring their surroundings."""
        best, starts = list(matches), dict(self.starts)
        for match in best:
            starts[match.memory] = [*starts.get(match.memory, ()), match.start]
        seeded = dict.fromkeys([*self.seeds, *(each.memory for each in best[:seeds])])
        return replace(self, starts=starts, seeds=list(seeded))

    def noting(self, passages: Iterable[Match]) -> "Candidates":
        """A copy that knows of one index's passages, and puts them in turns with another's."""
        starts: dict[str, list[int]] = defaultdict(list)
        for match in passages:
            starts[match.memory].append(match.start)
        others = dict(self.others)
        for uid, found in starts.items():
            turns = chain.from_iterable(zip_longest(found, others.get(uid, ())))
            if len(merged := [at for at in dict.fromkeys(turns) if at is not None]) > 1:
                others[uid] = merged
        return replace(self, others=others)

    @property
    def undescribed(self) -> list[str]:
        return [uid for uid in self.starts if uid not in self.described.asked]

    @property
    def new_seeds(self) -> list[str]:
        return [uid for uid in self.seeds if uid not in self.described.seeds]


class CandidateTable:
    """A row for each candidate."""

    def __init__(self, described: CandidateData) -> None:
        self.candidates = candidates = list(described.candidates.values())
        self.facts, self.reputations = described.facts, described.reputations
        self.successors = described.successors
        self.size = size = len(candidates)
        self.rows = {each.uid: row for row, each in enumerate(candidates)}
        self.cards = FeatureTable([each.card + each.worth for each in candidates])
        self.importance = self.cards.one(FeatureTag.IMPORTANCE) / PARTS
        self.salience = self.cards.one(FeatureTag.SALIENCE) / PARTS
        self.days = self.cards.one(FeatureTag.DAY)
        self.lengths = self.cards.one(FeatureTag.LENGTH)
        self._traits = self.cards.one(FeatureTag.TRAITS)
        self.opens = np.array([each.opens for each in candidates], bool)
        self.in_session = np.array([each.session is not None for each in candidates], bool)
        in_time = sorted(range(size), key=lambda row: candidates[row].position)
        self.ranks_in_time: Integers = np.argsort(in_time)
        sessions: dict[str, int] = {}
        self.sessions: Integers = np.array(
            [sessions.setdefault(each.session or each.uid, len(sessions)) for each in candidates],
            int,
        )
        # One row past the end stands for a turn that is not here, and leads only to itself.
        self.previous = np.array(
            [self.rows.get(c.previous or "", size) for c in candidates] + [size]
        )
        self.following = np.full(size + 1, size)
        self.following[self.previous] = np.arange(size + 1)
        self.following[size] = size

        counts = np.array([len(each.passages) for each in candidates], int)
        self.owners: Integers = np.repeat(np.arange(size), counts)
        self.firsts: Integers = np.cumsum(counts) - counts
        self.passages = FeatureTable([card for each in candidates for card, _ in each.passages])
        self.vectors = vectors_of([sketch for each in candidates for _, sketch in each.passages])

    @cached_property
    def wordings(self) -> Integers:
        """A number that copies of a statement share. It is 0 for what can be no copy."""
        rows, halves = self.cards.all(FeatureTag.WORDING)
        wordings = np.zeros(self.size, np.int64)
        wordings[rows[::2]] = halves[::2] << 32 | halves[1::2]
        return wordings

    def shared(self, values: Numbers) -> Numbers:
        """Gives each copy of a statement the sum of all its copies' values."""
        keys = np.where(self.wordings > 0, self.wordings, -np.arange(self.size) - 1)
        groups = np.unique(keys, return_inverse=True)[1]
        return np.asarray(np.bincount(groups, values)[groups], float)

    def position_of(self, match: Match) -> str:
        return self.candidates[self.rows[match.memory]].position

    def replacing(self, uid: str) -> list[str]:
        """The uids of the memories that replaced this one, or may have."""
        by_facts = [fact.replaced_by for fact in self.facts.get(uid, ()) if fact.replaced_by]
        return [*by_facts, *(each.uid for each in self.successors.get(uid, ()))]

    def has(self, trait: CandidateFlags) -> NDArray[np.bool_]:
        return np.asarray(self._traits & trait != 0)

    def best(self, by_passage: Numbers) -> Numbers:
        """The highest value among each memory's passages."""
        return np.maximum.reduceat(by_passage, self.firsts)

    def best_passages(self, by_passage: Numbers) -> Integers:
        return np.lexsort((-by_passage, self.owners))[self.firsts]

    def session_best(self, values: Numbers) -> Numbers:
        best = np.zeros(self.size)
        np.maximum.at(best, self.sessions, values)
        return best[self.sessions]

    def shifted(self, values: Numbers, steps: int) -> Numbers:
        """The value of the turn so many steps on from each memory, or zero."""
        step, rows = self.following if steps > 0 else self.previous, np.arange(self.size)
        for _ in range(abs(steps)):
            rows = step[rows]
        return np.concatenate([values, np.zeros_like(values[:1])])[rows]

    def column(self, by_uid: Mapping[str, float]) -> Numbers:
        values = np.zeros(self.size)
        for uid in by_uid.keys() & self.rows.keys():
            values[self.rows[uid]] = by_uid[uid]
        return values

    def ages(self, now: datetime) -> Numbers:
        """Each memory's age in days."""
        said = [each.position.partition(" ")[0] for each in self.candidates]
        since = np.datetime64(position_at(now)) - np.array(said, "datetime64[us]")
        return np.asarray(since / np.timedelta64(1, "D"))
