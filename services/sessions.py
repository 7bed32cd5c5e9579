"""Sessions: opening, listing, closing, archiving and erasing them."""

import uuid
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from functools import partial
from operator import attrgetter

from domain.batching import BATCH
from domain.erasure import Erased, Selection
from domain.erasure_list import Target
from domain.errors import NotFound
from domain.filters import MemoryFilter
from domain.paging import Page, Window
from domain.scopes import Reach
from domain.sessions import CloseReason, Session, SessionState, SessionTerms
from domain.working_memory import Workspace
from graph import erasure_list, events, sessions, workspaces
from graph.scopes import LockedScope
from services import erasure, summaries, task_episodes, working_memory
from services.resources import Caller, Resources
from services.sweep import Sweep
from services.workspaces import readable, writable


async def get(caller: Caller, path: str | None, name: str) -> Session | None:
    scope = readable(caller, path, name).scope
    return await sessions.read(caller.database, scope, name, caller.now)


async def list_sessions(
    caller: Caller,
    path: str | None,
    reach: Reach,
    states: Collection[SessionState] | None,
    window: Window,
) -> Page[Session]:
    view, database = caller.reading(path, reach), caller.database
    states = (SessionState.OPEN, SessionState.CLOSED) if states is None else states
    found = await sessions.newest(database, view, states, window.after, window.fetch, caller.now)
    total = partial(sessions.count, database, view, states)
    return window.page(found, attrgetter("position"), total)


async def open_session(
    caller: Caller, path: str | None, name: str | None, terms: SessionTerms
) -> Session:
    """Also changes the terms of one that is open."""
    scope = writable(caller, path, name).scope
    terms.check(caller.limits)
    title, metadata = terms.title, caller.redactor.data(terms.metadata)
    terms = replace(terms, title=title and caller.redactor.text(title), metadata=metadata)
    chosen = name or str(uuid.uuid4())

    async def work(locked: LockedScope) -> Session:
        step = sessions.opening(locked, caller.tuning.sessions, {chosen: 0}, terms)
        opened = await locked.alone(step)
        session = await _existing(locked, chosen)
        await events.append(locked, opened.events)
        return session

    return await caller.write(scope, work)


async def close(caller: Caller, path: str | None, name: str, archive: bool = False) -> Session:
    """If it is cut short after the commit, the light cycle writes the summary and the episode."""
    workspace = writable(caller, path, name)

    async def work(locked: LockedScope) -> Session:
        uid = workspaces.workspace_uid(workspace)
        happened = await sessions.close(locked, [uid], CloseReason.REQUESTED)
        happened += await sessions.archive(locked, name) if archive else []
        session = await _existing(locked, name)
        await events.append(locked, happened)
        return session

    session = await caller.write(workspace.scope, work)
    if await workspaces.last_written_if_due(caller.database, workspace):
        sweep = Sweep(caller.resources, workspace.scope, caller.now, dry=False)
        await task_episodes.form(sweep, workspace)
    await summaries.summarise_closed(caller.resources, workspace.scope, name)
    return session


async def erase(caller: Caller, path: str | None, name: str) -> Erased:
    """Working memory goes first, so that no episode is formed from it meanwhile."""
    workspace = writable(caller, path, name)
    known = await sessions.read(caller.database, workspace.scope, name, caller.now)
    dropped = await caller.write(workspace.scope, partial(release, workspace)) if known else 0
    selection = Selection(filter=MemoryFilter(sessions=[name]))
    erased = await erasure.erase(
        caller, path, Reach.SCOPE, selection, everything=False, dry_run=False
    )
    return replace(erased, working=dropped)


async def release(workspace: Workspace, locked: LockedScope) -> int:
    """Erases all of a session but its messages. Returns the number of its working items."""
    await workspaces.lock(locked.transaction, [workspaces.workspace_uid(workspace)])
    dropped = await working_memory.empty(workspace, locked.transaction)
    await workspaces.drop(locked, workspace)
    await sessions.release(locked, workspace.session or "")
    await erasure_list.note_in(locked, Target.SESSION, [workspace.session])
    return dropped


async def review(sweep: Sweep) -> None:
    await sweep.drain(partial(sessions.close_idle, limit=BATCH))


async def next_due(locked: LockedScope, resources: Resources) -> datetime | None:
    return await sessions.next_idle(locked)


async def _existing(locked: LockedScope, name: str) -> Session:
    if session := await sessions.read(locked.transaction, locked.scope, name, locked.now):
        return session
    raise NotFound(f"This scope has no session called {name!r}")
