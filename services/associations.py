"""Reading Hebbian edges, and the shape of the graph."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from domain.associations import Association, AssociationGroup, AssociationKind
from domain.checks import check_name
from domain.errors import InvalidInput
from domain.paging import Page, Window
from domain.scopes import Reach
from domain.vitals import MemoryTier
from graph import associations, vitals
from graph.parameters import uid
from services.entities import ids_named
from services.resources import Caller


@dataclass(frozen=True)
class GraphStatistics:
    edges: list[AssociationGroup]
    degrees: dict[int, int]
    tiers: dict[MemoryTier, int]
    archived: int
    pinned: int


async def list_associations(
    caller: Caller,
    path: str | None,
    reach: Reach,
    window: Window,
    *,
    entity: str | None,
    memory_id: str | None,
    kinds: Sequence[AssociationKind],
) -> Page[Association]:
    view = caller.reading(path, reach)
    check_name(memory_id, "memoryId", caller.limits)
    if entity is not None and memory_id is not None:
        raise InvalidInput("Give entity or memoryId, not both")
    nodes = await ids_named(caller, view, entity, "entity")
    at, after = window.timed(caller.now)
    found, total = await associations.strongest(
        caller.database,
        view,
        caller.key.horizon,
        nodes=[uid(view.scope.tenant, memory_id)] if memory_id else nodes,
        kinds=set(kinds),
        at=at,
        after=after,
        limit=window.fetch,
        now=caller.now,
        settings=caller.tuning.edges,
    )
    return window.page(found, lambda each: f"{at} {each.position}", total)


async def statistics(caller: Caller, path: str | None, reach: Reach) -> GraphStatistics:
    view, database, now = caller.reading(path, reach), caller.database, caller.now
    edges, degrees, counts = await asyncio.gather(
        associations.statistics(database, view, now),
        associations.degrees(database, view, now),
        vitals.statistics(database, view, now),
    )
    return GraphStatistics(edges, degrees, *counts)
