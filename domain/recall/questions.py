"""A query as recall understands it, and how well an event answers one."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum

from domain.knowledge.dates import DateSpan, TemporalFactType

# What each sign is worth, where the best hit's recall score is 1.
_OWN_TERMS = 0.3
_DATED = 0.15
_WRONG_TENSE = 0.2
_ASKS_AHEAD = re.compile(
    r"\b(?:will|going to|plan(?:s|ned|ning)?|scheduled|due|upcoming|when(?:'s| is| are| am))\b",
    re.IGNORECASE,
)
_ASKS_BACK = re.compile(r"\b(?:did|was|were)\b", re.IGNORECASE)


class Shape(Enum):
    IDENTIFIER = "identifier"
    TEMPORAL = "temporal"
    RELATIONAL = "relational"
    LIST = "list"
    GENERAL = "general"


class Era(Enum):
    """Which of the values that a thing has had a question wants."""

    NOW = "now"
    PAST = "past"
    BEFORE = "before"
    """The one that was replaced."""


class Timeframe(Enum):
    """The time that a question is about."""

    AHEAD = "ahead"
    SAID = "said"
    """What was said on the days that it names."""
    HAPPENED = "happened"
    LATEST = "latest"
    LAST_SESSION = "last session"


@dataclass(frozen=True, kw_only=True)
class ParsedQuery:
    text: str
    """The part that asks."""
    terms: dict[str, float]
    """Search terms and their weights."""
    phrase: list[str]
    """Its content terms in order, with repeats."""
    names: list[str]
    """The terms of the words that it writes with a capital, dates aside."""
    shape: Shape
    asks_for: frozenset[str]
    """The types of entity that would answer it, or DATE."""
    first_person: bool
    about_reply: bool
    """It asks what "you" said."""
    about_taste: bool
    era: Era
    may_be_dated: bool
    any_year: bool
    """It names a month and no year."""
    timeframe: Timeframe | None
    spans: Sequence[DateSpan] = ()


@dataclass(frozen=True)
class NamedEntity:
    """An entity that a query names, in the scope with this key, where `share` of all mention it."""

    id: str
    scope: str
    key: str
    type: str
    speaks: bool
    share: float


@dataclass(frozen=True)
class DatedAnswer:
    """An event of a memory that recall found for the question."""

    recall_score: float
    """The memory's score, over that of the best hit."""
    terms: Set[str]
    """The search terms of the event's text and of its participants' names."""
    memory_terms: Set[str]
    """Those of the passage that recall matched."""
    type: TemporalFactType
    dated: bool
    days: int


def answer_scores(
    question: str, terms: Mapping[str, float], answers: Sequence[DatedAnswer]
) -> list[float]:
    """Scores how well each answers the question, whose `terms` these are. Higher is better."""
    weights = _weights_of(terms, answers)
    asks_ahead = _ASKS_AHEAD.search(question) is not None
    asks_back = _ASKS_BACK.search(question) is not None and not asks_ahead
    return [
        answer.recall_score
        + _OWN_TERMS * _covered(weights, answer.terms)
        + _DATED * answer.dated
        - _WRONG_TENSE * (asks_back if answer.type is TemporalFactType.PLANNED else asks_ahead)
        for answer in answers
    ]


def _weights_of(terms: Mapping[str, float], answers: Sequence[DatedAnswer]) -> dict[str, float]:
    """Weights that sum to one. A term that most answers have tells them apart least."""
    rarities = {}
    for term, weight in terms.items():
        count = sum(term in answer.terms or term in answer.memory_terms for answer in answers)
        if count:
            rarities[term] = weight * math.log(1 + len(answers) / count)
    total = sum(rarities.values())
    return {term: rarity / total for term, rarity in rarities.items()} if total else {}


def _covered(weights: Mapping[str, float], terms: Set[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in terms)
