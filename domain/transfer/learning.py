"""The records of an export that hold what use and feedback taught."""

from typing import Annotated, Literal

from pydantic import Field

from domain.learning.hebbian import EdgeTier, Potentiation
from domain.transfer.records import Count, ExportPart, Record, ServerTime


class Reference(ExportPart):
    """A memory that may be in another scope. `scope` is None if that is not in the export."""

    id: str
    scope: str | None = None


class ActivationPart(ExportPart):
    at: ServerTime
    cause: Literal["repeated", "confirmed", "contradicted"]
    memory: str | None = None
    assertion: str | None = None


class LearningPart(ExportPart):
    """An edge's activations, and what the jobs have written down of it."""

    activations: tuple[ActivationPart, ...] = Field(min_length=1, max_length=1_000)
    tier: EdgeTier = EdgeTier.L1
    potentiation: Potentiation = Potentiation.NONE
    faded: bool = False


class AssociationRecord(Record, record="association"):
    entities: tuple[str, str] | None = None
    memories: tuple[Reference, Reference] | None = None
    edge: LearningPart


class AnswerPart(ExportPart):
    memory: Reference
    warning: bool = False
    edge: LearningPart


class CueRecord(Record, record="cue"):
    text: str
    embedded: str
    names: tuple[str, ...] = ()
    answers: tuple[AnswerPart, ...]
    vector: str | None = None
    """Base64 of a little-endian 32-bit float for each dimension."""


class ReputationRecord(Record, record="reputation"):
    memory: Reference
    helpful: Count = 0
    misleading: Count = 0
    neutral: Count = 0
    momentum: Annotated[float, Field(ge=-1, le=1)] = 0.0
    velocity: Annotated[float, Field(ge=0, le=1e12)] = 0.0
    at: ServerTime | None = None


class OutcomesRecord(Record, record="outcomes", counted_as="trackRecords"):
    memory: Reference
    successes: Count = 0
    partials: Count = 0
    failures: Count = 0
