"""Recording episodes, finding them, summarising a set of them, and reflecting on a period."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from domain.core.checks import check_page_size
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, View
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Draft, Memory, Order, position_at
from domain.recall.recall import Hit, RecallOptions
from domain.tasks import reflection
from domain.tasks.attempts import Attempt, EpisodeSummary, summarise
from domain.tasks.episodes import Episode, Outcome
from domain.tasks.reflection import Reflection
from graph.memories.memories import by_ids
from graph.tasks import episodes
from services.memories import memories, remember
from services.recall import recall
from services.resources import Caller


async def record(
    caller: Caller, path: str | None, drafts: Sequence[Draft], wait: bool = True
) -> list[Memory]:
    """Stores episodes. Each draft has an `Episode` as its details."""
    return await remember.remember(caller, path, drafts, wait, where="episodes[{}]")


async def list_episodes(
    caller: Caller,
    path: str | None,
    reach: Reach,
    filter: MemoryFilter,
    order: Order,
    window: PageRequest,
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
    """Summarises episodes, and says whether there were more than may be read."""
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


async def reflect(
    caller: Caller, path: str | None, reach: Reach, filter: MemoryFilter, limit: int
) -> tuple[Reflection, bool]:
    """Finds patterns in episodes, and says whether there were more than may be read."""
    view, settings = caller.reading(path, reach), caller.tuning.experience
    check_page_size(limit, "limit", caller.limits)
    period, truncated = await attempts(caller, view, filter)
    start = filter.since or _days_before(filter.before or caller.now, settings.recent_days)
    earlier = replace(filter, since=_days_before(start, settings.baseline_days), before=start)
    baseline, _ = await attempts(caller, view, earlier)
    boundary = position_at(start)
    recent = [each for each in period if each.position > boundary]
    found = await asyncio.to_thread(
        reflection.reflect, period, recent, baseline, settings.significance, limit
    )
    return found, truncated


def _days_before(moment: datetime, days: float) -> datetime:
    moment = moment.astimezone(UTC)
    return moment - min(timedelta(days=days), moment - datetime.min.replace(tzinfo=UTC))
