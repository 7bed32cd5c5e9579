"""Reading Hebbian edges, and finding the communities that they form."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from domain.core.checks import check_name
from domain.core.digests import digest
from domain.core.errors import InvalidInput
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, Scope
from domain.events.events import EventType, NewEvent
from domain.knowledge.entities import Entity
from domain.learning.associations import (
    Association,
    AssociationGroup,
    AssociationKind,
    Community,
    membership,
    partition,
)
from domain.memories.vitals import MemoryTier
from graph.core.parameters import uid
from graph.core.transactions import LockedScope
from graph.learning import associations
from graph.memories import vitals
from services.knowledge.entities import ids_named
from services.operations.sweep import Sweep
from services.resources import Caller

_position = attrgetter("position")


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
    window: PageRequest,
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


async def find_communities(sweep: Sweep) -> None:
    """Finds communities in one transaction, so that nobody sees half of a partition."""
    database, scope = sweep.resources.database, sweep.scope
    settings = sweep.resources.tuning.consolidation
    edges = await associations.associations(database, scope, settings.community_edges, sweep.now)
    members, state = await associations.membership(database, scope)
    inputs = digest(edges, settings.community_resolution)
    if not (edges or members) or state == digest(inputs, members):
        return
    groups = await asyncio.to_thread(partition, edges, settings.community_resolution)

    async def write(locked: LockedScope) -> list[NewEvent]:
        before, _ = await associations.membership(locked.transaction, scope)
        after = membership(groups, before, partial(locked.hash, "community", inputs, state))
        changed = {id: after.get(id) for id in before | after if before.get(id) != after.get(id)}
        await associations.write_communities(locked, changed, digest(inputs, after))
        formed = set(after.values()) - set(before.values())
        return [(EventType.COMMUNITY_FORMED, id) for id in sorted(formed)]

    await sweep.commit(write)


async def list_communities(
    caller: Caller, path: str | None, window: PageRequest
) -> Page[Community]:
    scope = caller.reading(path, Reach.SCOPE).scope
    found = sorted(await associations.in_scope(caller.database, scope, caller.now), key=_position)
    following = [each for each in found if each.position > (window.after or "")]
    return window.page(following, _position, len(found))


async def of_entities(caller: Caller, ids: Sequence[str]) -> list[Community | None]:
    found = await associations.of_entities(caller.database, caller.key.horizon, ids, caller.now)
    return [found.get(id) for id in ids]


async def members(
    caller: Caller, ids: Sequence[str], scope: Scope, window: PageRequest
) -> list[Page[Entity]]:
    """A page of entities for each community, which the caller has already been shown."""
    found = await associations.members(
        caller.database, scope, ids, window.number(0), window.fetch, caller.now
    )
    return [window.ranked(*found.get(id, ([], 0))) for id in ids]
