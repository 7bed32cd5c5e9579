"""The episodes that are due for learning from, and the outcomes of procedures."""

from collections.abc import Collection, Sequence
from dataclasses import astuple
from datetime import datetime

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows
from domain.memories.memories import Memory
from domain.tasks.episodes import Outcome, Outcomes
from graph.core.database import Database, Runner
from graph.core.parameters import DAWN, native, seen_by
from graph.core.transactions import LockedScope
from graph.memories.records import memory_from, memory_uid

_REPEATS_KEPT = 1_000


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
    """The outcomes of each routine's episodes by their ids, the newest first."""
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


async def outcomes(
    runner: Runner, view: View, uids: Sequence[str], learned: str, latest: int
) -> dict[str, Outcomes]:
    """Procedures' outcomes by uid. `learned` is the prefix of a learned one's external id."""
    scopes = seen_by(view)["scopes"]
    (row,) = await runner.run(
        "procedure_outcomes", scopes=scopes, uids=uids, learned=learned, latest=latest
    )
    with mapping_rows():
        found = {}
        for uid, recorded, episodes in row["procedures"]:
            of_episodes = [dict(episodes).get(outcome.value, 0) for outcome in Outcome]
            found[uid] = Outcomes(*map(sum, zip(of_episodes, *recorded, strict=True)))
        return found


async def record(
    locked: LockedScope, procedure: Memory, outcome: Outcome, idempotency_key: str | None
) -> bool:
    """Records a procedure's outcome. False for a repeat."""
    rows = await locked.run(
        "record_outcome",
        uid=memory_uid(procedure),
        counts=list(astuple(Outcomes.of([outcome]))),
        repeat=idempotency_key and locked.hash("outcome", idempotency_key)[:16],
        kept=_REPEATS_KEPT,
    )
    return bool(rows)
