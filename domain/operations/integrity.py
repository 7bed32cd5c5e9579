"""What can be wrong with a store, and what a check of it found."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from pydantic import Field, NonNegativeFloat, PositiveInt

from domain.core.settings import SettingsSection

_EXAMPLES = 10


class VerifySettings(SettingsSection):
    every_days: NonNegativeFloat = Field(
        7, description="How often the heavy cycle begins a check of the whole store."
    )
    pages_per_cycle: PositiveInt = Field(
        2_000, description="How far one heavy cycle takes it, in pages of 200. A scope takes two."
    )


class IndexKind(Enum):
    CONSTRAINT = "constraint"
    RANGE = "range"
    KEYWORD = "keyword"
    VECTOR = "vector"


class IndexState(Enum):
    ONLINE = "online"
    BUILDING = "building"
    FAILED = "failed"
    MISSING = "missing"


@dataclass(frozen=True)
class IndexHealth:
    name: str
    kind: IndexKind
    state: IndexState


class FaultKind(Enum):
    INDEX_MISSING = "index missing"
    INDEX_FAILED = "index failed"
    PASSAGE_MISSING = "passage missing"
    VECTOR_MISSING = "vector missing"
    NOT_IN_VECTOR_INDEX = "not in the vector index"
    NOT_IN_KEYWORD_INDEX = "not in the keyword index"
    MENTION_MISSING = "mention missing"
    DANGLING_NODE = "dangling node"


class Fault(NamedTuple):
    """`subject` is an index's name, a memory's id or a node's label, and never anybody's text."""

    kind: FaultKind
    subject: str


@dataclass
class Verification:
    """It keeps counts and a few examples, so its size doesn't grow with the damage."""

    memories: int = 0
    pending: int = 0
    found: Counter[FaultKind] = field(default_factory=Counter)
    mended: Counter[FaultKind] = field(default_factory=Counter)
    examples: defaultdict[FaultKind, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def sound(self) -> bool:
        return self.found == self.mended

    def add(self, faults: Iterable[Fault], mended: bool) -> None:
        for kind, subject in faults:
            self.found[kind] += 1
            self.mended[kind] += mended
            if len(examples := self.examples[kind]) < _EXAMPLES and subject not in examples:
                examples.append(subject)


def index_faults(indexes: Iterable[IndexHealth]) -> list[Fault]:
    kinds = {IndexState.MISSING: FaultKind.INDEX_MISSING, IndexState.FAILED: FaultKind.INDEX_FAILED}
    return [Fault(kinds[each.state], each.name) for each in indexes if each.state in kinds]


def broken_among(indexes: Iterable[IndexHealth]) -> set[str]:
    return {fault.subject for fault in index_faults(indexes)}


def uniqueness_holds(indexes: Iterable[IndexHealth]) -> bool:
    """Whether all constraints stand. Otherwise a write fails, or may store something twice."""
    constraints = (each for each in indexes if each.kind is IndexKind.CONSTRAINT)
    return all(each.state is IndexState.ONLINE for each in constraints)
