"""Erasing again, in a restored backup, what was erased after it was taken.

Only entries that a scope's copy lacks are replayed. So whatever the copy holds under an erased id
is older than the erasure, and no clock is trusted to tell.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from domain.batching import batches
from domain.erasure_list import Erasure, Target, place_of, tenant_mark
from domain.keys import Grant, Key
from domain.scopes import Reach, Scope, View
from domain.working_memory import Workspace
from graph import backup, erasure, erasure_list, feedback, workspaces
from graph import events as log
from graph.erasure_list import Erasable
from graph.scopes import LockedScope
from services import checkpoints, events, imports_undo, sessions, working_memory
from services.erasure import Doomed, erase_doomed
from services.installation import Installation
from services.resources import Caller
from services.wipes import erase_tenant, wipe


@dataclass(frozen=True)
class _Listed:
    scope: Scope
    marks: set[str]

    def __call__(self, target: Target, identity: object) -> bool:
        return target.mark(self.scope, identity) in self.marks


async def replay(installation: Installation) -> None:
    database = installation.database
    unplaced = await erasure_list.outstanding(database, None)
    marked = {mark: each.at for each in unplaced for mark in each.marks}
    await erasure_list.end_keys(database, marked)
    places = await erasure_list.outstanding_places(database)
    for tenant in await backup.tenant_ids(database):
        if tenant_mark(tenant) in marked:
            await erase_tenant(database, tenant, installation.clock)
            continue
        scopes = await erasure.scopes_in(database, View(Scope(tenant, ""), subtree=True))
        for scope in sorted(scopes, key=lambda each: each.key):
            if (place := place_of(scope)) in places:
                await _replay_in(
                    installation, scope, await erasure_list.outstanding(database, place)
                )
    await erasure_list.settle(database)


async def _replay_in(installation: Installation, scope: Scope, erasures: Sequence[Erasure]) -> None:
    database, clock = installation.database, installation.clock
    listed = _Listed(scope, {mark for each in erasures for mark in each.marks})
    if place_of(scope) in listed.marks:
        await wipe(database, scope, clock)
        return
    operator = Key("operator", scope.tenant, None, Grant(), clock())
    caller = Caller(await installation.resources(), operator)
    held = await erasure_list.erasable(database, scope)
    if undone := [id for id in held.imports if listed(Target.IMPORT, id)]:
        for id in undone:
            await imports_undo.undo(caller, id, None)
        held = await erasure_list.erasable(database, scope)
    await _erase_working_memory(caller, held, listed)
    await erase_doomed(caller.resources, scope, await _doomed(caller, held, listed))
    for numbers in batches([number for number in held.events if listed(Target.EVENT, number)]):
        await caller.write(scope, partial(log.erase, numbers=numbers))
    if before := max((each.events_before for each in erasures if each.events_before), default=None):
        await events.clear_events(caller, scope.path, Reach.SCOPE, before)


async def _doomed(caller: Caller, held: Erasable, listed: _Listed) -> Doomed:
    doomed = Doomed()
    for id, current, earlier in held.memories:
        # If its text is an erased revision, the text that replaced it isn't in the backup.
        if listed(Target.MEMORY, id) or listed(Target.REVISION, (id, current)):
            doomed.memories[id] = len(earlier)
        else:
            doomed.revisions += [(id, n) for n in earlier if listed(Target.REVISION, (id, n))]
    assertions = await erasure.assertions(caller.database, listed.scope)
    doomed.assertions = [each.uid for each in assertions if listed(Target.ASSERTION, each.uid)]
    questions = await feedback.questions(caller.database, listed.scope)
    doomed.questions = [id for id in questions if listed(Target.QUESTION, id)]
    return doomed


async def _erase_working_memory(caller: Caller, held: Erasable, listed: _Listed) -> None:
    scope = listed.scope

    async def erase_items(ids: Sequence[str], locked: LockedScope) -> None:
        marks = await workspaces.marks(locked, ids)
        await workspaces.erase_items(locked, [id for id in marks if listed.marks & {*marks[id]}])

    for ids in batches(list(await workspaces.items(caller.database, scope))):
        await caller.write(scope, partial(erase_items, ids))
    deleted = [each for each in held.checkpoints if listed(Target.CHECKPOINT, each[0])]
    for session in (None, *held.sessions):
        workspace = Workspace(scope, session)
        for id, holder in deleted:
            if holder == workspaces.workspace_uid(workspace):
                await checkpoints.delete(caller, scope.path, session, id)
        if listed(Target.WORKSPACE, session):
            await working_memory.clear(caller, scope.path, session)
        if listed(Target.SESSION, session):
            await caller.write(scope, partial(sessions.release, workspace))
