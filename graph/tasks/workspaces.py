"""Workspaces: their lock, when their episodes are due, and erasing what they hold."""

import json
from collections.abc import Awaitable, Callable, Collection, Sequence
from datetime import datetime
from typing import Any, TypeVar

from domain.core.checks import texts_in
from domain.core.scopes import Scope
from domain.erasure.marks import Erasure, ErasureKind, place_of
from domain.tasks.working_memory import Workspace
from graph.core.database import Database, Row, Runner, Transaction
from graph.core.parameters import DAWN, native
from graph.core.transactions import LockedScope
from graph.erasure import tombstones
from graph.erasure.erasure_list import note
from graph.memories.records import scoped_uid

T = TypeVar("T")


def workspace_uid(workspace: Workspace) -> str:
    return scoped_uid(workspace.scope, workspace.session or "")


def parameters_of(workspace: Workspace) -> dict[str, Any]:
    return {"scope": workspace.scope.key, "workspace": workspace_uid(workspace)}


async def open_workspace(locked: LockedScope, workspace: Workspace) -> None:
    await locked.run("open_workspace", workspace=workspace_uid(workspace), now=locked.now)


async def enter(transaction: Transaction, workspace: Workspace, now: datetime) -> bool:
    """Locks it for a write. False unless it exists and is open."""
    uid = workspace_uid(workspace)
    return bool(await transaction.run("enter_workspace", workspace=uid, now=now))


async def lock(transaction: Transaction, uids: Collection[str]) -> None:
    """Locks workspaces. Only the holder of the scope's lock may take more than one."""
    await transaction.run("lock_workspaces", workspaces=list(uids))


async def under_lock(
    database: Database, workspace: Workspace, work: Callable[[Transaction], Awaitable[T]]
) -> T:
    """Runs work that adds nothing: a deletion, or a read that mustn't see half of a restore."""

    async def locking(transaction: Transaction) -> T:
        await lock(transaction, [workspace_uid(workspace)])
        return await work(transaction)

    return await database.write(locking)


async def mark_changed(transaction: Transaction, workspace: Workspace) -> int:
    """Returns the number of its last entry."""
    (row,) = await transaction.run("mark_workspace", **parameters_of(workspace))
    return int(row["entries"])


async def empty(transaction: Transaction, workspace: Workspace, holder: str) -> int:
    """Deletes the slots and entries of the workspace itself, or of one of its checkpoints."""
    (row,) = await transaction.run("empty_holder", **parameters_of(workspace), holder=holder)
    return int(row["dropped"])


async def drop(locked: LockedScope, workspace: Workspace) -> None:
    await locked.run("drop_workspace", workspace=workspace_uid(workspace))


async def due(runner: Runner, scope: Scope, skip: int, limit: int) -> list[Workspace]:
    rows = await runner.run("workspaces_due", scope=scope.key, ever=DAWN, skip=skip, limit=limit)
    return [Workspace(scope, row["session"]) for row in rows]


async def last_written_if_due(runner: Runner, workspace: Workspace) -> datetime | None:
    rows = await runner.run("workspace_is_due", **parameters_of(workspace))
    return native(rows[0]["writtenAt"]) if rows else None


async def mark_unchanged(locked: LockedScope, workspace: Workspace) -> None:
    await locked.run("settle_workspace", workspace=workspace_uid(workspace))


async def items(database: Database, scope: Scope) -> dict[str, str | None]:
    """The ids of the scope's slots, entries, checkpoints and sessions, with their workspaces."""
    return dict((await database.run("working_items", scope=scope.key))[0]["items"])


async def texts(runner: Runner, scope: Scope, ids: Sequence[str]) -> dict[str, list[str]]:
    rows = await runner.run("read_working_items", scope=scope.key, ids=ids)
    return {
        row["id"]: list(texts_in(_callers_values(row["label"], row["item"])))
        for row in rows
        if row["item"]
    }


async def erase_items(locked: LockedScope, ids: Sequence[str]) -> None:
    listed = [mark for each in (await marks(locked, ids)).values() for mark in each]
    await note(locked.transaction, Erasure(locked.now, place_of(locked.scope), listed))
    rows = await locked.run("read_working_items", ids=ids)
    held = (row for row in rows if row["label"] in ("Slot", "Entry"))
    await tombstones.add(
        locked, (m for r in held for m in tombstones.marks_of(r["label"], r["item"]))
    )
    await locked.run("erase_working_items", ids=ids)


async def marks(locked: LockedScope, ids: Sequence[str]) -> dict[str, list[str]]:
    """What stands for each item on the list of erasures."""
    rows = await locked.run("read_working_items", ids=ids)
    return {row["id"]: _marks(locked.scope, row["label"], row["item"]) for row in rows}


def _marks(scope: Scope, label: str, item: Row) -> list[str]:
    """The marks of an erased item. A checkpoint's copy stands for its original too."""
    if label == "Slot":
        written = (item["workspace"], item["key"], native(item["updatedAt"]).isoformat())
        return [
            ErasureKind.SLOT.mark(scope, each) for each in ((item["holder"], item["key"]), written)
        ]
    if label == "Entry":
        return [ErasureKind.ENTRY.mark(scope, item["workspace"], item["number"])]
    return [ErasureKind.DESCRIPTION.mark(scope, item["id"])]


def _callers_values(label: str, item: Row) -> list[object]:
    if label == "Slot":
        value = json.loads(item["versioned"][1])
        return (
            [item["key"], value] if item["key"] else [value[k] for k in ("goal", "type", "state")]
        )
    if label == "Entry":
        return [item["text"], item.get("id"), json.loads(item["data"])]
    if label == "Session":
        return [item.get("title"), json.loads(item.get("metadata", "null"))]
    return [item.get("name")] if label == "Checkpoint" else []
