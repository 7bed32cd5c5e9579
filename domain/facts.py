"""Facts and temporal facts as they are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from domain.claims import FactType
from domain.dates import DateSpan, TemporalFactType
from domain.memories import Memory
from domain.scopes import Scope
from domain.wording import third_person


@dataclass(frozen=True, kw_only=True)
class Fact:
    id: str
    scope: Scope
    position: str
    subject_id: str
    subject: str
    predicate: str
    object_id: str | None
    object: str
    negated: bool
    type: FactType
    confidence: float
    support: int
    valid_from: datetime | None
    valid_to: datetime | None
    learned_at: datetime
    closed_at: datetime | None
    retracted_at: datetime | None
    asserted: bool
    authoritative: bool
    distilled: bool
    by_llm: bool
    statement: str | None = None
    article: str | None = None

    @property
    def sentence(self) -> str:
        """In its source's own words, where no rule words it well."""
        if self.statement:
            return f"“{self.statement}”"
        object = f"{self.article} {self.object}" if self.article else self.object
        return third_person(self.subject, self.predicate, object, self.negated)


@dataclass(frozen=True, kw_only=True)
class FactQuery:
    """`as_of` is None for every fact, whether or not it holds."""

    as_of: datetime | None
    known_at: datetime | None = None
    ids: Sequence[str] | None = None
    subjects: Sequence[str] | None = None
    entities: Sequence[str] | None = None
    terms: Sequence[str] | None = None
    predicates: Sequence[str] | None = None
    types: Sequence[FactType] | None = None


@dataclass(frozen=True)
class FactStatistics:
    holding: int
    closed: int
    retracted: int
    mean_confidence: float | None
    types: dict[FactType, int]


@dataclass(frozen=True, kw_only=True)
class TemporalFact:
    id: str
    position: str
    text: str
    type: TemporalFactType
    when: DateSpan
    dated: bool
    participants: list[str]
    terms: frozenset[str]
    source: Memory


@dataclass(frozen=True, kw_only=True)
class TemporalQuery:
    entities: Sequence[str] | None = None
    memories: Sequence[str] | None = None
    terms: Sequence[str] = ()
    types: Sequence[TemporalFactType] | None = None
    since: date | None = None
    before: date | None = None
