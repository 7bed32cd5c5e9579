"""Restoring a backup into an empty installation, and erasing again what was erased after it.

Only entries that a scope's copy lacks are replayed. So whatever the copy holds under an erased id
is older than the erasure, and no clock is trusted to tell.
"""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from domain.core.errors import Conflict, InvalidInput
from domain.core.keys import Grant, Key
from domain.core.paging import batches
from domain.core.scopes import Reach, Scope, View
from domain.erasure.marks import Erasure, ErasureKind, place_of, tenant_mark
from domain.tasks.working_memory import Workspace
from graph.core.parameters import native
from graph.core.transactions import LockedScope
from graph.erasure import erasure, erasure_list
from graph.erasure.erasure_list import ErasableItems
from graph.events import events as log
from graph.learning import feedback
from graph.memories import store
from graph.operations import migrations
from graph.tasks import workspaces
from graph.transfer import backup
from graph.transfer.backup import Restorer
from graph.transfer.values import from_json
from services.documents import sessions
from services.erasure.erasure import ErasureTargets, erase_targets
from services.erasure.removal import erase_tenant, wipe
from services.events import events
from services.operations.installation import Installation
from services.resources import Caller
from services.tasks import checkpoints, working_memory
from services.transfer import imports_undo
from services.transfer.backup_files import CheckedFile, FileKind, check

_NODES_AT_ONCE, _EDGES_AT_ONCE, _ERASURES_AT_ONCE = 500, 2_000, 500


@dataclass(frozen=True)
class _ErasureList:
    scope: Scope
    marks: set[str]

    def __call__(self, target: ErasureKind, identity: object) -> bool:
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
    await erasure_list.mark_applied(database)


async def _replay_in(installation: Installation, scope: Scope, erasures: Sequence[Erasure]) -> None:
    database, clock = installation.database, installation.clock
    listed = _ErasureList(scope, {mark for each in erasures for mark in each.marks})
    if place_of(scope) in listed.marks:
        await wipe(database, scope, clock)
        return
    operator = Key("operator", scope.tenant, None, Grant(), clock())
    caller = Caller(await installation.resources(), operator)
    held = await erasure_list.erasable(database, scope)
    if undone := [id for id in held.imports if listed(ErasureKind.IMPORT, id)]:
        for id in undone:
            await imports_undo.undo(caller, id, None)
        held = await erasure_list.erasable(database, scope)
    await _erase_working_memory(caller, held, listed)
    await erase_targets(caller.resources, scope, await _doomed(caller, held, listed))
    for numbers in batches([number for number in held.events if listed(ErasureKind.EVENT, number)]):
        await caller.write(scope, partial(log.erase, numbers=numbers))
    if before := max((each.events_before for each in erasures if each.events_before), default=None):
        await events.clear_events(caller, scope.path, Reach.SCOPE, before)


async def _doomed(caller: Caller, held: ErasableItems, listed: _ErasureList) -> ErasureTargets:
    targets = ErasureTargets()
    for id, current, earlier in held.memories:
        # If its text is an erased revision, the text that replaced it isn't in the backup.
        if listed(ErasureKind.MEMORY, id) or listed(ErasureKind.REVISION, (id, current)):
            targets.memories[id] = len(earlier)
        else:
            targets.revisions += [(id, n) for n in earlier if listed(ErasureKind.REVISION, (id, n))]
    assertions = await erasure.assertions(caller.database, listed.scope)
    targets.assertions = [
        each.uid for each in assertions if listed(ErasureKind.ASSERTION, each.uid)
    ]
    questions = await feedback.questions(caller.database, listed.scope)
    targets.questions = [id for id in questions if listed(ErasureKind.QUESTION, id)]
    return targets


