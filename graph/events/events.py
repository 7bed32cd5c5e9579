"""The log of changes, and what it says about a period."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, date, datetime
from typing import Any

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows
from domain.erasure.marks import ErasureKind
from domain.events.events import (
    Activity,
    Event,
    EventCount,
    EventFilter,
    EventType,
    LogPosition,
    NewEvent,
    ReportPeriod,
)
from graph.core.batches import writing
from graph.core.database import Database, Row
from graph.core.parameters import DAWN, native, seen_by, to_utc
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.erasure.erasure_list import entries_in

_DUSK = datetime.max.replace(tzinfo=UTC)


async def append(locked: LockedScope, events: Sequence[NewEvent]) -> None:
    """Logs events. Call it last: it locks the tenant until the commit."""
    if events:
        rows = [{"type": type.value, "subject": subject} for type, subject in events]
        step = writing("append_events", tenant=locked.scope.tenant, events=rows, now=locked.now)
        await locked.run_batch("log_events", step)


async def append_custom(locked: LockedScope, id: str, name: str, data: object) -> Event:
    (row,) = await locked.run(
        "append_custom_event",
        tenant=locked.scope.tenant,
        type=EventType.CUSTOM.value,
        subject=id,
        name=name,
        data=None if data is None else json.dumps(data, ensure_ascii=False),
        now=locked.now,
    )
    return _event(row["event"], row["drops"])


async def head(
    database: Database, tenant: str, keys: Collection[str] = ()
) -> tuple[LogPosition, set[str]]:
    """Where the log ends, and which of `keys` were still unrevoked after that."""
    (row,) = await database.run("log_head", tenant=tenant, keys=list(keys))
    return LogPosition(row["number"], row["drops"]), set(row["standing"])


async def between(
    database: Database,
    view: View,
    filter: EventFilter,
    after: int,
    head: LogPosition,
    limit: int,
    *,
    tailing: bool = False,
) -> list[Event]:
    """The events between two positions. `tailing` suits a reader who is near the head."""
    (row,) = await database.run(
        "tail_events" if tailing and view.subtree else "list_events",
        **_matching(view, filter),
        tenant=view.scope.tenant,
        after=after,
        last=head.number,
        limit=limit,
    )
    return _events(row, head.drops)


async def dropped_after(database: Database, view: View, position: LogPosition) -> bool:
    """Whether events that follow `position` were expired or cleared since it was read."""
    return bool(
        await database.run(
            "dropped_after",
            **seen_by(view),
            tenant=view.scope.tenant,
            after=position.number,
            drops=position.drops,
        )
    )


async def count(database: Database, view: View, filter: EventFilter) -> int:
    return int((await database.run("count_events", **_matching(view, filter)))[0]["count"])


async def scopes_with(database: Database, view: View, before: datetime | None) -> list[Scope]:
    rows = await database.run(
        "scopes_with_events", **seen_by(view), **during(ReportPeriod(before=before))
    )
    return [Scope.from_key(row["key"]) for row in rows]


async def drop(locked: LockedScope, before: datetime | None, limit: int, skip: int = 0) -> int:
    """The oldest first. Like `append`, it locks the tenant."""
    rows = await locked.run(
        "drop_events",
        tenant=locked.scope.tenant,
        before=to_utc(before) or _DUSK,
        limit=limit,
        skip=skip,
    )
    return rows[0]["dropped"] if rows else 0


async def oldest(locked: LockedScope) -> datetime | None:
    rows = await locked.run("oldest_event", before=_DUSK)
    return native(rows[0]["at"]) if rows else None


async def custom(database: Database, scope: Scope, after: int, limit: int) -> list[Event]:
    (row,) = await database.run("custom_events", scope=scope.key, after=after, limit=limit)
    return _events(row, drops=0)


async def erase(locked: LockedScope, numbers: Sequence[int]) -> None:
    await locked.run(
        "erase_events", numbers=numbers, erasures=entries_in(locked, ErasureKind.EVENT, numbers)
    )


def during(period: ReportPeriod) -> dict[str, Any]:
    return {"since": to_utc(period.since) or DAWN, "before": to_utc(period.before) or _DUSK}


def _matching(view: View, filter: EventFilter) -> dict[str, Any]:
    return {
        **seen_by(view),
        **during(filter.period),
        "types": None if filter.types is None else [type.value for type in filter.types],
        "names": filter.names,
        "subject": filter.subject_id,
    }


@mapping_rows()
def _events(row: Row, drops: int) -> list[Event]:
    # One that is deleted while it is being read comes back without properties.
    return [_event(properties, drops) for properties in row["events"] if properties]


def _event(properties: Row, drops: int) -> Event:
    return from_row(
        Event,
        properties,
        position=LogPosition(properties["number"], drops),
        subject_id=properties["subject"],
        data=json.loads(properties.get("data", "null")),
    )


async def tallies(
    database: Database, view: View, period: ReportPeriod, types: Iterable[EventType], limit: int
) -> list[EventCount]:
    rows = await database.run(
        "tally_events",
        **seen_by(view),
        **during(period),
        types=[type.value for type in types],
        limit=limit,
    )
    with mapping_rows():
        return [
            EventCount(
                EventType(row["type"]), row["count"], [(last, id) for last, id in row["latest"]]
            )
            for row in rows
        ]


async def activity(database: Database, view: View, period: ReportPeriod) -> Activity:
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
