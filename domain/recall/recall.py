"""What a caller may ask of a recall, and what it returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import NamedTuple

from domain.core.checks import check_fraction
from domain.core.errors import InvalidInput
from domain.events.activation import EdgeType
from domain.memories.memories import Memory

SCORE_FALLOFF = 6.0
"""A hit this far behind the best one scores 1/e of it. So this power turns a score into odds."""
_MOST_HOPS = 5
_HEAVIEST = 10


class Effort(Enum):
    FAST = "fast"
    THOROUGH = "thorough"


class SearchMode(Enum):
    HYBRID = "hybrid"
    KEYWORD = "keyword"
    VECTOR = "vector"


class Stage(Enum):
    VECTOR = "vector"
    KEYWORD = "keyword"
    CONVERSATION = "conversation"
    DATES = "dates"
    ENTITIES = "entities"
    FACTS = "facts"
    ASSOCIATIONS = "associations"
    SPREADING = "spreading"
    SECOND_HOP = "second hop"
    PRIORS = "priors"
    FEEDBACK = "feedback"
    RERANKER = "reranker"


_EDGE_STAGES = {
    EdgeType.CONVERSATION: Stage.CONVERSATION,
    EdgeType.MENTION: Stage.ENTITIES,
    EdgeType.SIMILARITY: Stage.ENTITIES,
    EdgeType.FACT: Stage.FACTS,
    EdgeType.ASSOCIATION: Stage.ASSOCIATIONS,
}


@dataclass(frozen=True, kw_only=True)
class RecallOptions:
    """What is None is left to the query's shape."""

    effort: Effort = Effort.FAST
    mode: SearchMode = SearchMode.HYBRID
    weights: Mapping[Stage, float] = field(default_factory=dict)
    diversity: float = 0.0
    recency_half_life_days: float | None = None
    hops: int | None = None
    edge_types: Sequence[EdgeType] | None = None
    as_of: datetime | None = None
    include_archived: bool = False

    def check(self) -> None:
        check_fraction(self.diversity, "options.diversity")
        for stage, weight in self.weights.items():
            if not 0 <= weight <= _HEAVIEST:
                raise InvalidInput(f"The weight of {stage.name} must be from 0 to {_HEAVIEST}")
        if not (self.weight(Stage.VECTOR) or self.weight(Stage.KEYWORD)):
            raise InvalidInput("With both VECTOR and KEYWORD off, nothing can be found")
        half_life = self.recency_half_life_days
        if half_life is not None and not 0.0001 <= half_life < math.inf:
            raise InvalidInput("options.recencyHalfLifeDays must be 0.0001 or more")
        if not 0 <= (self.hops or 0) <= _MOST_HOPS:
            raise InvalidInput(f"options.hops must be from 0 to {_MOST_HOPS}")

    def weight(self, stage: Stage) -> float:
        off = {SearchMode.KEYWORD: Stage.VECTOR, SearchMode.VECTOR: Stage.KEYWORD}.get(self.mode)
        return 0.0 if stage is off else self.weights.get(stage, 1.0)

    @property
    def followed(self) -> list[EdgeType]:
        wanted = EdgeType if self.edge_types is None else self.edge_types
        return [type for type in wanted if self.weight(_EDGE_STAGES[type])]


class TimedStep(NamedTuple):
    """A part of a recall's work. Some overlap in time."""

    name: str
    candidates: int
    milliseconds: float


class ShownPassage(NamedTuple):
    start: int
    text: str
    heading: str | None


@dataclass(frozen=True)
class Hit:
    """`passage` is the one that matched best, and `further` are others that bear on the query."""

    score: float
    passage: ShownPassage
    memory: Memory
    times: int = 1
    further: tuple[ShownPassage, ...] = ()

    @property
    def excerpt(self) -> str:
        return self.passage.text
