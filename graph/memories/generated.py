"""The links from generated memories to their sources."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from domain.core.scopes import View
from domain.memories.memories import Memory
from graph.core.database import Database
from graph.core.parameters import seen_by, uid, uids_in
from graph.core.transactions import LockedScope
from graph.memories.records import memory_pages, memory_uid

SourceLink = tuple[str, str, bool]
"""The ids of a generated memory and of a source, and whether it quotes that source."""


async def outdated(locked: LockedScope, memories: Sequence[Memory]) -> set[str]:
    """The ids of those that were revised, replaced or erased since they were read."""
    (row,) = await locked.run("current_versions", uids=list(set(map(memory_uid, memories))))
    current = set(map(tuple, row["versions"]))
    return {m.id for m in memories if (m.id, m.arrival, m.revision) not in current}


async def last_sequence_number(locked: LockedScope) -> int:
    """The scope's count of memories, including those that this transaction has stored."""
    return int((await locked.run("current_arrivals"))[0]["arrivals"])


async def link(locked: LockedScope, links: Sequence[SourceLink]) -> None:
    tenant = locked.scope.tenant
    rows = [[uid(tenant, made), uid(tenant, source), quotes] for made, source, quotes in links]
    await locked.run("link_generated", links=rows)


async def detach_dependents(
    locked: LockedScope, successors: Mapping[str, Collection[str]]
) -> list[SourceLink]:
    """Detaches what was made from memories, so that replacing them takes nothing with them.

    Returns the links to restore. A dependent still has the old words, so it inherits the sources
    that the new ones no longer lead to.
    """
    if not successors:
        return []
    (row,) = await locked.run("detach_dependents", uids=uids_in(View(locked.scope), successors))
    return [(made, source, quotes) for made, source, quotes, _ in row["links"]] + [
        (made, quoted, True)
        for made, source, _, through in row["links"]
        for quoted in through
        if quoted not in successors[source]
    ]


async def dependents(locked: LockedScope, ids: Collection[str]) -> set[str]:
    """The ids of all that must go with these memories."""
    going, new = set(ids), set(ids)
    while new:
        uids = uids_in(View(locked.scope), new)
        (row,) = await locked.run("dependents_of", uids=uids, going=dict.fromkeys(going, True))
        new = set(row["ids"]) - going
        going |= new
    return going.difference(ids)


async def sources(
    database: Database, view: View, ids: Sequence[str], after: str, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    uids = uids_in(view, ids)
    return memory_pages(
        await database.run(
            "sources_of_generated", **seen_by(view), uids=uids, after=after, limit=limit, now=now
        )
    )
