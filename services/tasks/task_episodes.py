"""Turns the task and scratchpad of a closed session into an episode."""

from collections.abc import Sequence
from datetime import datetime

from domain.core.digests import digest
from domain.core.limits import Limits
from domain.core.paging import BATCH
from domain.events.events import EventType, NewEvent
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import Content
from domain.tasks.task_episodes import episode_of
from domain.tasks.working_memory import ScratchpadEntryKind, Workspace
from graph.core.database import Transaction
from graph.core.transactions import LockedScope
from graph.documents import sessions
from graph.tasks import scratchpads, slots, workspaces
from services.memories import generated
from services.memories.generated import GeneratedMemory
from services.operations.sweep import Sweep

_SOURCES = 200
_ENDED = "/ended/"


async def form_due(sweep: Sweep) -> None:
    still_due = 0
    while due := await workspaces.due(sweep.resources.database, sweep.scope, still_due, BATCH):
        for workspace in due:
            settled = await form(sweep, workspace)
            still_due += sweep.dry or not settled


async def form(sweep: Sweep, workspace: Workspace) -> bool:
    """Forms a task's episode. False if the workspace changed while the models ran."""
    resources, settled = sweep.resources, False

    async def draft(transaction: Transaction) -> GeneratedMemory | None:
        return await _draft(transaction, workspace, resources.limits, sweep.now)

    drafted = await workspaces.under_lock(resources.database, workspace, draft)
    prepared = await generated.prepare(resources, [drafted]) if drafted else []

    async def store(locked: LockedScope) -> Sequence[NewEvent]:
        nonlocal settled
        await workspaces.lock(locked.transaction, [workspaces.workspace_uid(workspace)])
        current = await draft(locked.transaction)
        settled = current is None or (drafted is not None and current.content == drafted.content)
        if not settled:
            return []
        await workspaces.mark_unchanged(locked, workspace)
        if current is None:
            return []
        stored, new_events = await generated.store(locked, resources, [(current, prepared[0][1])])
        unfinished, ended, _ = current.name.partition(_ENDED)
        if ended:
            await generated.withdraw(locked, resources, unfinished)
        return [*new_events, *((EventType.EPISODE_FORMED, each.id) for each in stored.values())]

    await sweep.commit(store)
    return settled


async def _draft(
    transaction: Transaction, workspace: Workspace, limits: Limits, now: datetime
) -> GeneratedMemory | None:
    written_at = await workspaces.last_written_if_due(transaction, workspace)
    task = await slots.read_task(transaction, workspace, now) if written_at else None
    if not (written_at and task and workspace.session):
        return None
    entries = await scratchpads.in_order(
        transaction,
        workspace,
        [ScratchpadEntryKind.ACTION, ScratchpadEntryKind.LESSON],
        newest_first=True,
        low=task.after_entry,
        limit=limits.episode_actions + limits.list_items,
    )
    episode = episode_of(task, entries[::-1], limits)
    content = Content(
        text=episode.text,
        kind=MemoryKind.EPISODE,
        at=task.ended_at or written_at,
        session=workspace.session,
        details=episode,
        author=Author.RULES,
    )
    sources = await sessions.messages(
        transaction,
        workspace.scope,
        workspace.session,
        MemoryFilter(),
        newest_first=True,
        limit=_SOURCES,
        now=now,
    )
    # Each ending is an attempt of its own, so a retry doesn't replace the failure before it.
    ending = f"{_ENDED}{digest(episode.outcome.value, str(task.ended_at))}" if task.outcome else ""
    # It holds none of the messages' words, so it goes only with the last of them.
    return GeneratedMemory(
        name=f"task/{task.id}{ending}", content=content, sources=sources, quotes=False
    )
