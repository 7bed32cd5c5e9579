"""Sessions: opening, closing and reading them, and their messages in order."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows, repeated_if_torn
from domain.documents.sessions import (
    CloseReason,
    Session,
    SessionSettings,
    SessionState,
    SessionTerms,
)
from domain.events.events import EventType, NewEvent
from domain.memories.filters import MemoryFilter
from domain.memories.memories import Memory, position_at
from graph.core.batches import BatchQuery, no_query
from graph.core.database import Database, Row, Runner
from graph.core.parameters import DAWN, LAST, native, seen_by
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.memories.records import memory_from, scoped_uid
from graph.tasks import workspaces


@dataclass(frozen=True)
class OpenedSessions:
    events: Sequence[NewEvent] = ()
    full: Sequence[str] = ()
    """The uids of the sessions that have reached their cap."""


def opening(
    locked: LockedScope,
    settings: SessionSettings,
    messages: Mapping[str, int],
    terms: SessionTerms | None = None,
) -> BatchQuery[OpenedSessions]:
    """Opens sessions and counts their new `messages`. One with `terms` outlives its messages."""
    if not messages:
        return no_query(OpenedSessions())
    rows = [
        {
            "uid": (uid := scoped_uid(locked.scope, name)),
            "name": name,
            "position": f"{position_at(locked.now)} {index:06d} {uid[:8]}",
            "messages": count,
            "given": _given(terms) if terms else {},
        }
        for index, (name, count) in enumerate(messages.items())
    ]
    parameters = {
        "sessions": rows,
        "idleSeconds": settings.idle_seconds,
        "maxMessages": settings.max_messages,
        "now": locked.now,
    }

    def opened(row: Row) -> OpenedSessions:
        return OpenedSessions([(EventType.SESSION_OPENED, id) for id in row["opened"]], row["full"])

    return BatchQuery("open_sessions", parameters, opened)


async def close(locked: LockedScope, uids: Sequence[str], reason: CloseReason) -> list[NewEvent]:
    if not uids:
        return []
    (row,) = await locked.run("close_sessions", uids=uids, reason=reason.value, now=locked.now)
    return [(EventType.SESSION_CLOSED, id) for id in row["closed"]]


async def archive(locked: LockedScope, name: str) -> list[NewEvent]:
    rows = await locked.run("archive_session", uid=scoped_uid(locked.scope, name), now=locked.now)
    return [(EventType.SESSION_ARCHIVED, row["id"]) for row in rows]


async def close_idle(locked: LockedScope, skip: int, limit: int) -> tuple[int, list[NewEvent]]:
    """Closes idle sessions, and also returns how many it looked at."""
    (due,) = await locked.run("idle_sessions", now=locked.now, skip=skip, limit=limit)
    if not due["uids"]:
        return 0, []
    await workspaces.lock(locked.transaction, due["uids"])
    (idle,) = await locked.run("extend_sessions", uids=due["uids"], now=locked.now)
    return len(due["uids"]), await close(locked, idle["uids"], CloseReason.IDLE)


async def next_idle(locked: LockedScope) -> datetime | None:
    rows = await locked.run("next_idle_session", ever=DAWN)
    return native(rows[0]["at"]) if rows else None


async def release(locked: LockedScope, name: str) -> None:
    await locked.run("release_session", uid=scoped_uid(locked.scope, name))


@repeated_if_torn
async def read(runner: Runner, scope: Scope, name: str, now: datetime) -> Session | None:
    found = _sessions(await runner.run("read_session", uid=scoped_uid(scope, name), now=now))
    return found[0] if found else None


async def newest(
    database: Database,
    view: View,
    states: Collection[SessionState],
    after: str | None,
    limit: int,
    now: datetime,
) -> list[Session]:
    bounds: Row = {"states": _values(states), "before": after or LAST, "limit": limit}
    return _sessions(await database.run("list_sessions", **seen_by(view), **bounds, now=now))


async def count(database: Database, view: View, states: Collection[SessionState]) -> int:
    (row,) = await database.run("count_sessions", **seen_by(view), states=_values(states))
    return int(row["count"])


async def messages(
    runner: Runner,
    scope: Scope,
    name: str,
    filter: MemoryFilter,
    *,
    newest_first: bool,
    after: str | None = None,
    limit: int,
    now: datetime,
) -> list[Memory]:
    """A page of a session's messages. Only the filter's facets count."""
    uid = scoped_uid(scope, name)
    low, high = ("", after or LAST) if newest_first else (after or "", LAST)
    rows = await runner.run(
        "newest_messages" if newest_first else "oldest_messages",
        low=uid + low,
        high=uid + high,
        roles=filter.groups,
        limit=limit,
        now=now,
    )
    return [memory_from(row["memory"]) for row in rows]


async def count_messages(
    database: Database, scope: Scope, name: str, filter: MemoryFilter, now: datetime
) -> int:
    uid = scoped_uid(scope, name)
    (row,) = await database.run(
        "count_messages", low=uid, high=uid + LAST, roles=filter.groups, now=now
    )
    return int(row["count"])


def _values(states: Collection[SessionState]) -> list[str]:
    return [state.value for state in set(states)]


def _given(terms: SessionTerms) -> Row:
    metadata = None if terms.metadata is None else json.dumps(terms.metadata, ensure_ascii=False)
    properties = {
        "kept": True,
        "title": terms.title,
        "metadata": metadata,
        "idleSeconds": terms.idle_seconds,
        "maxMessages": terms.max_messages,
    }
    return {name: value for name, value in properties.items() if value is not None}


def _sessions(rows: list[Row]) -> list[Session]:
    # One that is deleted while it is being read comes back without properties.
    return [_session(row) for row in rows if row["session"]]


@mapping_rows()
def _session(row: Row) -> Session:
    stored = row["session"]
    written_at = native(stored["writtenAt"])
    return from_row(
        Session,
        stored,
        terms=SessionTerms(
            title=stored.get("title"),
            metadata=json.loads(stored.get("metadata", "null")),
            idle_seconds=stored.get("idleSeconds"),
            max_messages=stored.get("maxMessages"),
        ),
        messages=row["messages"],
        written_at=max(written_at, native(row["workedAt"]) or written_at),
        close_reason=CloseReason(stored["closeReason"]) if "closeReason" in stored else None,
    )
