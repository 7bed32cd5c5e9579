"""Reading and writing memories' vitals."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from domain.core.scopes import View
from domain.core.torn_reads import mapping_rows
from domain.memories.filters import MemoryFilter, facets_of_state
from domain.memories.memories import Memory
from domain.memories.vitals import MemoryTier, RetentionState
from graph.core.database import Database, Row
from graph.core.parameters import seen_by, uid
from graph.core.queries import vector_properties
from graph.core.transactions import LockedScope
from graph.memories.records import VITALS, matching, memory_from, vitals_properties
from graph.memories.store import VectorIndex


async def read(locked: LockedScope, uids: Iterable[str]) -> dict[str, RetentionState]:
    """The retention states of those that are memories of this scope, by id."""
    wanted = list(uids)
    return _by_id(await locked.run("read_vitals", uids=wanted)) if wanted else {}


async def due_for_a_tier(locked: LockedScope, skip: int, limit: int) -> dict[str, RetentionState]:
    return _by_id(await locked.run("due_for_a_tier", now=locked.now, skip=skip, limit=limit))


async def write(locked: LockedScope, changed: Mapping[str, RetentionState]) -> None:
    rows = [
        {
            "uid": uid(locked.scope.tenant, id),
            "properties": vitals_properties(vitals),
            "facets": facets_of_state(vitals),
        }
        for id, vitals in changed.items()
    ]
    if rows:
        await locked.run("write_vitals", memories=rows)


async def compact(locked: LockedScope, slot: VectorIndex, ids: Sequence[str]) -> None:
    await locked.run(
        "compact_memories",
        uids=[uid(locked.scope.tenant, id) for id in ids],
        vectors=vector_properties([slot.number, *slot.retired]),
    )


async def by_strength(
    database: Database,
    view: View,
    filter: MemoryFilter,
    *,
    strongest_first: bool,
    at: int,
    after: str,
    limit: int,
    now: datetime,
) -> list[tuple[str, Memory]]:
    """Memories by their strength `at` a time in epoch milliseconds, each with its sort key."""
    rows = await database.run(
        "memories_by_strength",
        **matching(view, filter, now),
        direction=-1 if strongest_first else 1,
        at=at,
        after=after,
        limit=limit,
    )
    return [(row["position"], memory_from(row["memory"])) for row in rows]


async def statistics(
    database: Database, view: View, now: datetime
) -> tuple[dict[MemoryTier, int], int, int]:
    """The memories in each tier, those archived, and those pinned."""
    rows = await database.run("tier_statistics", **seen_by(view), now=now)
    with mapping_rows():
        tiers = dict.fromkeys(MemoryTier, 0) | {
            MemoryTier(row["tier"]): row["count"] for row in rows
        }
        return tiers, sum(row["archived"] for row in rows), sum(row["pinned"] for row in rows)


@mapping_rows()
def _by_id(rows: list[Row]) -> dict[str, RetentionState]:
    return {id: VITALS.validate_json(vitals) for id, vitals in rows[0]["found"]}
