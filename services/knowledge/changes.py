"""What follows when one memory replaces another, and reading which did."""

import asyncio
from collections.abc import Collection, Sequence
from datetime import timedelta

from domain.core.scopes import View
from domain.events.events import NewEvent
from domain.knowledge.changes import MOST_SUCCESSORS
from domain.memories.memories import Memory, position_at
from graph.core.transactions import LockedScope
from graph.knowledge import changes, judging
from graph.knowledge.judging import JudgingMark
from services.knowledge.reconcile import reconcile
from services.resources import Caller, Resources

_LONGEST_WAIT = timedelta(seconds=2)
_POLL_SECONDS = 0.04


async def await_other_servers(
    resources: Resources, view: View, marks: Sequence[JudgingMark]
) -> bool:
    """Waits while they judge the short writes that `marks` tell of. False if there were none."""
    recent = position_at(resources.clock() - _LONGEST_WAIT)
    marks = [mark for mark in marks if mark[0] != resources.hub.replica and mark[1] > recent]
    for _ in range(round(_LONGEST_WAIT.total_seconds() / _POLL_SECONDS) if marks else 0):
        if not await judging.is_under_way(resources.database, view, marks):
            break
        await asyncio.sleep(_POLL_SECONDS)
    return bool(marks)


async def follow_replacements(
    locked: LockedScope, resources: Resources, uids: Collection[str]
) -> list[NewEvent]:
    """Brings facts, events and summaries in line with what now replaces these memories."""
    if not uids:
        return []
    await changes.summarise_again(locked, uids)
    return await reconcile(locked, resources, uids, learns=False)


async def superseded(caller: Caller, ids: Sequence[str]) -> list[bool]:
    found = await changes.superseded(caller.database, caller.key.horizon, ids, caller.now)
    return [id in found for id in ids]


async def successors(caller: Caller, ids: Sequence[str]) -> list[list[Memory]]:
    view = caller.key.horizon
    found = await changes.successors(caller.database, view, ids, MOST_SUCCESSORS, caller.now)
    return [found.get(id, []) for id in ids]
