"""What a context is made from, and what it is."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from domain.knowledge.facts import third_person
from domain.memories.memories import Memory

MIN_SCORE = 0.15
"""The default chance of bearing on the query that a hit needs."""
TOKENS_PER_SOURCE = 20
"""A context has no more sources than its budget holds of these, or than FEW_SOURCES."""
FEW_SOURCES = 20


class FactWording(NamedTuple):
    subject: str
    negated: bool
    predicate: str
    object: str

    @property
    def sentence(self) -> str:
        return third_person(self.subject, self.predicate, self.object, self.negated)


@dataclass(frozen=True)
class ContextFact:
    """A fact that holds now. `answers` when it is what the query asks for."""

    id: str
    statement: FactWording
    scope: str
    since: datetime | None
    answers: bool = False
    asserted: bool = False


@dataclass(frozen=True)
class OutdatedFact:
    """What a memory states that no longer holds, or that another scope overrides."""

    statement: FactWording
    instead: FactWording | None


@dataclass(frozen=True)
class SupersededText:
    """All of a memory, or its `clauses`, and the statement that holds `now` in their place."""

    whole: bool
    clauses: list[str]
    successor: str
    """The id of the memory that makes that statement."""
    now: str
    available: bool
    """Whether the context may show that memory."""


@dataclass(frozen=True, kw_only=True)
class ContextMemory:
    """A memory with what surrounds it. `previous` and `next` are memories' ids."""

    memory: Memory
    text: str
    """What may be shown of it."""
    prefix_is_unique: bool
    replaced: list[SupersededText]
    """By the latest successor first."""
    previous: str | None
    next: str | None
    facts: list[ContextFact]
    outdated: list[OutdatedFact]


@dataclass(frozen=True)
class PromptContext:
    text: str
    tokens: int
    sources: list[Memory]
    omitted: int
    """Hits that there was no room for."""


def most_sources(max_tokens: int, page_size: int) -> int:
    return min(page_size, max(FEW_SOURCES, max_tokens // TOKENS_PER_SOURCE))
