"""What a memory is worth, how it fades, and which tier it is in."""

import math
import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum
from typing import NamedTuple

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from domain.core.settings import Days, Fraction, OpenFraction, SettingsSection
from domain.learning.hebbian import DAY, EdgeTier

_READ_CHARACTERS = 2_000
_HALF_LENGTH = 150
_HALF_DETAILS = 2
# A capital that opens no sentence, a number, or an identifier.
_DETAIL = re.compile(r"(?<=[a-z,;] )[A-Z]\w+|\b\d[\w.:/-]*|\b\w+_\w+")
_EMPHASIS = re.compile(
    r"(?:^|[.!:] )(?:please )?(?:remember|note|always|never|don't forget|important|warning)\b"
    r"|\b(?:must(?: not)?|allergic|deadline|from now on|critical|urgent)\b",
    re.IGNORECASE,
)

_NEVER_DAYS = 365_000


class MemorySettings(SettingsSection):
    importance_base: Fraction = Field(0.2, description="The importance that any memory scores.")
    importance_by_type: dict[str, Fraction] = Field(
        {"decision": 0.3, "error": 0.25, "learning": 0.25, "discovery": 0.2, "pattern": 0.2}
        | {"task": 0.15, "observation": 0.1, "context": 0.1},
        description="What its type adds.",
    )
    importance_of_length: Fraction = Field(0.2, description="The most that its length adds.")
    importance_of_detail: Fraction = Field(
        0.2, description="The most that its names and numbers add."
    )
    importance_of_emphasis: Fraction = Field(
        0.25, description='What "remember", "never" and the like add, or being a correction.'
    )
    salience: Fraction = Field(0.5, description="Unless the caller or `salience_by_kind` says.")
    salience_by_kind: dict[str, Fraction] = Field(
        {"message": 0.3, "episode": 0.3, "procedure": 0.7, "correction": 0.8, "instruction": 0.8},
        description="Unless the caller says.",
    )
    decay_rate: Fraction = Field(
        0.005, description="Per day, unless the caller or `decay_rate_by_kind` says."
    )
    decay_rate_by_kind: dict[str, Fraction] = Field(
        {
            "message": 0.02,
            "episode": 0.02,
            "document": 0.002,
            "correction": 0.002,
            "instruction": 0,
        },
        description="Per day, unless the caller says.",
    )
    stability_per_help: NonNegativeFloat = Field(
        0.5, description="How much longer a memory lasts for each time that it helped."
    )
    helpful_gain: Fraction = Field(
        0.1, description="The share of the way to 1 that helpful feedback adds to importance."
    )
    misleading_loss: Fraction = Field(
        0.15, description="The share of importance that misleading feedback takes."
    )
    l2_boost: Fraction = Field(0.015, description="Importance gained once an edge reaches L2.")
    l3_boost: Fraction = Field(0.03, description="Gained on top of that once one reaches L3.")
    orphan_boost: Fraction = Field(0.05, description="Importance gained for an orphaning.")
    orphanings: NonNegativeInt = Field(3, description="The most orphanings that count.")
    orphan_memories: NonNegativeInt = Field(
        200, description="The most memories of one orphaned entity that gain, the newest first."
    )
    session_after_days: Days = Field(1 / 48, description="The age at which one leaves WORKING.")
    long_term_after_days: Days = Field(1, description="The age at which one may become LONG_TERM.")
    long_term_importance: Fraction = Field(
        0.5, description="The importance that it needs for that, unless it helped or is pinned."
    )
    importance_weight: NonNegativeFloat = Field(0.5, description="Of importance, in ranking.")
    salience_weight: NonNegativeFloat = Field(0.25, description="Of salience, in ranking.")
    archive_below: OpenFraction = Field(0.1, description="The preset policy's `archiveBelow`.")
    erase_below: OpenFraction = Field(0.02, description="The preset policy's `eraseBelow`.")
    grace_days: Days = Field(
        7, description="A policy leaves a memory alone for so long after archiving or unarchiving."
    )


class MemoryTier(Enum):
    WORKING = "working"
    SESSION = "session"
    LONG_TERM = "long-term"


class InitialScores(NamedTuple):
    """What a memory's content gives it."""

    importance: float
    salience: float
    decay_rate: float


