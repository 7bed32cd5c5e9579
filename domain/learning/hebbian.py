"""How an edge learns and fades.

All of it is a function of the edge's pulses and the clock. The jobs only write the result down, so
it can't matter when or how often they run.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, IntEnum
from typing import NamedTuple

from pydantic import Field, NonNegativeFloat, PositiveInt

from domain.core.settings import Days, Fraction, OpenFraction, SettingsSection

DAY = timedelta(days=1)
_WEEK = timedelta(weeks=1)


class EdgeSettings(SettingsSection):
    surprise: NonNegativeFloat = Field(
        1.5, description="Standard deviations above chance at which two entities are associated."
    )
    unseen_memories: PositiveInt = Field(
        20, description="Added to a scope's size in that test, so that a small scope can learn."
    )
    sample: PositiveInt = Field(50, description="An entity's memories that the test looks at.")
    per_memory: PositiveInt = Field(
        6, description="Entities of one memory, or memories of one feedback, that are paired."
    )
    per_node: PositiveInt = Field(48, description="The most edges on one node.")
    newcomer_share: Fraction = Field(
        0.25, description="The share of those that is kept for the latest, however weak."
    )
    history: int = Field(64, ge=8, description="Activations that an edge remembers.")
    initial: OpenFraction = Field(0.4, description="A new edge's weight.")
    repeat_gain: Fraction = Field(0.2, description="The share of the way to 1 that a repeat adds.")
    feedback_gain: Fraction = Field(0.35, description="The same for helpful feedback.")
    feedback_loss: OpenFraction = Field(
        0.3, description="The share of its weight that misleading feedback takes."
    )
    feedback_evidence: PositiveInt = Field(
        2, description="How many repeats helpful feedback counts as, towards a tier."
    )
    floor: OpenFraction = Field(0.1, description="Below this weight an edge is absent.")
    l1_half_life_days: Days = Field(7, description="In tier L1.")
    l2_half_life_days: Days = Field(30, description="In tier L2.")
    l3_half_life_days: Days = Field(75, description="In tier L3.")
    l2_weight: Fraction = Field(0.5, description="The weight that earns L2.")
    l2_evidence: PositiveInt = Field(2, description="The repeats that L2 needs too.")
    l3_weight: Fraction = Field(0.7, description="The weight that earns L3.")
    l3_evidence: PositiveInt = Field(5, description="The repeats that L3 needs too.")
    l3_age_days: Days = Field(1, description="The age that L3 needs too.")
    burst_activations: PositiveInt = Field(5, description="So many in a day are a burst.")
    burst_days: Days = Field(2, description="How long BURST lasts.")
    burst_decay: OpenFraction = Field(0.5, description="The share of the decay left under BURST.")
    weekly_weeks: PositiveInt = Field(3, description="Weeks in a row of use that earn WEEKLY.")
    weekly_days: Days = Field(14, description="How long WEEKLY lasts.")
    weekly_decay: OpenFraction = Field(0.3, description="The share of the decay left under WEEKLY.")
    full_active_days: PositiveInt = Field(5, description="Days of use that earn FULL, in L3.")
    full_age_days: Days = Field(30, description="The age that FULL needs too.")
    full_days: Days = Field(90, description="How long FULL lasts.")
    full_decay: OpenFraction = Field(0.1, description="The share of the decay left under FULL.")
    rewrite_loss: float = Field(
        0.15, ge=0.01, lt=1, description="The loss after which a job writes a weight down again."
    )


class EdgeTier(IntEnum):
    L1 = 1
    L2 = 2
    L3 = 3


class Potentiation(IntEnum):
    NONE = 0
    BURST = 1
    WEEKLY = 2
    FULL = 3


class ActivationCause(Enum):
    REPEATED = "r"
    CONFIRMED = "c"
    CONTRADICTED = "x"


class EdgeActivation(NamedTuple):
    """One activation. It goes when `source`, a memory or an assertion, is erased."""

    at: datetime
    cause: ActivationCause
    source: str = ""


@dataclass(frozen=True)
class DecayCurve:
    """Decay from a fixed anchor, per day: at `slow_rate` while potentiated, then at `rate`."""

    weight: float
    anchored_at: datetime
    rate: float
    slow_rate: float
    slow_until: datetime

    def at(self, moment: datetime) -> float:
        days = max(0.0, (moment - self.anchored_at) / DAY)
        slow = min(days, self._slow_days)
        return self.weight * math.exp(-self.slow_rate * slow - self.rate * (days - slow))

    def reaches(self, weight: float) -> datetime:
        loss = max(0.0, math.log(self.weight / weight))
        slow = min(self._slow_days, loss / self.slow_rate)
        return self.anchored_at + DAY * (slow + (loss - slow * self.slow_rate) / self.rate)

    @property
    def _slow_days(self) -> float:
        return max(0.0, (self.slow_until - self.anchored_at) / DAY)


@dataclass(frozen=True)
class EdgeState:
    """An edge as its latest pulse left it. `pulses` are those since it last formed."""

    pulses: tuple[EdgeActivation, ...]
    curve: DecayCurve
    fades_at: datetime
    tier: EdgeTier
    promoted_by: int
    """How many of the pulses it took to earn the tier."""
    earned: Potentiation

    def weight(self, moment: datetime) -> float:
        return self.curve.at(moment) if moment < self.fades_at else 0.0

    def potentiation(self, moment: datetime) -> Potentiation:
        return self.earned if moment < self.curve.slow_until else Potentiation.NONE


def state_of(pulses: Iterable[EdgeActivation], settings: EdgeSettings) -> EdgeState | None:
    """An edge's state after these activations, in order. None if nothing ever strengthened it."""
    trace = None
    for pulse in sorted(pulses, key=lambda pulse: pulse.at):
        alive = trace if trace and pulse.at < trace.fades_at else None
        if pulse.cause is not ActivationCause.CONTRADICTED:
            trace = _strengthened(alive, pulse, settings)
        elif alive:
            trace = _weakened(alive, pulse, settings)
    return trace


