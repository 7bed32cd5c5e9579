"""A query, as recall understands it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from domain.dates import DateSpan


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


@dataclass(frozen=True, kw_only=True)
class Question:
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
    spans: Sequence[DateSpan] = ()


@dataclass(frozen=True)
class Named:
    """An entity that a query names, in the scope with this key, where `share` of all mention it."""

    id: str
    scope: str
    key: str
    type: str
    speaks: bool
    share: float
