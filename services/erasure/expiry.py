"""Erasing what has run out of time, in every tenant."""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial

from domain.core.paging import BATCH
from domain.events.events import NewEvent
from graph.core.transactions import LockedScope, write_scope
from graph.erasure import erasure, erasure_list
from graph.events import activation
from graph.tasks.slots import scopes_with_expired
from services.erasure.removal import erase_expired, erase_memories, finish_wipe
from services.resources import Resources
from services.tasks import slots


async def any_due(resources: Resources) -> bool:
    database, now = resources.database, resources.clock()
    return bool(
        await erasure.expired(database, 1, now)
        or await erasure.unfinished_wipes(database)
        or await scopes_with_expired(database, 1, now)
        or await activation.any_expired(database, now)
        or await erasure_list.any_before(database, _list_begins(resources))
    )


async def erase_due(resources: Resources) -> None:
    """Erases all that has expired, and finishes any erasure of a scope that was cut short."""
    database, clock = resources.database, resources.clock
    await activation.drop_expired(database, clock())
    await erasure_list.drop_before(database, _list_begins(resources))
    for scope in await erasure.unfinished_wipes(database):
        await finish_wipe(database, scope, clock)
    await slots.expire_everywhere(resources)
    while expired := await erasure.expired(database, BATCH, clock()):
        by_scope = defaultdict(list)
        for scope, id in expired:
            by_scope[scope].append(id)
        for scope, ids in by_scope.items():
            await write_scope(database, scope, clock, partial(erase_expired, resources, ids))


async def expire_memories(
    resources: Resources, locked: LockedScope, skip: int
) -> tuple[int, list[NewEvent]]:
    """A batch of one scope's, for a sweep to drain."""
    ids = await erasure.expired_in(locked, skip, BATCH)
    return len(ids), await erase_memories(resources, ids, locked) if ids else []


def _list_begins(resources: Resources) -> datetime:
    return resources.clock() - timedelta(days=resources.tuning.erasures.list_days)
