"""Whose working memory a caller means, and the way in for a write."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from domain.core.checks import check_name
from domain.core.scopes import Reach
from domain.documents.sessions import SessionTerms
from domain.tasks.working_memory import Workspace
from graph.core.database import Transaction
from graph.core.transactions import LockedScope
from graph.documents import sessions
from graph.events import events
from graph.tasks import workspaces
from services.resources import Caller

T = TypeVar("T")
WorkspaceWork = Callable[[Transaction], Awaitable[T]]


class _NotOpen(Exception):
    """Rolls the attempt back."""


def readable(caller: Caller, path: str | None, session: str | None) -> Workspace:
    scope = caller.reading(path, Reach.SCOPE).scope
    check_name(session, "session", caller.limits)
    return Workspace(scope, session)


def writable(caller: Caller, path: str | None, session: str | None) -> Workspace:
    scope = caller.writing(path)
    check_name(session, "session", caller.limits)
    return Workspace(scope, session)


async def write(caller: Caller, workspace: Workspace, work: WorkspaceWork[T]) -> T:
    """Runs `work` in one transaction. It locks the scope only if the workspace isn't open."""

    async def entering(transaction: Transaction) -> T:
        if not await workspaces.enter(transaction, workspace, caller.now):
            raise _NotOpen
        return await work(transaction)

    with suppress(_NotOpen):
        return await caller.database.write(entering)
    return await open_and_write(caller, workspace, work)


async def open_and_write(caller: Caller, workspace: Workspace, work: WorkspaceWork[T]) -> T:
    async def opening(locked: LockedScope) -> T:
        named = {workspace.session: 0} if workspace.session else {}
        opened = await locked.run_one(
            sessions.opening(locked, caller.tuning.sessions, named, SessionTerms())
        )
        await workspaces.open_workspace(locked, workspace)
        result = await work(locked.transaction)
        await events.append(locked, opened.events)
        return result

    return await caller.write(workspace.scope, opening)
