"""The episodes that are due for learning from, and the others of their routines."""

from collections.abc import Collection, Sequence
from datetime import datetime

from domain.episodes import Outcome
from domain.memories import Memory
from domain.scopes import Scope
from domain.torn_reads import mapping_rows
from graph.database import Database
from graph.parameters import DAWN, native
from graph.records import memory_from, memory_uid
from graph.scopes import LockedScope


async def due(
    database: Database, scope: Scope, now: datetime, skip: int, limit: int
) -> list[Memory]:
    (row,) = await database.run(
        "episodes_to_learn_from", scope=scope.key, now=now, skip=skip, limit=limit
    )
    return list(map(memory_from, row["episodes"]))


async def latest_of(
    database: Database, scope: Scope, routines: Collection[str], now: datetime, limit: int
) -> dict[str, dict[str, Outcome]]:
    """For each routine, its episodes' outcomes by their ids, the newest first."""
    (row,) = await database.run(
        "latest_of_routines", scope=scope.key, routines=list(routines), now=now, limit=limit
    )
    with mapping_rows():
        return {
            routine: {id: Outcome(outcome) for id, outcome in episodes}
            for routine, episodes in row["routines"]
        }


async def mark_learned(locked: LockedScope, episodes: Sequence[Memory]) -> None:
    await locked.run("mark_learned", uids=list(map(memory_uid, episodes)))


async def next_due(locked: LockedScope) -> datetime | None:
    rows = await locked.run("next_learning", dawn=DAWN)
    return native(rows[0]["due"]) if rows else None
