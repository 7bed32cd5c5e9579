"""Reads the calendar and the sessions, for questions about time."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, time, timedelta

from domain.core.torn_reads import mapping_rows
from domain.knowledge.dates import DateSpan, TemporalFactType
from domain.memories.memories import moment_of, position_at
from domain.recall.timely import Plan, RecentSession
from graph.core.parameters import seen_by
from graph.recall.recall import SearchIndexes

_LONGEST_EVENT = timedelta(days=35)
"""One that began longer before a span is missed."""
_TURNS_SEARCHED = 2_000


async def said_within(
    indexes: SearchIndexes, spans: Sequence[tuple[datetime, datetime]], limit: int
) -> list[str]:
    """Uids, the latest first."""
    bounds = [list(map(position_at, span)) for span in spans]
    (row,) = await indexes.database.run(
        "memories_said",
        **indexes.filter_parameters,
        spans=bounds,
        limit=limit,
    )
    return list(row["uids"])


async def events_within(
    indexes: SearchIndexes,
    spans: Sequence[DateSpan],
    types: Collection[TemporalFactType],
    limit: int,
) -> dict[str, Plan]:
    """Each memory's first event by its uid, the earliest first."""
    bounds = [
        [
            str(max(span.start, date.min + _LONGEST_EVENT) - _LONGEST_EVENT),
            str(span.start),
            str(span.end),
        ]
        for span in spans
    ]
    (row,) = await indexes.database.run(
        "events_within",
        **seen_by(indexes.view),
        spans=bounds,
        types=[each.value for each in types],
        limit=limit,
    )
    plans: dict[str, Plan] = {}
    with mapping_rows():
        for uid, start, end, clock, text in row["events"]:
            when = DateSpan(start.to_native(), end.to_native())
            plans.setdefault(uid, Plan(when, clock and time.fromisoformat(clock), text))
    return plans


async def recent_sessions(indexes: SearchIndexes, limit: int) -> list[RecentSession]:
    rows = await indexes.database.run(
        "recent_sessions",
        **indexes.filter_parameters,
        reach=_TURNS_SEARCHED,
        limit=limit,
    )
    with mapping_rows():
        return [RecentSession(moment_of(row["position"]), row["open"], row["uids"]) for row in rows]
