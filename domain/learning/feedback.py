"""Callers' verdicts, and what they say of a memory, of a question's answers and of a scope."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from domain.core.checks import check_name, check_names, check_text
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.settings import Days, Fraction, OpenFraction, SettingsSection
from domain.learning.hebbian import DAY

Measure = float | NDArray[np.floating[Any]]


class FeedbackSettings(SettingsSection):
    cue_weight: NonNegativeFloat = Field(
        22, description="In ranking, of an edge from the very question that is asked."
    )
    cue_unlike: OpenFraction = Field(
        0.5, description="The likeness of two questions below which one teaches the other nothing."
    )
    warning_unlike: OpenFraction = Field(
        0.8, description="The same for a warning: what misled here may well answer a near question."
    )
    cues: PositiveInt = Field(16, description="The most earlier questions that a recall consults.")
    momentum_step: Fraction = Field(
        0.3, description="The share of the way to 1 or -1 that a verdict moves momentum."
    )
    momentum_half_life_days: Days = Field(14, description="Of momentum.")
    momentum_weight: NonNegativeFloat = Field(1, description="Of momentum, in ranking.")
    velocity_days: Days = Field(1, description="The window of learning velocity.")
    velocity_step: Fraction = Field(0.05, description="The boost for each unit of velocity.")
    velocity_cap: Fraction = Field(0.3, description="The largest such boost.")
    velocity_weight: NonNegativeFloat = Field(0, description="Of that boost, in ranking.")
    posterior_prior: PositiveFloat = Field(
        20, description="Verdicts that it takes for a trait's own record to count for half."
    )
    posterior_weight: NonNegativeFloat = Field(2, description="Of the posteriors, in ranking.")
    matching_share: Fraction = Field(
        0.5, description="The share of a query's terms that makes a memory MATCHING."
    )
    recent_days: Days = Field(7, description="The age up to which a memory is RECENT.")
    important_from: Fraction = Field(0.5, description="The importance that makes one IMPORTANT.")
    fact_sources: PositiveInt = Field(
        5, description="A fact's newest memories, which take the feedback on it."
    )
    tracked_days: Days = Field(7, description="How long a tracked recall can take feedback.")
    idempotency_days: Days = Field(30, description="How long an `idempotencyKey` is remembered.")


class Verdict(Enum):
    HELPFUL = "helpful"
    MISLEADING = "misleading"
    NEUTRAL = "neutral"


@dataclass(frozen=True)
class Reputation:
    """One scope's verdicts on one memory. `momentum` and `velocity` are as of `at`."""

    helpful: int = 0
    misleading: int = 0
    neutral: int = 0
    momentum: float = 0.0
    velocity: float = 0.0
    at: datetime | None = None

    def aged(self, now: datetime, settings: FeedbackSettings) -> "Reputation":
        days = max(0.0, (now - (self.at or now)) / DAY)
        return replace(
            self,
            momentum=self.momentum * 0.5 ** (days / settings.momentum_half_life_days),
            velocity=self.velocity * math.exp(-days / settings.velocity_days),
        )

    def judged(self, verdict: Verdict, now: datetime, settings: FeedbackSettings) -> "Reputation":
        aged = replace(self.aged(now, settings), at=now)
        if verdict is Verdict.NEUTRAL:
            return replace(aged, neutral=aged.neutral + 1)
        helped = verdict is Verdict.HELPFUL
        return replace(
            aged,
            helpful=aged.helpful + helped,
            misleading=aged.misleading + (not helped),
            momentum=aged.momentum + settings.momentum_step * (2 * helped - 1 - aged.momentum),
            velocity=aged.velocity + helped / settings.velocity_days,
        )

    def velocity_boost(self, settings: FeedbackSettings) -> float:
        return min(settings.velocity_cap, settings.velocity_step * self.velocity)

    def lift(self, now: datetime, settings: FeedbackSettings) -> float:
        aged = self.aged(now, settings)
        velocity = settings.velocity_weight * aged.velocity_boost(settings)
        return settings.momentum_weight * aged.momentum + velocity


class Trait(Enum):
    ANY = "any"
    MATCHING = "matching"
    RECENT = "recent"
    IMPORTANT = "important"


