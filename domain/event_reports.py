"""What the log says about a period."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from domain.events import EventType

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
class Tally:
    """The events of one type. `latest` has their last subjects, with each one's last number."""

    type: EventType
    count: int
    latest: Sequence[tuple[int, str]]


@dataclass(frozen=True)
class Changes:
    tallies: Sequence[Tally]
    subject_ids: list[str]


def under_headings(tallies: Sequence[Tally], limit: int) -> dict[str, Changes]:
    by_type = {tally.type: tally for tally in tallies}

    def changes(types: Sequence[EventType]) -> Changes:
        parts = [by_type[type] for type in types if type in by_type]
        latest = sorted((each for part in parts for each in part.latest), reverse=True)
        return Changes(parts, list(dict.fromkeys(id for _, id in latest))[:limit])

    return {heading: changes(types) for heading, types in HEADINGS.items()}


@dataclass(frozen=True)
class Activity:
    by_type: Counter[EventType]
    by_day: Counter[date]
    first: datetime | None
    last: datetime | None
