"""What the log says about a period."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from domain.event_reports import Activity, Tally
from domain.events import EventType, Period
from domain.scopes import View
from domain.torn_reads import mapping_rows
from graph.database import Database
from graph.events import during
from graph.parameters import native, seen_by


async def tallies(
    database: Database, view: View, period: Period, types: Iterable[EventType], limit: int
) -> list[Tally]:
    rows = await database.run(
        "tally_events",
        **seen_by(view),
        **during(period),
        types=[type.value for type in types],
        limit=limit,
    )
    with mapping_rows():
        return [
            Tally(EventType(row["type"]), row["count"], [(last, id) for last, id in row["latest"]])
            for row in rows
        ]


async def activity(database: Database, view: View, period: Period) -> Activity:
    rows = await database.run("event_activity", **seen_by(view), **during(period))
    with mapping_rows():
        by_type, by_day = Counter[EventType](), Counter[date]()
        for row in rows:
            by_type[EventType(row["type"])] += row["count"]
            by_day[row["day"].to_native()] += row["count"]
        return Activity(
            by_type,
            by_day,
            first=min((native(row["first"]) for row in rows), default=None),
            last=max((native(row["last"]) for row in rows), default=None),
        )
