"""Slots: JSON values by key, which expire."""

from functools import partial
from operator import attrgetter

from domain.core.checks import check_metadata, check_name, check_unicode
from domain.core.paging import BATCH, Page, PageRequest
from domain.events.events import NewEvent
from domain.tasks.working_memory import ABSENT, Slot, check_expected, check_version
from graph.core.database import Transaction
from graph.core.transactions import LockedScope
from graph.tasks import slots
from graph.tasks.workspaces import under_lock
from services.operations.sweep import Sweep
from services.resources import Caller, Resources
from services.tasks import workspaces


async def get(caller: Caller, path: str | None, session: str | None, key: str) -> Slot | None:
    workspace = workspaces.readable(caller, path, session)
    check_name(key, "key", caller.limits)
    return await slots.read(caller.database, workspace, key, caller.now)


async def put(
    caller: Caller,
    path: str | None,
    session: str | None,
    key: str,
    value: object,
    *,
    ttl_seconds: int | None = None,
    expires: bool = True,
    if_version: int | None = None,
) -> Slot:
    """Sets a slot, in one round trip unless it is the first write since the workspace opened."""
    workspace, now = workspaces.writable(caller, path, session), caller.now
    check_name(key, "key", caller.limits)
    check_metadata(value, "value", caller.limits, "slot_bytes")
    check_expected(if_version)
    expires_at = caller.tuning.slots.expiry(ttl_seconds, expires, now)
    slot = Slot(
        key=key, value=caller.redactor.data(value, key), updated_at=now, expires_at=expires_at
    )
    write = partial(slots.write, workspace=workspace, slot=slot, if_version=if_version)
    stored = await write(caller.database)
    while stored is None:
        stored = await workspaces.open_and_write(caller, workspace, write)
    return stored


async def delete(
    caller: Caller, path: str | None, session: str | None, key: str, if_version: int | None
) -> bool:
    workspace = workspaces.writable(caller, path, session)
    check_name(key, "key", caller.limits)
    check_expected(if_version)

    async def drop(transaction: Transaction) -> bool:
        slot = await slots.read(transaction, workspace, key, caller.now)
        check_version("slot", slot.version if slot else ABSENT, if_version)
        if slot:
            await slots.drop(transaction, workspace, slot, caller.now)
        return slot is not None

    return await under_lock(caller.database, workspace, drop)


async def list_slots(
    caller: Caller, path: str | None, session: str | None, prefix: str, window: PageRequest
) -> Page[Slot]:
    workspace, now = workspaces.readable(caller, path, session), caller.now
    caller.limits.check("name_characters", len(prefix), "The length of prefix")
    check_unicode(prefix, "prefix")
    found = await under_lock(
        caller.database,
        workspace,
        lambda held: slots.in_order(held, workspace, prefix, window.after or "", window.fetch, now),
    )
    total = partial(slots.count, caller.database, workspace, prefix, now)
    return window.page(found, attrgetter("key"), total)


async def expire(sweep: Sweep) -> None:
    async def drop(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
        return await slots.drop_expired(locked, skip, BATCH), []

    await sweep.drain(drop)


async def expire_everywhere(resources: Resources) -> None:
    now = resources.clock()
    while scopes := await slots.scopes_with_expired(resources.database, BATCH, now):
        for scope in scopes:
            await expire(Sweep(resources, scope, now, dry=False))
