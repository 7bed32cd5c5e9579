"""The numbers behind the heavy cycle's steps, and when a fact is distilled or has faded."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

from pydantic import Field

from domain.hebbian import DAY
from domain.settings import Section

_CENTURY = 36_500


class ConsolidationSettings(Section):
    min_support: int = Field(3, ge=2, description="Memories that must repeat a distilled fact.")
    min_age_days: float = Field(
        7, ge=0, le=_CENTURY, description="How long ago a memory must have been said to count."
    )
    min_overlap: float = Field(
        0.5, gt=0, le=1, description="The Jaccard index of stems at which a sentence is a repeat."
    )
    min_terms: int = Field(3, ge=1, description="Informative words that a pattern needs.")
    longest_memory: int = Field(
        4_000, ge=1, description="Characters beyond which a memory is not searched for patterns."
    )
    repeat_candidates: int = Field(
        30, ge=2, description="Passages that each sentence is compared with."
    )
    pattern_confidence: float = Field(
        0.5, gt=0, le=1, description="The confidence that one source gives a pattern."
    )
    grace_days: float = Field(
        90, ge=0, le=_CENTURY, description="How long a fact keeps its confidence once stated."
    )
    half_life_days: float = Field(
        180, gt=0, le=_CENTURY, description="The half-life of confidence after that."
    )
    half_life_days_per_source: float = Field(
        30, ge=0, le=_CENTURY, description="What each of a fact's sources adds to that half-life."
    )
    faded_below: float = Field(
        0.1, gt=0, lt=1, description="The confidence below which a fact is logged as faded."
    )
    rewrite_days: float = Field(
        7, ge=1, le=_CENTURY, description="How often a decaying confidence is written to Neo4j."
    )
    min_similarity: float = Field(
        0.72,
        gt=0,
        le=1,
        description="The cosine that links two entities, once what all texts share is taken out.",
    )
    similar_links: int = Field(5, ge=1, description="The most links that a new entity makes.")
    similar_candidates: int = Field(
        20, ge=1, description="The nearest entities that a new one is compared with."
    )
    community_edges: int = Field(
        20_000,
        ge=1,
        description="The most associations read to find a scope's communities: the last to fade.",
    )
    community_resolution: float = Field(
        1, gt=0, description="Louvain's resolution. A higher one makes smaller communities."
    )

    @property
    def min_age(self) -> timedelta:
        return self.min_age_days * DAY


def distilled_at(said: Iterable[datetime], settings: ConsolidationSettings) -> datetime | None:
    """When enough of the memories said at these times are old enough. None if they are too few."""
    times = sorted(said)
    if len(times) < settings.min_support:
        return None
    return of_age_at(times[settings.min_support - 1], settings)


def of_age_at(said: datetime, settings: ConsolidationSettings) -> datetime:
    return min(said, datetime.max.replace(tzinfo=said.tzinfo) - settings.min_age) + settings.min_age


def decayed(
    confidence: float, support: int, silence: timedelta, settings: ConsolidationSettings
) -> float:
    """`silence` is the time since we last learned of a source that states the fact."""
    overdue = max(0.0, silence / DAY - settings.grace_days)
    return confidence * math.exp2(-overdue / _half_life(support, settings))


def next_decay(
    confidence: float, support: int, silence: timedelta, settings: ConsolidationSettings
) -> timedelta | None:
    """How long until the value is worth writing down again. None once it has faded."""
    current = decayed(confidence, support, silence, settings)
    if current < settings.faded_below:
        return None
    grace_left = max(0.0, settings.grace_days - silence / DAY)
    to_floor = _half_life(support, settings) * math.log2(current / settings.faded_below)
    return (grace_left + min(settings.rewrite_days, to_floor)) * DAY + timedelta(seconds=1)


def _half_life(support: int, settings: ConsolidationSettings) -> float:
    return settings.half_life_days + settings.half_life_days_per_source * support
