"""The task that a working memory is about."""

import uuid
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from domain.checks import check_text
from domain.errors import InvalidInput
from domain.working_memory import ABSENT, Task, check_expected, check_version
from graph import slots
from graph.database import Transaction
from graph.workspaces import mark_changed
from services import workspaces
from services.resources import Caller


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
    """`given` maps fields of `Task` to their new values. Another goal starts another task."""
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
