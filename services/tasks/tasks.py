"""The task that a working memory is about, and the scratchpad of notes on it."""

import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

from domain.core.checks import check_text
from domain.core.digests import digest
from domain.core.errors import Conflict, InvalidInput
from domain.core.paging import Page, PageRequest
from domain.tasks.working_memory import (
    ABSENT,
    ScratchpadEntry,
    ScratchpadEntryKind,
    Task,
    check_expected,
    check_version,
)
from graph.core.database import Transaction
from graph.tasks import scratchpads, slots
from graph.tasks.workspaces import mark_changed, under_lock
from services.resources import Caller
from services.tasks import workspaces


async def get(caller: Caller, path: str | None, session: str | None) -> Task | None:
    workspace = workspaces.readable(caller, path, session)
    return await slots.read_task(caller.database, workspace, caller.now)


async def put(
    caller: Caller,
    path: str | None,
    session: str | None,
    given: Mapping[str, Any],
    if_version: int | None,
) -> Task:
    """Updates the task's `given` fields. Another goal starts another task."""
    workspace = workspaces.writable(caller, path, session)
    check_expected(if_version)

    async def write(transaction: Transaction) -> Task:
        now = caller.now
        old = await slots.read_task(transaction, workspace, now)
        check_version("task", old.version if old else ABSENT, if_version)
        last_entry = await mark_changed(transaction, workspace)
        goal = given.get("goal", old.goal if old else None)
        if goal is None:
            raise InvalidInput("task.goal is needed to start a task, and can't be cleared")
        check_text(goal, "task.goal", caller.limits, "query_characters")
        if old is None or caller.redactor.text(goal) != old.goal:
            first = last_entry if old else 0
            old = Task(id=str(uuid.uuid4()), goal=goal, started_at=now, after_entry=first)
        task = replace(old, **given)
        task.check(caller.limits)
        task = replace(
            task,
            goal=caller.redactor.text(goal),
            state=caller.redactor.data(task.state),
            ended_at=(old.ended_at or now) if task.outcome else None,
        )
        return await slots.write_task(transaction, workspace, task, now)

    return await workspaces.write(caller, workspace, write)


async def append(
    caller: Caller, path: str | None, session: str | None, entries: Sequence[ScratchpadEntry]
) -> list[ScratchpadEntry]:
    workspace = workspaces.writable(caller, path, session)
    caller.limits.check("batch_items", len(entries), "The number of entries")
    for index, entry in enumerate(entries):
        entry.check(f"entries[{index}]", caller.limits)
    entries = [
        replace(each, text=caller.redactor.text(each.text), data=caller.redactor.data(each.data))
        for each in entries
    ]

    async def write(transaction: Transaction) -> list[ScratchpadEntry]:
        ids = [entry.id for entry in entries if entry.id]
        known = await scratchpads.by_ids(transaction, workspace, ids)
        last = await mark_changed(transaction, workspace)
        numbered = _numbered(entries, known, last)
        new = {entry.number: entry for entry in numbered if entry.number > last}
        await scratchpads.append(transaction, workspace, list(new.values()))
        return numbered

    return await workspaces.write(caller, workspace, write) if entries else []


async def list_entries(
    caller: Caller,
    path: str | None,
    session: str | None,
    kinds: Collection[ScratchpadEntryKind] | None,
    newest_first: bool,
    window: PageRequest,
) -> Page[ScratchpadEntry]:
    workspace, end = workspaces.readable(caller, path, session), scratchpads.END
    kinds = list(ScratchpadEntryKind) if kinds is None else kinds
    low, high = (0, window.number(end)) if newest_first else (window.number(0), end)
    read = partial(
        scratchpads.in_order,
        workspace=workspace,
        kinds=kinds,
        newest_first=newest_first,
        low=low,
        high=high,
        limit=window.fetch,
    )
    total = partial(scratchpads.count, caller.database, workspace, kinds)
    return window.page(
        await under_lock(caller.database, workspace, read), attrgetter("number"), total
    )


def _numbered(
    entries: Sequence[ScratchpadEntry], known: Sequence[ScratchpadEntry], last: int
) -> list[ScratchpadEntry]:
    """Numbers new entries. A repeat of an id stands for the entry that has it."""
    by_id, numbered = {entry.id: entry for entry in known}, []
    for index, entry in enumerate(entries):
        stored = by_id.get(entry.id) if entry.id else None
        if stored is None:
            last += 1
            stored = by_id[entry.id] = replace(entry, number=last)
        elif _content_hash(stored) != _content_hash(entry):
            raise Conflict(f"entries[{index}].id is taken by an entry with other content")
        numbered.append(stored)
    return numbered


def _content_hash(entry: ScratchpadEntry) -> str:
    return digest(entry.kind.value, entry.text, entry.data)