async def _erase_working_memory(caller: Caller, held: ErasableItems, listed: _ErasureList) -> None:
    scope = listed.scope

    async def erase_items(ids: Sequence[str], locked: LockedScope) -> None:
        marks = await workspaces.marks(locked, ids)
        await workspaces.erase_items(locked, [id for id in marks if listed.marks & {*marks[id]}])

    for ids in batches(list(await workspaces.items(caller.database, scope))):
        await caller.write(scope, partial(erase_items, ids))
    deleted = [each for each in held.checkpoints if listed(ErasureKind.CHECKPOINT, each[0])]
    for session in (None, *held.sessions):
        workspace = Workspace(scope, session)
        for id, holder in deleted:
            if holder == workspaces.workspace_uid(workspace):
                await checkpoints.delete(caller, scope.path, session, id)
        if listed(ErasureKind.WORKSPACE, session):
            await working_memory.clear(caller, scope.path, session)
        if listed(ErasureKind.SESSION, session):
            await caller.write(scope, partial(sessions.release, workspace))


def check_files(file: Path, erasures: Path | None) -> tuple[CheckedFile, CheckedFile | None]:
    """Checks a backup and a list of erasures, before anything is changed."""
    copy = check(file, FileKind.BACKUP)
    if erasures is None:
        return copy, None
    later = check(erasures, FileKind.ERASURES)
    if later.store.get("id") != copy.store.get("id"):
        raise InvalidInput(f"{erasures} lists the erasures of another installation than {file}")
    if later.started_at < copy.started_at:
        raise InvalidInput(
            f"{erasures} is older than {file}, so it lists no later erasure. "
            "Write it anew with `synaptome erasures`, or leave it out"
        )
    if (after := _complete_after(later)) and after >= copy.started_at:
        raise InvalidInput(
            f"{erasures} only goes back to {after:%Y-%m-%d}, and {file} is from "
            f"{copy.started_at:%Y-%m-%d}. Use a newer backup"
        )
    return copy, later


async def restore(
    installation: Installation, copy: CheckedFile, later: CheckedFile | None
) -> Counter[str]:
    """Returns the number of nodes by label, before the replay."""
    database = installation.database
    if not (await backup.is_empty(database) or await backup.is_half_restored(database)):
        raise Conflict(
            "This installation isn't empty, and nothing was changed. Restore into a new data "
            "folder or an empty database, before any server has started there"
        )
    restoring = Restorer(database, secrets.token_hex(8))
    await restoring.begin(copy.store)
    counts = await _load(restoring, copy)
    await migrations.migrate(database, restoring=True)
    if embedder := (await store.read_state(database)).embedder:
        await store.adopt_embedder(database, embedder)
    # The backup has seen all that it no longer lists.
    seen_until = _complete_after(copy)
    for file in filter(None, (copy, later)):
        for batch in file.erasures(_ERASURES_AT_ONCE):
            await erasure_list.adopt(
                database, [e for e in batch if not seen_until or e.at > seen_until]
            )
    await replay(installation)
    await restoring.end()
    return counts


async def _load(restoring: Restorer, copy: CheckedFile) -> Counter[str]:
    counts = Counter[str]()
    # A database with no name is a temporary file.
    with closing(sqlite3.connect("")) as ids:
        ids.execute("CREATE TABLE ids (name TEXT PRIMARY KEY, id TEXT) WITHOUT ROWID")
        for nodes in copy.batches("node", _NODES_AT_ONCE):
            ids.executemany("REPLACE INTO ids VALUES (?, ?)", await restoring.add_nodes(nodes))
            counts.update(label for _, labels, _ in nodes for label in labels)
        bereft: set[str] = set()
        for edges in copy.batches("edge", _EDGES_AT_ONCE):
            bereft |= await _load_edges(restoring, ids, edges)
    await restoring.drop_bare_feedback(bereft)
    return counts


async def _load_edges(
    restoring: Restorer, ids: sqlite3.Connection, edges: Sequence[Sequence[Any]]
) -> set[str]:
    """Returns the sources of those whose target, in another scope, was erased during the backup."""

    def id_of(name: str) -> Any:
        found = ids.execute("SELECT id FROM ids WHERE name = ?", (name,)).fetchone()
        return found and found[0]

    rows = [(id_of(source), type, id_of(target), stored) for source, type, target, stored in edges]
    await restoring.add_edges([row for row in rows if row[2]])
    return {source for source, _, target, _ in rows if not target}


def _complete_after(file: CheckedFile) -> datetime | None:
    return native(from_json(file.store)[0].get("erasuresAfter"))
