"""Checkpoints: copies of a working memory to come back to."""

from functools import partial
from operator import attrgetter

from domain.core.checks import check_name
from domain.core.errors import NotFound
from domain.core.paging import Page, PageRequest
from domain.erasure.marks import ErasureKind, erasure_of
from domain.tasks.working_memory import Checkpoint, ScratchpadEntryKind
from graph.core.database import Transaction
from graph.erasure import erasure_list
from graph.tasks import checkpoints, scratchpads, slots
from graph.tasks.workspaces import mark_changed, under_lock
from services.resources import Caller
from services.tasks import workspaces


async def create(
    caller: Caller, path: str | None, session: str | None, name: str | None
) -> Checkpoint:
    workspace = workspaces.writable(caller, path, session)
    check_name(name, "name", caller.limits)
    name = name and caller.redactor.text(name)

    async def copy(transaction: Transaction) -> Checkpoint:
        now = caller.now
        held = await slots.count(transaction, workspace, "", now)
        entries = await scratchpads.count(transaction, workspace, list(ScratchpadEntryKind))
        caller.limits.check("checkpoint_items", held + entries, "The number of slots and entries")
        return await checkpoints.create(
            transaction, workspace, name, slots=held, entries=entries, now=now
        )

    return await workspaces.write(caller, workspace, copy)


async def restore(
    caller: Caller,
    path: str | None,
    session: str | None,
    *,
    id: str | None,
    name: str | None,
    keep_scratchpad: bool,
) -> Checkpoint:
    """The latest of those that match."""
    workspace = workspaces.writable(caller, path, session)
    check_name(id, "id", caller.limits)
    check_name(name, "name", caller.limits)
    name = name and caller.redactor.text(name)

    async def copy_back(transaction: Transaction) -> Checkpoint:
        found = await checkpoints.latest(transaction, workspace, id=id, name=name)
        if not found:
            raise NotFound("This working memory has no such checkpoint; check scope and session")
        await checkpoints.restore(transaction, workspace, found[0], keep_scratchpad)
        await mark_changed(transaction, workspace)
        return found[0]

    return await workspaces.write(caller, workspace, copy_back)


async def delete(caller: Caller, path: str | None, session: str | None, id: str) -> bool:
    workspace = workspaces.writable(caller, path, session)
    check_name(id, "id", caller.limits)

    async def drop(transaction: Transaction) -> bool:
        if found := await checkpoints.latest(transaction, workspace, id=id):
            await checkpoints.drop(transaction, workspace, found[0])
            erasure = erasure_of(ErasureKind.CHECKPOINT, workspace.scope, [id], caller.now)
            await erasure_list.note(transaction, erasure)
        return bool(found)

    return await under_lock(caller.database, workspace, drop)


async def list_checkpoints(
    caller: Caller, path: str | None, session: str | None, window: PageRequest
) -> Page[Checkpoint]:
    workspace, before = workspaces.readable(caller, path, session), window.number(scratchpads.END)
    read = partial(checkpoints.latest, workspace=workspace, before=before, limit=window.fetch)
    total = partial(checkpoints.count, caller.database, workspace)
    return window.page(
        await under_lock(caller.database, workspace, read), attrgetter("number"), total
    )