TraitCounts = Mapping[Trait, tuple[int, int]]
"""For each trait, the helpful and the misleading verdicts on memories that had it."""


class Posterior(NamedTuple):
    """A Beta distribution over the chance that a judged memory with the trait was helpful."""

    trait: Trait
    alpha: float
    beta: float

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)


def traits_of(
    coverage: Measure, age_days: Measure, importance: Measure, settings: FeedbackSettings
) -> dict[Trait, bool | NDArray[np.bool_]]:
    """Whether a memory has each trait but ANY, or whether each of many memories does."""
    return {
        Trait.MATCHING: coverage >= settings.matching_share,
        Trait.RECENT: age_days <= settings.recent_days,
        Trait.IMPORTANT: importance >= settings.important_from,
    }


def posteriors(tally: TraitCounts, settings: FeedbackSettings) -> list[Posterior]:
    """How helpful each trait is.

    The prior is the scope's record, so praise for all favours none.
    """
    helpful, misleading = tally.get(Trait.ANY, (0, 0))
    found = [Posterior(Trait.ANY, 1 + helpful, 1 + misleading)]
    usual, prior = found[0].mean, settings.posterior_prior
    for trait in list(Trait)[1:]:
        helpful, misleading = tally.get(trait, (0, 0))
        found.append(Posterior(trait, prior * usual + helpful, prior * (1 - usual) + misleading))
    return found


def trait_lifts(tally: TraitCounts, settings: FeedbackSettings) -> dict[Trait, float]:
    found = posteriors(tally, settings)
    return {each.trait: settings.posterior_weight * (each.mean - found[0].mean) for each in found}


class FeedbackEffect(NamedTuple):
    """What feedback on an earlier question said of a memory. A warning's weight is negative."""

    cue: str
    memory: str
    likeness: float
    weight: float


def effect_lifts(lessons: Sequence[FeedbackEffect], settings: FeedbackSettings) -> dict[str, float]:
    """Each memory's lift, from -1 to 1. Only the strongest effects count, so none is a hub."""
    net: dict[tuple[str, str], float] = {}
    for lesson in lessons:
        unlike = settings.cue_unlike if lesson.weight > 0 else settings.warning_unlike
        alike = (max(0.0, lesson.likeness - unlike) / (1 - unlike)) ** 2
        key = lesson.memory, lesson.cue
        net[key] = net.get(key, 0.0) + min(alike, 1.0) * lesson.weight
    bounds: dict[str, tuple[float, float]] = {}
    for (memory, _), lift in net.items():
        low, high = bounds.get(memory, (0.0, 0.0))
        bounds[memory] = min(low, lift), max(high, lift)
    return {memory: low + high for memory, (low, high) in bounds.items() if low or high}


@dataclass(frozen=True, kw_only=True)
class Feedback:
    verdict: Verdict
    query: str | None = None
    recall_id: str | None = None
    memory_ids: Sequence[str] = ()
    fact_ids: Sequence[str] = ()
    entity_ids: Sequence[str] = ()
    idempotency_key: str | None = None

    def check(self, limits: Limits) -> None:
        if self.query is not None:
            check_text(self.query, "query", limits, "query_characters")
        check_name(self.recall_id, "recallId", limits)
        check_name(self.idempotency_key, "idempotencyKey", limits)
        check_names(self.memory_ids, "memoryIds", limits)
        check_names(self.fact_ids, "factIds", limits)
        check_names(self.entity_ids, "entityIds", limits)
        if self.query is not None and self.recall_id:
            raise InvalidInput("Give query or recallId, not both: a tracked recall has its query")
        if not (self.names_any or self.recall_id):
            raise InvalidInput("Give memoryIds, factIds, entityIds or recallId")

    @property
    def names_any(self) -> bool:
        return bool(self.memory_ids or self.fact_ids or self.entity_ids)

    @property
    def content(self) -> list[object]:
        """What a repeat has in common with it."""
        ids = (sorted(set(each)) for each in (self.memory_ids, self.fact_ids, self.entity_ids))
        return [self.verdict.value, self.query, self.recall_id, *ids]


@dataclass(frozen=True)
class FeedbackCounts:
    memories: int
    strengthened: int
    weakened: int
    repeated: bool = False
