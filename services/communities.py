"""Finding a scope's communities, and reading them."""

import asyncio
from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from domain.communities import Community, membership, partition
from domain.digests import digest
from domain.entities import Entity
from domain.events import EventType, Happened
from domain.paging import Page, Window
from domain.scopes import Reach, Scope
from graph import communities
from graph.scopes import LockedScope
from services.resources import Caller
from services.sweep import Sweep

_position = attrgetter("position")


async def find_communities(sweep: Sweep) -> None:
    """One transaction, bounded by the edges read, so that nobody sees half of a partition."""
    database, scope = sweep.resources.database, sweep.scope
    settings = sweep.resources.tuning.consolidation
    edges = await communities.associations(database, scope, settings.community_edges, sweep.now)
    members, state = await communities.membership(database, scope)
    inputs = digest(edges, settings.community_resolution)
    if not (edges or members) or state == digest(inputs, members):
        return
    groups = await asyncio.to_thread(partition, edges, settings.community_resolution)

    async def write(locked: LockedScope) -> list[Happened]:
        before, _ = await communities.membership(locked.transaction, scope)
        after = membership(groups, before, partial(locked.hash, "community", inputs, state))
        changed = {id: after.get(id) for id in before | after if before.get(id) != after.get(id)}
        await communities.write(locked, changed, digest(inputs, after))
        formed = set(after.values()) - set(before.values())
        return [(EventType.COMMUNITY_FORMED, id) for id in sorted(formed)]

    await sweep.commit(write)


async def list_communities(caller: Caller, path: str | None, window: Window) -> Page[Community]:
    scope = caller.reading(path, Reach.SCOPE).scope
    found = sorted(await communities.in_scope(caller.database, scope, caller.now), key=_position)
    following = [each for each in found if each.position > (window.after or "")]
    return window.page(following, _position, len(found))


async def of_entities(caller: Caller, ids: Sequence[str]) -> list[Community | None]:
    found = await communities.of_entities(caller.database, caller.key.horizon, ids, caller.now)
    return [found.get(id) for id in ids]


async def members(
    caller: Caller, ids: Sequence[str], scope: Scope, window: Window
) -> list[Page[Entity]]:
    """`scope` is that of communities which the caller has already been shown."""
    found = await communities.members(
        caller.database, scope, ids, window.number(0), window.fetch, caller.now
    )
    return [window.ranked(*found.get(id, ([], 0))) for id in ids]
