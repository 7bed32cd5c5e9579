"""Working memory as a whole: its upkeep, clearing it, and erasing from it."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from domain.core.paging import BATCH, batches
from domain.core.scopes import Scope
from domain.erasure.marks import ErasureKind, erasure_of
from domain.knowledge.vocabulary import compile_pattern
from domain.tasks.working_memory import Workspace
from graph.core.database import Runner, Transaction
from graph.core.transactions import LockedScope
from graph.erasure import erasure_list
from graph.tasks import checkpoints, workspaces
from services.operations.sweep import Sweep
from services.resources import Caller, Resources
from services.tasks import slots, task_episodes
from services.tasks.workspaces import writable


async def review(sweep: Sweep) -> None:
    await slots.expire(sweep)
    await task_episodes.form_due(sweep)


async def next_due(locked: LockedScope, resources: Resources) -> datetime | None:
    """Slots' expiry has a job of its own."""
    return locked.now if await workspaces.due(locked.transaction, locked.scope, 0, 1) else None


async def clear(caller: Caller, path: str | None, session: str | None) -> int:
    workspace = writable(caller, path, session)

    async def work(transaction: Transaction) -> int:
        erasure = erasure_of(ErasureKind.WORKSPACE, workspace.scope, [session], caller.now)
        await erasure_list.note(transaction, erasure)
        return await empty(workspace, transaction)

    return await workspaces.under_lock(caller.database, workspace, work)


async def empty(workspace: Workspace, transaction: Transaction) -> int:
    """Deletes a locked workspace's tasks, slots and entries, and returns how many there were."""
    dropped = await workspaces.empty(transaction, workspace, workspaces.workspace_uid(workspace))
    while found := await checkpoints.latest(transaction, workspace, limit=BATCH):
        for checkpoint in found:
            dropped += await checkpoints.drop(transaction, workspace, checkpoint)
    return dropped


async def erase_matching(caller: Caller, scope: Scope, pattern: str, dry_run: bool) -> int:
    """Goes round again after a find, since a checkpoint may have copied it meanwhile."""
    erased = await _erase_matching_once(caller, scope, pattern, dry_run)
    if erased and not dry_run:
        erased += await _erase_matching_once(caller, scope, pattern, dry_run)
    return erased


async def _erase_matching_once(caller: Caller, scope: Scope, pattern: str, dry_run: bool) -> int:
    search = compile_pattern(pattern).search

    async def matching(runner: Runner, ids: Sequence[str]) -> list[str]:
        texts = await workspaces.texts(runner, scope, ids)
        return await asyncio.to_thread(lambda: [id for id in texts if any(map(search, texts[id]))])

    async def erase(found: dict[str, str | None], locked: LockedScope) -> int:
        await workspaces.lock(locked.transaction, set(filter(None, found.values())))
        targets = await matching(locked.transaction, list(found))
        await workspaces.erase_items(locked, targets)
        return len(targets)

    items = await workspaces.items(caller.database, scope)
    ids, erased = list(items), 0
    for some in batches(ids):
        if matched := await matching(caller.database, some):
            work = partial(erase, {id: items[id] for id in matched})
            erased += len(matched) if dry_run else await caller.write(scope, work)
    return erased
