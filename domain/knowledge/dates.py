"""Days and ranges of days, and the events that they date."""

import datetime
from dataclasses import dataclass
from datetime import date
from enum import Enum

from domain.knowledge.entities import Mention


@dataclass(frozen=True, order=True)
class DateSpan:
    """`end` is the day after the last."""

    start: date
    end: date

    @property
    def days(self) -> int:
        return (self.end - self.start).days

    def overlaps(self, other: "DateSpan") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class DateMention:
    """A date as a text gives it. `offset` is where its words start in the passage."""

    span: DateSpan
    text: str
    offset: int
    doubtful: bool = False
    """One of the readings of a date in figures, whose order is unknown."""


class TemporalFactType(Enum):
    PLANNED = "planned"
    OCCURRED = "occurred"
    HISTORICAL = "historical"
    RECURRING = "recurring"


@dataclass(frozen=True)
class Occurrence:
    """An event as one text tells it. Unless `dated`, `when` is the day on which it was said."""

    text: str
    type: TemporalFactType
    when: DateSpan
    dated: bool
    participants: tuple[Mention, ...] = ()
    time: datetime.time | None = None
    """The time of day, as it was said."""
