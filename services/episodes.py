"""Recording episodes, finding them, and summarising a set of them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from domain.attempts import Attempt, EpisodeSummary, summarise
from domain.checks import check_page_size
from domain.episodes import Episode, Outcome
from domain.filters import MemoryFilter
from domain.kinds import MemoryKind
from domain.memories import Draft, Memory, Order
from domain.paging import Page, Window
from domain.recall import Hit, RecallOptions
from domain.scopes import Reach, View
from graph import episodes
from graph.memories import by_ids
from services import memories, recall, remember
from services.resources import Caller


async def record(
    caller: Caller, path: str | None, drafts: Sequence[Draft], wait: bool = True
) -> list[Memory]:
    """Each draft has an `Episode` as its details."""
    return await remember.remember(caller, path, drafts, wait, where="episodes[{}]")


async def list_episodes(
    caller: Caller,
    path: str | None,
    reach: Reach,
    filter: MemoryFilter,
    order: Order,
    window: Window,
) -> Page[Memory]:
    # Asking for any outcome leaves out a memory that has only been given the kind.
    outcomes = list(Outcome) if filter.outcomes is None else filter.outcomes
    filter = replace(filter, kinds=[MemoryKind.EPISODE], outcomes=outcomes)
    return await memories.list_memories(caller, path, reach, filter, order, window)


async def search(
    caller: Caller,
    path: str | None,
    query: str,
    *,
    reach: Reach,
    filter: MemoryFilter,
    limit: int,
    min_score: float,
    half_life_days: float | None,
) -> list[Hit]:
    found = await recall.recall(
        caller,
        path,
        query,
        reach=reach,
        filter=replace(filter, kinds=[MemoryKind.EPISODE]),
        options=RecallOptions(hops=0, recency_half_life_days=half_life_days),
        limit=limit,
        min_score=min_score,
    )
    return [hit for hit in found.hits if isinstance(hit.memory.content.details, Episode)]


async def summary(
    caller: Caller, path: str | None, reach: Reach, filter: MemoryFilter, limit: int
) -> tuple[EpisodeSummary, bool]:
    """Also says whether there were more episodes than may be read."""
    check_page_size(limit, "limit", caller.limits)
    found, truncated = await attempts(caller, caller.reading(path, reach), filter)
    return await asyncio.to_thread(summarise, found, limit), truncated


async def attempts(caller: Caller, view: View, filter: MemoryFilter) -> tuple[list[Attempt], bool]:
    """The newest first, and whether older ones were left out."""
    filter.check(caller.limits)
    most = caller.limits.reflected_episodes
    found = await episodes.newest_attempts(caller.database, view, filter, most + 1, caller.now)
    return found[:most], len(found) > most


async def with_ids(caller: Caller, ids: Sequence[str]) -> list[Memory | None]:
    found = await by_ids(caller.database, caller.key.horizon, ids)
    standing = {m.id: m for m in found if isinstance(m.content.details, Episode)}
    return [standing.get(id) for id in ids]
