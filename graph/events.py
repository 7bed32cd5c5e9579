"""The log of changes."""

from collections.abc import Sequence

from domain.events import Event, EventType, Happened
from domain.scopes import Scope, View
from graph.database import Database
from graph.parameters import native, seen_by
from graph.scopes import LockedScope


async def append(locked: LockedScope, events: Sequence[Happened]) -> None:
    """Call it last: it locks the tenant until the commit."""
    if events:
        await locked.run(
            "append_events",
            tenant=locked.scope.tenant,
            events=[{"type": type.value, "subject": subject} for type, subject in events],
            now=locked.now,
        )


async def in_order(database: Database, view: View, after: int, limit: int) -> list[Event]:
    rows = await database.run(
        "list_events", **seen_by(view), tenant=view.scope.tenant, after=after, limit=limit
    )
    return [
        Event(
            number=event["number"],
            type=EventType(event["type"]),
            scope=Scope.from_key(event["scope"]),
            subject_id=event["subject"],
            at=native(event["at"]),
        )
        for event in (row["event"] for row in rows)
    ]


async def count(database: Database, view: View) -> int:
    return int((await database.run("count_events", **seen_by(view)))[0]["count"])