@dataclass(frozen=True, kw_only=True)
class RetentionState:
    """`importance` and `fade_rate` follow from the rest: see `settled`."""

    endowment: InitialScores
    stored_at: datetime
    fades_from: datetime
    shift: float = 0.0
    helps: int = 0
    edge_tier: EdgeTier = EdgeTier.L1
    orphanings: int = 0
    orphaned_at: datetime | None = None
    tier: MemoryTier = MemoryTier.WORKING
    pinned: bool = False
    archived_at: datetime | None = None
    unarchived_at: datetime | None = None
    importance: float = 0.0
    fade_rate: float = 0.0
    tier_at: datetime | None = None
    """When it moves up a tier, unless something changes."""

    def recomputed(self, settings: MemorySettings) -> "RetentionState":
        # A sum, clamped last, so that the order of the jobs' boosts can't matter.
        importance = min(1.0, max(0.0, self._unboosted + self._boosts(settings)))
        stability = (0.5 + importance) * (1 + settings.stability_per_help * self.helps)
        lasting = self.pinned or self.helps or importance >= settings.long_term_importance
        wait = {
            MemoryTier.WORKING: settings.session_after_days,
            MemoryTier.SESSION: settings.long_term_after_days if lasting else None,
        }.get(self.tier)
        return replace(
            self,
            importance=importance,
            fade_rate=self.endowment.decay_rate / stability,
            tier_at=None if wait is None else self.stored_at + DAY * wait,
        )

    def strength(self, moment: datetime) -> float:
        return math.exp(-self.fade_rate * max(0.0, (moment - self.fades_from) / DAY))

    def weaker_than(self, strength: float) -> datetime | None:
        """When it falls below `strength`, if ever."""
        loss = -math.log(strength) if strength else math.inf
        if loss >= self.fade_rate * _NEVER_DAYS:
            return None
        return self.fades_from + timedelta(days=loss / self.fade_rate)

    def revised(self, endowment: InitialScores, now: datetime, reset: bool) -> "RetentionState":
        """The state after a revision. With `reset`, the caller's new importance stands as given."""
        fresh = replace(self, shift=0.0, edge_tier=EdgeTier.L1, orphanings=0) if reset else self
        revised = replace(fresh, endowment=endowment, fades_from=now)
        return revised.unarchived(now) if self.archived_at else revised

    def unarchived(self, now: datetime) -> "RetentionState":
        return replace(self, archived_at=None, unarchived_at=now, fades_from=now)

    def helped(self, now: datetime, settings: MemorySettings) -> "RetentionState":
        shift = self.shift + settings.helpful_gain * (1 - self._unboosted)
        return replace(self, shift=shift, helps=self.helps + 1, fades_from=now)

    def misled(self, settings: MemorySettings) -> "RetentionState":
        return replace(self, shift=self.shift - settings.misleading_loss * self._unboosted)

    def orphaned(self, linked_since: datetime, moment: datetime) -> "RetentionState":
        """The state after losing its last edge. Only edges formed since can orphan it again."""
        if self.stored_at > moment or (self.orphaned_at and linked_since < self.orphaned_at):
            return self
        return replace(self, orphanings=self.orphanings + 1, orphaned_at=moment)

    def promoted(self, now: datetime, settings: MemorySettings) -> "RetentionState":
        vitals, tiers = self.recomputed(settings), list(MemoryTier)
        while vitals.tier_at and vitals.tier_at <= now:
            vitals = replace(vitals, tier=tiers[tiers.index(vitals.tier) + 1]).recomputed(settings)
        return vitals

    @property
    def _unboosted(self) -> float:
        return self.endowment.importance + self.shift

    def _boosts(self, settings: MemorySettings) -> float:
        promotions = sum((settings.l2_boost, settings.l3_boost)[: self.edge_tier - 1])
        return promotions + settings.orphan_boost * min(self.orphanings, settings.orphanings)


def initial_scores(text: str, kind: str, type: str, settings: MemorySettings) -> InitialScores:
    """The defaults, for a caller who gives none."""
    opening = text[:_READ_CHARACTERS]
    details = len(set(_DETAIL.findall(opening)))
    emphatic = kind == "correction" or bool(_EMPHASIS.search(opening))
    importance = (
        settings.importance_base
        + settings.importance_by_type.get(type, 0.0)
        + settings.importance_of_length * len(opening) / (len(opening) + _HALF_LENGTH)
        + settings.importance_of_detail * details / (details + _HALF_DETAILS)
        + settings.importance_of_emphasis * emphatic
    )
    return InitialScores(
        round(min(importance, 1.0), 3),
        settings.salience_by_kind.get(kind, settings.salience),
        settings.decay_rate_by_kind.get(kind, settings.decay_rate),
    )
