"""The log of changes, and what it says about a period. An event names its subject by id only."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import Enum
from typing import Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from domain.core.checks import check_name, check_names, texts_in
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.paging import PageRequest
from domain.core.scopes import Scope
from domain.core.settings import SettingsSection

LISTING = "events"
_POSITION = re.compile(r"([0-9]{1,18})\.([0-9]{1,18})")


class EventSettings(SettingsSection):
    retention_days: float = Field(
        90, ge=0, le=36_500, description="How long an event is kept. 0 keeps it for ever."
    )
    poll_seconds: PositiveFloat = Field(
        0.25,
        description="How often a tenant with subscribers is checked for revoked keys, and for "
        "what happened on other servers.",
    )
    gather_seconds: NonNegativeFloat = Field(
        0.02, description="The least time between two such checks, when a write or recall asks."
    )
    outage_seconds: NonNegativeFloat = Field(
        30, description="How long subscriptions wait for Neo4j before they end with UNAVAILABLE."
    )
    shared_events: PositiveInt = Field(
        2_000,
        description="A tenant's latest events that its subscribers share in memory. "
        "One that is further behind reads the log.",
    )
    activation_backlog: PositiveInt = Field(
        100, description="Activations that wait for a slow subscriber. The oldest go first."
    )
    relay_seconds: PositiveFloat = Field(
        15,
        description="The life of the records that announce a listener, and that carry "
        "activations to it from other servers.",
    )

    @property
    def retention(self) -> timedelta | None:
        return timedelta(days=self.retention_days) or None


class EventType(Enum):
    REMEMBERED = "remembered"
    REVISED = "revised"
    ENRICHED = "enriched"
    ERASED = "erased"
    FACT_FORMED = "fact formed"
    FACT_CLOSED = "fact closed"
    FACT_REOPENED = "fact reopened"
    FACT_WITHDRAWN = "fact withdrawn"
    FACT_DISTILLED = "fact distilled"
    FACT_FADED = "fact faded"
    HELPED = "helped"
    MISLED = "misled"
    ACCESSED = "accessed"
    PROMOTED = "promoted"
    BOOSTED = "boosted"
    COMPENSATED = "compensated"
    ARCHIVED = "archived"
    UNARCHIVED = "unarchived"
    EDGE_FORMED = "edge formed"
    EDGE_STRENGTHENED = "edge strengthened"
    EDGE_WEAKENED = "edge weakened"
    EDGE_PROMOTED = "edge promoted"
    EDGE_POTENTIATED = "edge potentiated"
    EDGE_FADED = "edge faded"
    EDGE_PRUNED = "edge pruned"
    ENTITY_LINKED = "entity linked"
    COMMUNITY_FORMED = "community formed"
    SESSION_OPENED = "session opened"
    SESSION_CLOSED = "session closed"
    SESSION_ARCHIVED = "session archived"
    SUMMARISED = "summarised"
    DOCUMENT_WRITTEN = "document written"
    DOCUMENT_ERASED = "document erased"
    LAYERS_REFRESHED = "layers refreshed"
    EPISODE_FORMED = "episode formed"
    LESSON_LEARNED = "lesson learned"
    PROCEDURE_LEARNED = "procedure learned"
    OUTCOME_RECORDED = "outcome recorded"
    CUSTOM = "custom"


NewEvent = tuple[EventType, str]
"""An event to log: its type, and its subject's id."""


@dataclass(frozen=True)
class LogPosition:
    """A place in a tenant's log.

    `drops` is how often events had been expired or cleared when the place was read. It tells a
    hole that was there all along from one that opened in front of a reader.
    """

    number: int
    drops: int

    @classmethod
    def after(cls, window: PageRequest) -> "LogPosition | None":
        if window.after is None:
            return None
        if not (parts := _POSITION.fullmatch(window.after)):
            raise InvalidInput(f"after is not a cursor of this list ({LISTING})")
        return cls(int(parts[1]), int(parts[2]))

    @property
    def sort_key(self) -> str:
        return f"{self.number}.{self.drops}"

    @property
    def cursor(self) -> str:
        return PageRequest(LISTING, 0).cursor(self.sort_key)


@dataclass(frozen=True)
class Event:
    position: LogPosition
    type: EventType
    scope: Scope
    subject_id: str
    at: datetime
    name: str | None = None
    data: Any = None

    def texts(self) -> Iterator[str]:
        """What a caller wrote in it."""
        return texts_in([self.name, self.data])


@dataclass(frozen=True)
class ReportPeriod:
    since: datetime | None = None
    before: datetime | None = None

    def check(self) -> None:
        if self.since and self.before and self.since > self.before:
            raise InvalidInput("`since` is later than `before`")

    def holds(self, moment: datetime) -> bool:
        return not (self.since and moment < self.since) and not (
            self.before and moment >= self.before
        )


@dataclass(frozen=True, kw_only=True)
class EventFilter:
    """Every field that is set must match. An empty list of alternatives matches nothing."""

    types: Sequence[EventType] | None = None
    subject_id: str | None = None
    names: Sequence[str] | None = None
    period: ReportPeriod = ReportPeriod()

    def check(self, limits: Limits) -> None:
        limits.check("list_items", len(self.types or ()), "The number of filter.types")
        check_name(self.subject_id, "filter.subjectId", limits)
        check_names(self.names or (), "filter.names", limits)
        self.period.check()

    def matches(self, event: Event) -> bool:
        return (
            (self.types is None or event.type in self.types)
            and self.subject_id in (None, event.subject_id)
            and (self.names is None or event.name in self.names)
            and self.period.holds(event.at)
        )


HEADINGS = {
    "strengthened": (
        EventType.EDGE_STRENGTHENED,
        EventType.HELPED,
        EventType.BOOSTED,
        EventType.COMPENSATED,
    ),
    "weakened": (EventType.EDGE_WEAKENED, EventType.MISLED),
    "faded": (EventType.EDGE_FADED, EventType.FACT_FADED),
    "formed": (
        EventType.EDGE_FORMED,
        EventType.FACT_FORMED,
        EventType.ENTITY_LINKED,
        EventType.COMMUNITY_FORMED,
    ),
    "promoted": (EventType.PROMOTED, EventType.EDGE_PROMOTED, EventType.EDGE_POTENTIATED),
    "pruned": (EventType.EDGE_PRUNED,),
    "distilled": (EventType.FACT_DISTILLED,),
    "archived": (EventType.ARCHIVED,),
}
"""The parts of a consolidation report, each with the events that count towards it."""


@dataclass(frozen=True)
class EventCount:
    """The events of one type. `latest` has their last subjects, with each one's last number."""

    type: EventType
    count: int
    latest: Sequence[tuple[int, str]]


@dataclass(frozen=True)
class ChangeCounts:
    tallies: Sequence[EventCount]
    subject_ids: list[str]


def under_headings(tallies: Sequence[EventCount], limit: int) -> dict[str, ChangeCounts]:
    by_type = {tally.type: tally for tally in tallies}

    def changes(types: Sequence[EventType]) -> ChangeCounts:
        parts = [by_type[type] for type in types if type in by_type]
        latest = sorted((each for part in parts for each in part.latest), reverse=True)
        return ChangeCounts(parts, list(dict.fromkeys(id for _, id in latest))[:limit])

    return {heading: changes(types) for heading, types in HEADINGS.items()}


@dataclass(frozen=True)
class Activity:
    by_type: Counter[EventType]
    by_day: Counter[date]
    first: datetime | None
    last: datetime | None
