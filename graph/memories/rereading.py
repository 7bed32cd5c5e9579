"""The installation's extractor, and the memories that another one read."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from domain.core.scopes import Scope, View
from domain.memories.analysis import Analysis
from domain.memories.memories import Memory
from domain.memories.statistics import Progress
from graph.core.database import Database, Row
from graph.core.parameters import seen_by
from graph.core.transactions import LockedScope
from graph.knowledge.sources import reading_properties
from graph.memories.records import memory_uid
from graph.memories.remember import days_in


async def adopt_extractor(database: Database, fingerprint: str) -> bool:
    """Makes it the store's, and says whether it replaces another."""
    (row,) = await database.run("adopt_extractor", fingerprint=fingerprint)
    return bool(row["changed"])


async def due(
    database: Database, fingerprint: str, limit: int, passed: Collection[Scope] = ()
) -> dict[Scope, list[str]]:
    keys = [scope.key for scope in passed]
    ids = defaultdict(list)
    for row in await database.run(
        "memories_to_reread", fingerprint=fingerprint, passed=keys, limit=limit
    ):
        ids[Scope.from_key(row["scope"])].append(row["id"])
    return ids


async def write(
    locked: LockedScope, fingerprint: str, read: Sequence[tuple[Memory, Analysis, bytes]]
) -> set[str]:
    """Stores new extractions and cards. Returns the ids of those whose extraction changed."""

    def properties(analysis: Analysis, card: bytes) -> Row:
        if not analysis.complete:
            return {"retryAt": locked.now}
        reading = analysis.reading
        return {**reading_properties(reading), "card": card, "dates": days_in(reading)}

    rows = [{"uid": memory_uid(m), **properties(analysis, card)} for m, analysis, card in read]
    (row,) = await locked.run("write_rereadings", fingerprint=fingerprint, memories=rows)
    outlines = [
        {"uid": memory_uid(m), "passages": [[p.start, p.heading or ""] for p in analysis.passages]}
        for m, analysis, _ in read
    ]
    await locked.run("remake_stale_passages", memories=outlines, now=locked.now)
    return set(row["changed"])


async def progress(database: Database, view: View, fingerprint: str) -> Progress:
    (row,) = await database.run("rereading_progress", **seen_by(view), fingerprint=fingerprint)
    return Progress(**row)


async def unchecked_assertions(
    database: Database, limit: int, passed: Collection[Scope] = ()
) -> dict[Scope, list[str]]:
    keys = [scope.key for scope in passed]
    rows = await database.run("unchecked_assertions", passed=keys, limit=limit)
    return {Scope.from_key(row["scope"]): row["uids"] for row in rows}


async def mark_checked(locked: LockedScope, assertions: Sequence[str]) -> None:
    await locked.run("mark_assertions_checked", uids=assertions)


async def read_again_without_credentials(locked: LockedScope, memories: Sequence[Memory]) -> None:
    """Makes them pending, so that their passages are made anew too."""
    if uids := list(map(memory_uid, memories)):
        await locked.run("read_again_without_credentials", uids=uids, now=locked.now)