def weight_at(pulses: Sequence[EdgeActivation], moment: datetime, settings: EdgeSettings) -> float:
    trace = state_of((pulse for pulse in pulses if pulse.at <= moment), settings)
    return trace.weight(moment) if trace else 0.0


def thinned(pulses: Sequence[EdgeActivation], settings: EdgeSettings) -> list[EdgeActivation]:
    """Cuts activations to `history`.

    Crowded ones go before the oldest, so an edge keeps its age.
    """
    kept = sorted(pulses, key=lambda pulse: pulse.at)
    while len(kept) > settings.history:
        older = range(1, min(len(kept) // 2, settings.history))
        gap, crowded = min((kept[n + 1].at - kept[n - 1].at, n) for n in older)
        # A wide gap would read as disuse.
        del kept[crowded if gap <= DAY * settings.l1_half_life_days / 3 else 0]
    return kept


def beyond_chance(
    together: float, one: int, other: int, memories: int, settings: EdgeSettings
) -> bool:
    """A z-test of the phi coefficient, on how many memories mention each entity and both."""
    size = max(memories, one, other) + settings.unseen_memories
    spread = math.sqrt(one * other * (size - one) * (size - other) / size)
    return together * size - one * other >= settings.surprise * spread


def _weakened(trace: EdgeState, pulse: EdgeActivation, settings: EdgeSettings) -> EdgeState:
    weight = trace.curve.at(pulse.at) * (1 - settings.feedback_loss)
    curve = replace(trace.curve, weight=weight, anchored_at=pulse.at)
    return replace(
        trace, pulses=(*trace.pulses, pulse), curve=curve, fades_at=curve.reaches(settings.floor)
    )


def _strengthened(
    trace: EdgeState | None, pulse: EdgeActivation, settings: EdgeSettings
) -> EdgeState:
    pulses = (*trace.pulses, pulse) if trace else (pulse,)
    weight = trace.curve.at(pulse.at) if trace else settings.initial
    if pulse.cause is ActivationCause.CONFIRMED:
        weight = max(weight, settings.initial)
        weight += settings.feedback_gain * (1 - weight)
    elif trace:
        weight += settings.repeat_gain * (1 - weight)

    tier, promoted_by = (trace.tier, trace.promoted_by) if trace else (EdgeTier.L1, 0)
    if _earns_next_tier(tier, weight, pulses, settings):
        tier, promoted_by = EdgeTier(tier + 1), len(pulses)

    level = _potentiation(tier, pulses, settings)
    until = pulse.at + DAY * _terms(level, settings)[0]
    if trace and trace.potentiation(pulse.at) > level:
        level, until = trace.earned, trace.curve.slow_until
    half_lives = settings.l1_half_life_days, settings.l2_half_life_days, settings.l3_half_life_days
    rate = math.log(2) / half_lives[tier - 1]
    curve = DecayCurve(weight, pulse.at, rate, rate * _terms(level, settings)[1], until)
    return EdgeState(pulses, curve, curve.reaches(settings.floor), tier, promoted_by, level)


def _earns_next_tier(
    tier: EdgeTier, weight: float, pulses: Sequence[EdgeActivation], settings: EdgeSettings
) -> bool:
    if tier is EdgeTier.L3:
        return False
    worth = {ActivationCause.REPEATED: 1, ActivationCause.CONFIRMED: settings.feedback_evidence}
    if tier is EdgeTier.L1:
        needed, enough = settings.l2_evidence, weight >= settings.l2_weight
    else:
        aged = pulses[-1].at - pulses[0].at >= DAY * settings.l3_age_days
        needed, enough = settings.l3_evidence, aged and weight >= settings.l3_weight
    return enough and sum(worth.get(pulse.cause, 0) for pulse in pulses) >= needed


def _potentiation(
    tier: EdgeTier, pulses: Sequence[EdgeActivation], settings: EdgeSettings
) -> Potentiation:
    uses = [pulse.at for pulse in pulses if pulse.cause is not ActivationCause.CONTRADICTED]
    now = uses[-1]
    settled = tier is EdgeTier.L3 and now - uses[0] >= DAY * settings.full_age_days
    if settled and len({(now - use) // DAY for use in uses}) >= settings.full_active_days:
        return Potentiation.FULL
    # Weeks are centred on this weekday, so that an hour early or late breaks no habit.
    ends = (now - _WEEK * (week - 0.5) for week in range(1, settings.weekly_weeks))
    if all(bisect_right(uses, end) > bisect_right(uses, end - _WEEK) for end in ends):
        return Potentiation.WEEKLY
    if len(uses) - bisect_left(uses, now - DAY) >= settings.burst_activations:
        return Potentiation.BURST
    return Potentiation.NONE


def _terms(level: Potentiation, settings: EdgeSettings) -> tuple[float, float]:
    """How many days it lasts, and the share of the decay that is left."""
    return {
        Potentiation.NONE: (0.0, 1.0),
        Potentiation.BURST: (settings.burst_days, settings.burst_decay),
        Potentiation.WEEKLY: (settings.weekly_days, settings.weekly_decay),
        Potentiation.FULL: (settings.full_days, settings.full_decay),
    }[level]
