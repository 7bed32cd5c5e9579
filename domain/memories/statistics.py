"""What a view holds."""

from dataclasses import dataclass
from datetime import datetime

from domain.memories.kinds import MemoryKind


@dataclass(frozen=True)
class MemoryStatistics:
    kinds: dict[MemoryKind, int]
    pending: int
    passages: int
    sessions: int
    earliest: datetime | None
    latest: datetime | None


@dataclass(frozen=True)
class EmbedderStatus:
    model: str
    dimensions: int
    runtime: str
    reembedding: bool
    superseded: bool


@dataclass(frozen=True)
class ExtractorStatus:
    pipeline: str
    rules: int
    rereading: bool
    superseded: bool


@dataclass(frozen=True)
class Progress:
    """Of a pass over memories."""

    done: int
    total: int


@dataclass(frozen=True)
class Storage:
    memories: int
    archived: int
    expired: int
    revisions: int
    passages: int
    vectors: int
    characters: int
    faults: int
    verified_at: datetime | None


@dataclass(frozen=True)
class Statistics:
    memories: MemoryStatistics
    entities: int
    scopes: int
