"""Statements that go out of date, and what replaces them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from domain.knowledge.claims import Claim
from domain.memories.analysis import Vector
from domain.memories.messages import Voice

MARKING = 0.78
"""The judge's confidence from which the earlier statement is marked as out of date."""
MARKING_A_CORRECTION = 0.25
"""The same, where the caller says that the later one corrects something."""
ORDERING = 0.04
"""From this on, recall may put the later one first."""
MOST_SUCCESSORS = 5
"""Of one memory, where they are listed."""
_NEAR, _FOR_DISTANCE = 0.5, 3.0
_WEIGHTY, _FOR_CHATTER = 3.0, 0.4
"""In log-odds: what the judge's confidence loses below that cosine, and below that substance."""


class EmbeddedSentence(NamedTuple):
    """A statement that has yet to be stored, and what the matcher made of it."""

    start: int
    text: str
    vector: Vector
    substance: float


@dataclass(frozen=True, kw_only=True)
class Statement:
    """A sentence of a memory that could go out of date. `memory` is a uid, at `revision`."""

    memory: str
    revision: int
    position: str
    start: int
    text: str
    speaker: str | None
    voice: Voice
    substance: float
    """The chance that it tells a lasting fact, or a change to one."""
    instructs: bool = False
    corrects: bool = False


@dataclass(frozen=True, kw_only=True)
class Replacement:
    """What one memory makes out of date in another."""

    earlier: tuple[str, ...]
    """The outdated sentences or clauses."""
    later: str
    partial: bool = False
    """Whether the earlier memory also says something else."""
    ends: tuple[str, ...] = ()
    """The earlier memory's claims that no longer hold, each as `claim_key` gives it."""
    terms: tuple[str, ...] = ()
    """The search terms of both statements."""
    passages: tuple[int, ...] = ()
    """Where the passage with each statement starts."""


@dataclass(frozen=True, kw_only=True)
class FactEnding:
    """The later memory of a replacement, as the earlier one's facts and events see it."""

    source: str
    position: str
    said_at: datetime
    learned_at: datetime


@dataclass(frozen=True)
class ReplacedStatement:
    """Without a `replacement`, a caller replaced the whole memory."""

    by: FactEnding
    replacement: Replacement | None
    corrects: bool

    def covers(self, words: str) -> bool:
        """Whether these words of the earlier memory are in what is out of date."""
        if self.replacement is None or not self.replacement.partial:
            return True
        return any(words in each or each in words for each in self.replacement.earlier)

    def ends(self, claim: Claim) -> bool:
        if self.replacement is None:
            return True
        if claim.is_quotation:
            return self.covers(claim.object.name)
        return claim_key(claim) in self.replacement.ends


def discounted(confidence: float, cosine: float, earlier: Statement, later: Statement) -> float:
    """Lowers a confidence where changes are rare: between unlike texts, and in chatter."""
    chatter = sum(min(_log_odds(each.substance) - _WEIGHTY, 0) for each in (earlier, later))
    odds = _log_odds(confidence) + _FOR_DISTANCE * min(cosine - _NEAR, 0) + _FOR_CHATTER * chatter
    return confidence if later.corrects else 1 / (1 + math.exp(-odds))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def claim_key(claim: Claim) -> str:
    return f"{claim.subject.key}|{'not ' * claim.negated}{claim.predicate}|{claim.object.key}"


def without(text: str, outdated: Iterable[str]) -> str:
    """A text with its outdated clauses cut out. Empty if they were all of it."""
    for clause in outdated:
        text = text.replace(clause, "…")
    return text if any(map(str.isalnum, text)) else ""
