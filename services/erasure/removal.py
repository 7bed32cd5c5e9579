"""Takes sources, whole scopes and tenants out of the graph, with all that was derived from them."""

from collections.abc import Sequence

from domain.core.clock import Clock
from domain.core.scopes import Scope, View
from domain.events.events import EventType, NewEvent
from domain.memories.kinds import Author
from graph.core.database import Database
from graph.core.transactions import LockedScope, write_scope
from graph.erasure import erasure, tombstones
from graph.events import events
from graph.knowledge import changes, sources
from graph.memories import generated, memories
from graph.memories.records import memory_uid
from services.documents import folders
from services.knowledge.changes import follow_replacements
from services.knowledge.lineage import infer_links
from services.knowledge.reconcile import reconcile
from services.resources import Resources

_WIPED_AT_ONCE = 1_000


async def erase_memories(
    resources: Resources,
    ids: Sequence[str],
    locked: LockedScope,
    only_expired: bool = False,
    *,
    asked: bool = False,
    lasting: bool = False,
) -> list[NewEvent]:
    """Erases memories and what is derived from them.

    Jobs keep replacing what they made, so that goes on the list of erasures only if `asked`.

    No import brings back what a `lasting` erasure took.
    """
    view = View(locked.scope)
    found = await memories.by_ids(locked.transaction, view, ids)
    found = [memory for memory in found if memory.expired(locked.now) or not only_expired]
    if not found:
        return []
    listed = [m.id for m in found if asked or m.content.author is Author.CALLER]
    made = await generated.dependents(locked, [memory.id for memory in found])
    found += await memories.by_ids(locked.transaction, view, list(made))
    uids = [memory_uid(memory) for memory in found]
    await tombstones.bury(locked, uids if lasting else [])
    await erasure.unplace(locked, found)
    addressing = await locked.run_one(sources.update_parties(locked, [], found))
    new_events = await reconcile(locked, resources, addressing, removed=set(uids))
    restored = set(await changes.withdraw(locked, uids, erased=True)).difference(uids)
    await erasure.drop_memories(locked, found, listed)
    new_events += await follow_replacements(locked, resources, restored)
    await infer_links(locked, resources, [], found)
    new_events += await folders.unfile(locked, found)
    return [(EventType.ERASED, m.id) for m in found if not m.content.hidden] + new_events


async def erase_asked(
    resources: Resources, ids: Sequence[str], locked: LockedScope, lasting: bool = True
) -> int:
    """Logs its own events, as do those below. Returns how many memories went."""
    new_events = await erase_memories(resources, ids, locked, asked=True, lasting=lasting)
    await events.append(locked, new_events)
    return sum(type is EventType.ERASED for type, _ in new_events)


async def erase_expired(resources: Resources, ids: Sequence[str], locked: LockedScope) -> None:
    """Spares those whose expiry was put off since they were selected."""
    await events.append(locked, await erase_memories(resources, ids, locked, only_expired=True))


async def erase_assertions(resources: Resources, uids: Sequence[str], locked: LockedScope) -> None:
    new_events = await reconcile(locked, resources, removed=set(uids))
    await erasure.drop_assertions(locked, uids)
    await events.append(locked, new_events)


async def wipe(database: Database, scope: Scope, clock: Clock) -> None:
    """The scope refuses writes meanwhile, and a job finishes a wipe that was cut short."""
    await write_scope(database, scope, clock, erasure.begin_wipe, erasing=True)
    await finish_wipe(database, scope, clock)


async def finish_wipe(database: Database, scope: Scope, clock: Clock) -> None:
    async def step(locked: LockedScope) -> bool:
        # Someone else may have finished it, and it may be in use again.
        in_use = not (locked.erasing or locked.created)
        return in_use or await erasure.wipe_some(locked, _WIPED_AT_ONCE)

    while not await write_scope(database, scope, clock, step, erasing=True):
        pass


async def erase_tenant(database: Database, tenant: str, clock: Clock) -> int:
    """Erases a tenant, its keys first to stop all writes. Returns its number of scopes."""
    view = View(Scope(tenant, ""), subtree=True)
    await erasure.drop_keys(database, view, clock(), of_tenant=True)
    scopes = await erasure.scopes_in(database, view)
    for scope in scopes:
        await wipe(database, scope, clock)
    await erasure.drop_tenant(database, tenant)
    return len(scopes)
