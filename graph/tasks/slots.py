"""Slots, and the task, which is kept in one."""

import json
from dataclasses import replace
from datetime import datetime

from pydantic import TypeAdapter

from domain.core.scopes import Scope
from domain.core.torn_reads import mapping_rows
from domain.erasure.marks import ErasureKind, erasure_of
from domain.tasks.working_memory import Slot, Task, Workspace, check_version
from graph.core.database import Database, Row, Runner, Transaction
from graph.core.parameters import LAST
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.erasure.erasure_list import entries
from graph.tasks import workspaces
from graph.tasks.workspaces import parameters_of

_TASK = TypeAdapter(Task)
_TASK_KEY = ""
"""No caller's key is blank."""


async def read(runner: Runner, workspace: Workspace, key: str, now: datetime) -> Slot | None:
    rows = await runner.run("read_slot", at={**parameters_of(workspace), "key": key})
    # One that is deleted while it is being read comes back without properties.
    if not rows or not all(map(rows[0]["slot"].get, ("versioned", "updatedAt"))):
        return None
    slot = _slot({**rows[0]["slot"], "key": key})
    return None if slot.expires_at and slot.expires_at <= now else slot


async def write(
    runner: Runner, workspace: Workspace, slot: Slot, if_version: int | None
) -> Slot | None:
    """Writes a slot if the workspace is open, and otherwise returns None."""
    at = {
        **parameters_of(workspace),
        "key": slot.key,
        "caption": slot.key or "task",
        "value": json.dumps(slot.value, ensure_ascii=False),
        "expiresAt": slot.expires_at,
        "ifVersion": if_version,
        "now": slot.updated_at,
    }
    run = runner.run_once if isinstance(runner, Database) else runner.run
    if not (rows := await run("write_slot", at=at)):
        return None
    check_version("slot" if slot.key else "task", rows[0]["found"], if_version)
    return replace(slot, version=rows[0]["version"])


async def drop(transaction: Transaction, workspace: Workspace, slot: Slot, now: datetime) -> None:
    identity = (workspaces.workspace_uid(workspace), slot.key)
    erasures = entries(erasure_of(ErasureKind.SLOT, workspace.scope, [identity], now))
    await transaction.run("drop_slot", **parameters_of(workspace), key=slot.key, erasures=erasures)


async def in_order(
    runner: Runner, workspace: Workspace, prefix: str, after: str, limit: int, now: datetime
) -> list[Slot]:
    bounds: Row = {"prefix": prefix, "beyond": prefix + LAST, "after": after, "limit": limit}
    rows = await runner.run("list_slots", **parameters_of(workspace), **bounds, now=now)
    return [_slot(row["slot"]) for row in rows]


async def count(runner: Runner, workspace: Workspace, prefix: str, now: datetime) -> int:
    (row,) = await runner.run("count_slots", **parameters_of(workspace), prefix=prefix, now=now)
    return int(row["count"])


async def read_task(runner: Runner, workspace: Workspace, now: datetime) -> Task | None:
    slot = await read(runner, workspace, _TASK_KEY, now)
    return replace(_TASK.validate_python(slot.value), version=slot.version) if slot else None


async def write_task(
    transaction: Transaction, workspace: Workspace, task: Task, now: datetime
) -> Task:
    """Writes the task of a workspace that is open."""
    value = _TASK.dump_python(task, mode="json", exclude={"version"})
    slot = Slot(key=_TASK_KEY, value=value, updated_at=now)
    return replace(task, version=(await write(transaction, workspace, slot, None) or slot).version)


async def scopes_with_expired(database: Database, limit: int, now: datetime) -> list[Scope]:
    rows = await database.run("scopes_with_expired_slots", limit=limit, now=now)
    return [Scope.from_key(row["scope"]) for row in rows]


async def drop_expired(locked: LockedScope, skip: int, limit: int) -> int:
    """Returns how many it looked at. One that was set again meanwhile stays."""
    (row,) = await locked.run("expired_slots", now=locked.now, skip=skip, limit=limit)
    if row["ids"]:
        await workspaces.lock(locked.transaction, row["workspaces"])
        await locked.run("drop_expired_slots", ids=row["ids"], now=locked.now)
    return len(row["ids"])


@mapping_rows()
def _slot(row: Row) -> Slot:
    version, value = row["versioned"]
    return from_row(Slot, row, value=json.loads(value), version=int(version))
