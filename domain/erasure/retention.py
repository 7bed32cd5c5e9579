"""Retention policies: which one governs a memory, and when it acts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from domain.core.checks import check_fraction
from domain.core.errors import InvalidInput
from domain.core.scopes import Scope
from domain.memories.kinds import MemoryKind
from domain.memories.vitals import MemorySettings, RetentionState

_LONGEST_AGE_DAYS = 36_500


@dataclass(frozen=True, kw_only=True)
class RetentionRules:
    """A rule that is None is off."""

    archive_below: float | None = None
    erase_below: float | None = None
    salience_floor: float | None = None
    max_age_days: float | None = None
    max_count: int | None = None

    def check(self) -> None:
        check_fraction(self.archive_below, "archiveBelow")
        check_fraction(self.erase_below, "eraseBelow")
        check_fraction(self.salience_floor, "salienceFloor")
        if self.max_age_days is not None and not 0 < self.max_age_days <= _LONGEST_AGE_DAYS:
            raise InvalidInput(f"maxAgeDays must be above 0, and at most {_LONGEST_AGE_DAYS:,}")
        if self.max_count is not None and self.max_count < 1:
            raise InvalidInput("maxCount must be 1 or more")

    def with_preset(self, settings: MemorySettings) -> "RetentionRules":
        preset = {"archive_below": settings.archive_below, "erase_below": settings.erase_below}
        return replace(self, **{n: v for n, v in preset.items() if getattr(self, n) is None})  # type: ignore[arg-type]

    def acts_at(
        self, vitals: RetentionState, said_at: datetime, settings: MemorySettings
    ) -> datetime | None:
        """When it archives the memory, or deletes it if it is archived. `max_count` aside."""
        if vitals.pinned:
            return None
        if vitals.archived_at:
            times = [vitals.weaker_than(self.erase_below or 0)]
        else:
            times = [vitals.weaker_than(self.archive_below or 0)]
            if vitals.endowment.salience < (self.salience_floor or 0):
                times.append(vitals.stored_at)
            if self.max_age_days:
                # One dated in the future ages from when it was stored.
                times.append(min(said_at, vitals.stored_at) + timedelta(days=self.max_age_days))
        due = min(filter(None, times), default=None)
        moved = vitals.archived_at or vitals.unarchived_at
        return max(due, moved + timedelta(days=settings.grace_days)) if due and moved else due


@dataclass(frozen=True)
class RetentionPolicy:
    """`kind` is None for every kind that has no policy of its own in that scope."""

    scope: Scope
    kind: MemoryKind | None
    rules: RetentionRules


def governing(policies: Sequence[RetentionPolicy]) -> dict[MemoryKind, RetentionPolicy]:
    """Picks the policy for each kind from one chain of scopes. The nearest scope's wins, whole."""
    ordered = sorted(policies, key=lambda each: (len(each.scope.key), each.kind is not None))
    return {kind: each for each in ordered for kind in ([each.kind] if each.kind else MemoryKind)}
