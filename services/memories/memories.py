"""Reading memories: by id, in order, around one another, in trees, and counted by scope."""

import asyncio
from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from domain.core.checks import check_name
from domain.core.errors import InvalidInput, NotFound
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, ScopeSummary
from domain.memories.filters import MemoryFilter
from domain.memories.memories import SHORTEST_PREFIX, Memory, Order, Revision
from domain.memories.statistics import Statistics
from graph.core.database import Runner
from graph.knowledge import entities
from graph.memories import memories, vitals
from services.resources import Caller


async def by_id(caller: Caller, id: str) -> Memory | None:
    """A whole id, or the start of exactly one."""
    if not id.strip() or len(id) > caller.limits.name_characters:
        return None
    check_name(id, "id", caller.limits)
    view, now = caller.key.horizon, caller.now
    if found := await memories.by_ids(caller.database, view, [id]):
        return None if found[0].expired(now) else found[0]
    if len(id) >= SHORTEST_PREFIX:
        found = await memories.by_prefix(caller.database, view, id, now)
    if len(found) > 1:
        raise InvalidInput(f"Several ids start with {id!r}; give more of it")
    return found[0] if found else None


async def existing(caller: Caller, runner: Runner, id: str) -> Memory:
    check_name(id, "id", caller.limits)
    return require_memory(caller, await memories.by_ids(runner, caller.key.horizon, [id]), id)


def require_memory(caller: Caller, found: Sequence[Memory], id: str) -> Memory:
    """The memory that a look-up of `id` has `found`. Raises NotFound if the caller has none."""
    if not found or found[0].expired(caller.now):
        raise NotFound(f"No memory has the id {id!r}")
    return found[0]


async def by_external_id(caller: Caller, path: str | None, external_id: str) -> Memory | None:
    view = caller.reading(path, Reach.SCOPE)
    check_name(external_id, "externalId", caller.limits)
    found = await memories.by_external_ids(caller.database, view.scope, [external_id])
    return found[0] if found and not found[0].expired(caller.now) else None


async def list_memories(
    caller: Caller,
    path: str | None,
    reach: Reach,
    filter: MemoryFilter,
    order: Order,
    window: PageRequest,
) -> Page[Memory]:
    view, database, now = caller.reading(path, reach), caller.database, caller.now
    filter.check(caller.limits)
    total = partial(memories.count, database, view, filter, now)
    if order in (Order.NEWEST_FIRST, Order.OLDEST_FIRST):
        found = await memories.in_order(
            database,
            view,
            filter,
            newest_first=order is Order.NEWEST_FIRST,
            after=window.after,
            limit=window.fetch,
            now=now,
        )
        return window.page(found, attrgetter("position"), total)
    at, after = window.timed(now)
    placed = await vitals.by_strength(
        database,
        view,
        filter,
        strongest_first=order is Order.STRONGEST_FIRST,
        at=at,
        after=after,
        limit=window.fetch,
        now=now,
    )
    places = {memory.id: f"{at} {place}" for place, memory in placed}
    return window.page([memory for _, memory in placed], lambda m: places[m.id], total)


async def adjacent(caller: Caller, ids: Sequence[str]) -> list[tuple[Memory | None, Memory | None]]:
    found = await memories.adjacent(caller.database, caller.key.horizon, ids, caller.now)
    return [found.get(id, (None, None)) for id in ids]


async def revisions(
    caller: Caller, ids: Sequence[str], window: PageRequest
) -> list[Page[Revision]]:
    found = await memories.revisions(
        caller.database, caller.key.horizon, ids, window.number(2**62), window.fetch
    )
    return window.pages(ids, found, attrgetter("number"))


async def set_parent(caller: Caller, id: str, parent: str | None) -> Memory:
    check_name(parent, "parentId", caller.limits)
    memory = await existing(caller, caller.database, id)
    scope = caller.writing(memory.scope.path)
    await caller.write(scope, lambda locked: memories.set_parent(locked, id, parent))
    return memory


async def children(caller: Caller, ids: Sequence[str], window: PageRequest) -> list[Page[Memory]]:
    found = await memories.children(
        caller.database, caller.key.horizon, ids, window.after or "", window.fetch, caller.now
    )
    return window.pages(ids, found, attrgetter("position"))


async def ancestors(caller: Caller, ids: Sequence[str], window: PageRequest) -> list[Page[Memory]]:
    """The parent first. The sort key is the generation."""
    found = await memories.ancestors(
        caller.database, caller.key.horizon, ids, window.number(0), window.fetch, caller.now
    )
    return [window.ranked(*found.get(id, ([], 0))) for id in ids]


async def list_scopes(caller: Caller, path: str | None, window: PageRequest) -> Page[ScopeSummary]:
    view, database = caller.reading(path, Reach.SUBTREE), caller.database
    found = await memories.list_scopes(database, view, window.after, window.fetch, caller.now)
    return window.page(
        found, attrgetter("scope.path"), lambda: memories.count_scopes(database, view)
    )


async def statistics(caller: Caller, path: str | None, reach: Reach) -> Statistics:
    view, database, now = caller.reading(path, reach), caller.database, caller.now
    return Statistics(
        *await asyncio.gather(
            memories.memory_statistics(database, view, now),
            entities.count(database, view, now),
            memories.count_scopes(database, view),
        )
    )
