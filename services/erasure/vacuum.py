"""Purging for good, in every tenant, what has expired or was pruned."""

from dataclasses import dataclass
from functools import partial

from domain.core.paging import BATCH
from domain.core.scopes import Scope, View
from domain.erasure.retention import RetentionRules, governing
from domain.events.events import EventType, NewEvent
from graph.core.transactions import LockedScope
from graph.erasure import erasure, retention
from graph.erasure.retention import RetainedMemory
from graph.transfer import backup
from services.erasure.expiry import erase_due, expire_memories
from services.erasure.removal import erase_memories
from services.operations.sweep import Sweep
from services.resources import Resources


@dataclass
class VacuumCounts:
    """Memories, with those that were generated from them."""

    expired: int = 0
    pruned: int = 0
    spared: int = 0
    """Archived, but not yet to be deleted under any policy."""


async def vacuum(resources: Resources, *, archived: bool, dry_run: bool) -> VacuumCounts:
    """Erases what is overdue. With `archived`, also all of the archive that isn't pinned."""
    database, purged = resources.database, VacuumCounts()
    for tenant in await backup.tenant_ids(database):
        wiped = await erasure.unfinished_wipes(database)
        for scope in await erasure.scopes_in(database, View(Scope(tenant, ""), subtree=True)):
            if scope not in wiped:
                sweep = Sweep(resources, scope, resources.clock(), dry_run)
                await _vacuum_scope(sweep, archived, purged)
    if not dry_run:
        await erase_due(resources)
    return purged


async def _vacuum_scope(sweep: Sweep, archived: bool, purged: VacuumCounts) -> None:
    resources, erased = sweep.resources, sweep.new_events[EventType.ERASED]
    in_force = governing(await retention.policies_over(resources.database, sweep.scope))
    batch: list[RetainedMemory] = []

    def is_due(each: RetainedMemory) -> bool:
        rules = in_force[each.kind].rules if each.kind in in_force else RetentionRules()
        due = rules.acts_at(each.vitals, each.said_at, resources.tuning.memories)
        return not each.vitals.pinned and (archived or (due is not None and due <= sweep.now))

    async def purge(after: str, locked: LockedScope) -> list[NewEvent]:
        batch[:] = await retention.after(locked, after, BATCH)
        ids = [each.id for each in batch if each.vitals.archived_at and is_due(each)]
        return await erase_memories(resources, ids, locked, asked=True) if ids else []

    await sweep.drain(partial(expire_memories, resources))
    expired, after = len(erased), ""
    while True:
        await sweep.commit(partial(purge, after))
        purged.spared += sum(bool(m.vitals.archived_at) and m.id not in erased for m in batch)
        if len(batch) < BATCH:
            break
        after = batch[-1].position
    purged.expired += expired
    purged.pruned += len(erased) - expired
