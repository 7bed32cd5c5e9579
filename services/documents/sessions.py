"""Sessions and their messages: adding, listing, closing, archiving and erasing them."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from operator import attrgetter

from domain.core.errors import NotFound
from domain.core.paging import BATCH, Page, PageRequest
from domain.core.scopes import Reach
from domain.documents.sessions import CloseReason, Session, SessionState, SessionTerms
from domain.erasure.erasure import ErasureCounts, Selection
from domain.erasure.marks import ErasureKind
from domain.memories.filters import MemoryFilter
from domain.memories.memories import Draft, Memory
from domain.memories.messages import Message, Role
from domain.tasks.working_memory import Workspace
from graph.core.transactions import LockedScope
from graph.documents import sessions
from graph.erasure import erasure_list
from graph.events import events
from graph.tasks import workspaces
from services.documents import summaries
from services.erasure import erasure
from services.memories import remember
from services.operations.sweep import Sweep
from services.resources import Caller, Resources
from services.tasks import task_episodes, working_memory
from services.tasks.workspaces import readable, writable


async def get(caller: Caller, path: str | None, name: str) -> Session | None:
    scope = readable(caller, path, name).scope
    return await sessions.read(caller.database, scope, name, caller.now)


async def list_sessions(
    caller: Caller,
    path: str | None,
    reach: Reach,
    states: Collection[SessionState] | None,
    window: PageRequest,
) -> Page[Session]:
    view, database = caller.reading(path, reach), caller.database
    states = (SessionState.OPEN, SessionState.CLOSED) if states is None else states
    found = await sessions.newest(database, view, states, window.after, window.fetch, caller.now)
    total = partial(sessions.count, database, view, states)
    return window.page(found, attrgetter("position"), total)


async def open_session(
    caller: Caller, path: str | None, name: str | None, terms: SessionTerms
) -> Session:
    """Opens a session, or changes the terms of one that is open."""
    scope = writable(caller, path, name).scope
    terms.check(caller.limits)
    title, metadata = terms.title, caller.redactor.data(terms.metadata)
    terms = replace(terms, title=title and caller.redactor.text(title), metadata=metadata)
    chosen = name or str(uuid.uuid4())

    async def work(locked: LockedScope) -> Session:
        step = sessions.opening(locked, caller.tuning.sessions, {chosen: 0}, terms)
        opened = await locked.run_one(step)
        session = await _existing(locked, chosen)
        await events.append(locked, opened.events)
        return session

    return await caller.write(scope, work)


async def close(caller: Caller, path: str | None, name: str, archive: bool = False) -> Session:
    """Closes a session. If it is cut short, the light cycle writes the summary and episode."""
    workspace = writable(caller, path, name)

    async def work(locked: LockedScope) -> Session:
        uid = workspaces.workspace_uid(workspace)
        new_events = await sessions.close(locked, [uid], CloseReason.REQUESTED)
        new_events += await sessions.archive(locked, name) if archive else []
        session = await _existing(locked, name)
        await events.append(locked, new_events)
        return session

    session = await caller.write(workspace.scope, work)
    if await workspaces.last_written_if_due(caller.database, workspace):
        sweep = Sweep(caller.resources, workspace.scope, caller.now, dry=False)
        await task_episodes.form(sweep, workspace)
    await summaries.summarise_closed(caller.resources, workspace.scope, name)
    return session


async def erase(caller: Caller, path: str | None, name: str) -> ErasureCounts:
    """Erases a session, its working memory first, so that no episode is formed meanwhile."""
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
    await erasure_list.note_in(locked, ErasureKind.SESSION, [workspace.session])
    return dropped


async def review(sweep: Sweep) -> None:
    await sweep.drain(partial(sessions.close_idle, limit=BATCH))


async def next_due(locked: LockedScope, resources: Resources) -> datetime | None:
    return await sessions.next_idle(locked)


async def _existing(locked: LockedScope, name: str) -> Session:
    if session := await sessions.read(locked.transaction, locked.scope, name, locked.now):
        return session
    raise NotFound(f"This scope has no session called {name!r}")


async def add(
    caller: Caller, path: str | None, drafts: Sequence[Draft], wait: bool
) -> list[Memory]:
    """Stores messages. One without a text gets it from its parts."""

    def with_text(index: int, draft: Draft) -> Draft:
        message = draft.content.details
        if draft.content.text.strip() or not isinstance(message, Message):
            return draft
        message.check(f"messages[{index}]", caller.limits)
        return replace(draft, content=replace(draft.content, text=message.text))

    caller.writing(path)
    caller.limits.check("batch_items", len(drafts), "The number of messages")
    drafts = [with_text(*each) for each in enumerate(drafts)]
    return await remember.remember(caller, path, drafts, wait, where="messages[{}]")


async def list_messages(
    caller: Caller,
    path: str | None,
    session: str,
    roles: Sequence[Role] | None,
    newest_first: bool,
    window: PageRequest,
) -> Page[Memory]:
    scope, filter = readable(caller, path, session).scope, MemoryFilter(roles=roles)
    found = await sessions.messages(
        caller.database,
        scope,
        session,
        filter,
        newest_first=newest_first,
        after=window.after,
        limit=window.fetch,
        now=caller.now,
    )
    total = partial(sessions.count_messages, caller.database, scope, session, filter, caller.now)
    return window.page(found, attrgetter("position"), total)
