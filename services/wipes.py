"""Erasing whole scopes and tenants."""

from domain.clock import Clock
from domain.scopes import Scope, View
from graph import erasure
from graph.database import Database
from graph.scopes import LockedScope, write_scope

_WIPED_AT_ONCE = 1_000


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
    """Its keys go first, so that nothing is written meanwhile. Returns its number of scopes."""
    view = View(Scope(tenant, ""), subtree=True)
    await erasure.drop_keys(database, view, clock(), of_tenant=True)
    scopes = await erasure.scopes_in(database, view)
    for scope in scopes:
        await wipe(database, scope, clock)
    await erasure.drop_tenant(database, tenant)
    return len(scopes)
