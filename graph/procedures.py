"""The outcomes of procedures."""

from collections.abc import Sequence
from dataclasses import astuple

from domain.episodes import Outcome, Outcomes
from domain.memories import Memory
from domain.scopes import View
from domain.torn_reads import mapping_rows
from graph.database import Runner
from graph.parameters import seen_by
from graph.records import memory_uid
from graph.scopes import LockedScope

_REPEATS_KEPT = 1_000


async def outcomes(
    runner: Runner, view: View, uids: Sequence[str], learned: str, latest: int
) -> dict[str, Outcomes]:
    """By uid. `learned` is how a learned procedure's external id starts, before its routine."""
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
    """False for a repeat."""
    rows = await locked.run(
        "record_outcome",
        uid=memory_uid(procedure),
        counts=list(astuple(Outcomes.of([outcome]))),
        repeat=idempotency_key and locked.hash("outcome", idempotency_key)[:16],
        kept=_REPEATS_KEPT,
    )
    return bool(rows)
