"""Reading memories, their parents and children, and their counts by scope."""

from collections.abc import Sequence
from datetime import datetime

from domain.core.errors import InvalidInput, NotFound
from domain.core.scopes import Scope, ScopeSummary, View
from domain.core.torn_reads import mapping_rows, repeated_if_torn
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Memory, Revision, ends_in_a_number
from domain.memories.statistics import MemoryStatistics
from graph.core.batches import BatchQuery, send
from graph.core.database import Database, Row, Runner
from graph.core.parameters import LAST, native, seen_by, uid, uids_in
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.memories.records import matching, memory_from, memory_pages, revision_from, scoped_uid


@repeated_if_torn
async def by_ids(runner: Runner, view: View, ids: Sequence[str]) -> list[Memory]:
    """Reads memories by id, expired ones too."""
    uids = uids_in(view, ids)
    return _memories(await runner.run("memories_by_uid", **seen_by(view), uids=uids)) if ids else []


async def by_external_ids(runner: Runner, scope: Scope, ids: Sequence[str]) -> list[Memory]:
    """Reads memories by external id, expired ones too."""
    uids = [scoped_uid(scope, id) for id in ids]
    return _memories(await runner.run("memories_by_external_uid", uids=uids)) if ids else []


def known(
    scope: Scope, ids: Sequence[str], external_ids: Sequence[str]
) -> BatchQuery[list[Memory]]:
    """The scope's own with any of these, expired or not."""
    parameters = {
        "uids": [uid(scope.tenant, id) for id in ids],
        "externalUids": [scoped_uid(scope, id) for id in external_ids],
    }
    return BatchQuery(
        "known_memories", parameters, lambda row: list(map(memory_from, row["known"]))
    )


@repeated_if_torn
async def preview(
    database: Database, scope: Scope, ids: Sequence[str], external_ids: Sequence[str]
) -> list[Memory]:
    """What `known` would find, without the lock."""
    step = known(scope, ids, external_ids)
    (row,) = await send(database, "preview_write", [step], scope.key)
    return step.result(row)


async def by_prefix(database: Database, view: View, prefix: str, now: datetime) -> list[Memory]:
    """A few memories whose ids start so, which is enough to tell whether that is ambiguous."""
    start = uid(view.scope.tenant, prefix)
    # The digits sort from "0" to just before ":".
    continuations = [("", "0"), (":", LAST)] if ends_in_a_number(prefix) else [("", LAST)]
    ranges = [[start + low, start + high] for low, high in continuations]
    return _memories(
        await database.run("memories_by_prefix", **seen_by(view), ranges=ranges, now=now)
    )


async def in_order(
    database: Database,
    view: View,
    filter: MemoryFilter,
    *,
    newest_first: bool,
    after: str | None,
    limit: int,
    now: datetime,
) -> list[Memory]:
    parameters = matching(view, filter, now)
    if after is not None and newest_first:
        parameters["high"] = min(parameters["high"], after)
    elif after is not None:
        parameters["low"] = max(parameters["low"], after)
    name = "newest_memories" if newest_first else "oldest_memories"
    return _memories(await database.run(name, **parameters, limit=limit))


async def count(database: Database, view: View, filter: MemoryFilter, now: datetime) -> int:
    rows = await database.run("matching_memories", **matching(view, filter, now), named=False)
    return int(rows[0]["count"])


async def adjacent(
    database: Database, view: View, ids: Sequence[str], now: datetime
) -> dict[str, tuple[Memory | None, Memory | None]]:
    uids = uids_in(view, ids)
    rows = await database.run("adjacent_memories", **seen_by(view), uids=uids, now=now)
    return {
        row["id"]: (
            memory_from(row["previous"]) if row["previous"] else None,
            memory_from(row["next"]) if row["next"] else None,
        )
        for row in rows
    }


async def revisions(
    database: Database, view: View, ids: Sequence[str], before: int, limit: int
) -> dict[str, tuple[list[Revision], int]]:
    uids = uids_in(view, ids)
    rows = await database.run(
        "revisions_of", **seen_by(view), uids=uids, before=before, limit=limit
    )
    return {
        row["id"]: ([revision_from(row["id"], each) for each in row["items"]], row["count"])
        for row in rows
    }


async def any_due(database: Database, now: datetime) -> bool:
    return bool(await database.run("any_memory_due", now=now))


async def next_scope_due(database: Database, after: str, now: datetime) -> Scope | None:
    """The first with a pending memory, of any tenant, whose key sorts after `after`."""
    rows = await database.run("next_scope_due", after=after, now=now)
    return Scope.from_key(rows[0]["scope"]) if rows else None


async def due(
    database: Database, scope: Scope, limit: int, now: datetime
) -> list[tuple[Memory, int]]:
    """The newest pending memories, each with the number of failed attempts to finish it."""
    rows = await database.run("due_memories", scope=scope.key, limit=limit, now=now)
    return [(memory_from(row["memory"]), row["attempts"]) for row in rows]


def _memories(rows: list[Row]) -> list[Memory]:
    return [memory_from(row["memory"]) for row in rows]


async def set_parent(locked: LockedScope, child: str, parent: str | None) -> None:
    """An error rolls the transaction back, and the edge with it."""
    tenant = locked.scope.tenant
    rows = await locked.run(
        "set_parent", child=uid(tenant, child), parent=parent and uid(tenant, parent)
    )
    if not rows or (parent and not rows[0]["found"]):
        raise NotFound(f"No memory in this scope has the id {parent if rows else child!r}")
    if rows[0]["cycle"]:
        raise InvalidInput(f"{parent!r} can't be the parent of {child!r}: that would make a cycle")


async def children(
    database: Database, view: View, ids: Sequence[str], after: str, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    uids = uids_in(view, ids)
    return memory_pages(
        await database.run(
            "children_of", **seen_by(view), uids=uids, after=after, limit=limit, now=now
        )
    )


async def ancestors(
    database: Database, view: View, ids: Sequence[str], skip: int, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    uids = uids_in(view, ids)
    return memory_pages(
        await database.run(
            "ancestors_of", **seen_by(view), uids=uids, skip=skip, limit=limit, now=now
        )
    )


async def list_scopes(
    database: Database, view: View, after: str | None, limit: int, now: datetime
) -> list[ScopeSummary]:
    after_key = "" if after is None else Scope(view.scope.tenant, after).key
    rows = await database.run("list_scopes", **seen_by(view), after=after_key, limit=limit, now=now)
    with mapping_rows():
        return [
            ScopeSummary(
                Scope.from_key(row["key"]),
                row["memories"],
                native(row["createdAt"]),
                native(row["writtenAt"]),
            )
            for row in rows
        ]


async def count_scopes(database: Database, view: View) -> int:
    return int((await database.run("count_scopes", **seen_by(view)))[0]["count"])


async def memory_statistics(database: Database, view: View, now: datetime) -> MemoryStatistics:
    (row,) = await database.run("scope_statistics", **seen_by(view), now=now)
    with mapping_rows():
        return from_row(
            MemoryStatistics,
            row,
            kinds={MemoryKind(kind): count for kind, count in sorted(row["kinds"])},
        )
