"""What to erase, and what was."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.core.checks import check_fraction, check_name, check_text
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.memories.filters import MemoryFilter


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Every field that is set must match."""

    ids: Sequence[str] | None = None
    filter: MemoryFilter = MemoryFilter()
    older_than_days: float | None = None
    importance_below: float | None = None
    pattern: str | None = None
    entity: str | None = None

    @property
    def selects(self) -> bool:
        others = (self.older_than_days, self.importance_below, self.pattern, self.entity)
        given = self.ids or self.filter.selects
        return bool(given) or any(value is not None for value in others)

    def check(self, limits: Limits) -> None:
        for index, id in enumerate(self.ids or ()):
            check_name(id, f"ids[{index}]", limits)
        self.filter.check(limits)
        if self.older_than_days is not None and not 0 <= self.older_than_days <= 365_000:
            raise InvalidInput("olderThanDays must be between 0 and 365,000")
        check_fraction(self.importance_below, "importanceBelow")
        check_name(self.entity, "entity", limits)
        if self.pattern is not None:
            check_text(self.pattern, "pattern", limits, "name_characters")


@dataclass
class ErasureCounts:
    memories: int = 0
    revisions: int = 0
    assertions: int = 0
    scopes: int = 0
    events: int = 0
    working: int = 0
