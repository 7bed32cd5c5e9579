"""What is read out of a memory before it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.core.calendars import DateOrder
from domain.knowledge.readings import Extraction
from domain.memories.messages import Voice

Vector = NDArray[np.float32]

_SHARPENING = 0.8


class AnalysisMode(Enum):
    PROSE = "prose"
    DOCUMENT = "document"
    """Prose that is split so that an edit leaves its other passages as they were."""
    MARKDOWN = "markdown"
    """A document that is split at its headings first."""
    RECORD = "record"
    """Made from fields, so its names and dates count, but it states nothing."""
    DIGEST = "digest"
    """It repeats other memories, so it is found but never read."""
    UNINDEXED = "unindexed"

    @property
    def parsed(self) -> bool:
        return self not in (AnalysisMode.DIGEST, AnalysisMode.UNINDEXED)

    @property
    def rewritable(self) -> bool:
        return self in (AnalysisMode.DOCUMENT, AnalysisMode.MARKDOWN)

    @property
    def states(self) -> bool:
        return self is AnalysisMode.PROSE or self.rewritable


class AnalysisInput(NamedTuple):
    """All of a memory that its analysis depends on."""

    speaker: str | None
    text: str
    at: str
    """In ISO form, since equal instants in different offsets fall on different days."""
    handling: AnalysisMode = AnalysisMode.PROSE
    voice: Voice = Voice.PERSON
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Passage:
    """A stretch of a memory, short enough to embed. `terms` are what keyword search sees."""

    start: int
    text: str
    terms: list[str]
    vector: Vector | None = None
    heading: str | None = None
    """In Markdown, the headings over it, the outermost first."""


@dataclass(frozen=True)
class Analysis:
    """`complete` is false when a model was skipped or failed; a job then finishes the memory."""

    passages: list[Passage]
    reading: Extraction
    asks: bool
    complete: bool
    reusable: Mapping[int, tuple[str, Extraction]] = field(default_factory=dict)
    """By the start of a document's passage: a key for what was parsed there, and its reading."""


@dataclass(frozen=True)
class EarlierAnalysis:
    """What the models made of earlier texts: vectors by speaker and text, and readings by key."""

    vectors: Mapping[tuple[str | None, str], Vector] = field(default_factory=dict)
    readings: Mapping[str, Extraction] = field(default_factory=dict)


NOTHING_KNOWN = EarlierAnalysis()


@dataclass(frozen=True)
class EmbeddingBaseline:
    """How an embedder scores unrelated texts, which puts any embedder's cosines on one scale."""

    typical_query: Vector
    typical_passage: Vector
    spread: float

    def centre(self, query: Vector) -> Vector:
        """Takes out what all queries share, or a passage that is near them all wins too often."""
        distinct = query - _SHARPENING * self.typical_query
        return np.asarray(distinct / np.linalg.norm(distinct), dtype=np.float32)

    def likeness(self, cosine: float, one_to_typical: float, other_to_typical: float) -> float:
        """Two passages' cosine once the typical passage is taken out of both."""
        size = float(np.linalg.norm(self.typical_passage))
        one, other = one_to_typical * size, other_to_typical * size
        lengths = (1 - 2 * one + size**2) * (1 - 2 * other + size**2)
        return float((cosine - one - other + size**2) / max(lengths, 1e-9) ** 0.5)


@dataclass(frozen=True)
class EmbedderIdentity:
    """Vectors are comparable exactly when their fingerprints are equal."""

    name: str
    dimensions: int
    fingerprint: str


@dataclass(frozen=True)
class ExtractorIdentity:
    """A spaCy pipeline, and the version of the rules that read its parses."""

    pipeline: str
    rules: int
    fingerprint: str
