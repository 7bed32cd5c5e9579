"""Checkpoints. All but `count` need the workspace's lock."""

import uuid
from datetime import datetime

from domain.tasks.working_memory import Checkpoint, Workspace
from graph.core.database import Database, Row, Transaction
from graph.core.rows import from_row
from graph.tasks import workspaces
from graph.tasks.scratchpads import END
from graph.tasks.workspaces import parameters_of, workspace_uid


async def create(
    transaction: Transaction,
    workspace: Workspace,
    name: str | None,
    *,
    slots: int,
    entries: int,
    now: datetime,
) -> Checkpoint:
    id = str(uuid.uuid4())
    (row,) = await transaction.run(
        "write_checkpoint",
        **parameters_of(workspace),
        id=id,
        name=name,
        slots=slots,
        entries=entries,
        now=now,
    )
    ends: Row = parameters_of(workspace) | {"source": workspace_uid(workspace), "target": id}
    await transaction.run("copy_slots", **ends)
    await transaction.run("copy_entries", **ends)
    return from_row(Checkpoint, row["checkpoint"])


async def restore(
    transaction: Transaction, workspace: Workspace, checkpoint: Checkpoint, keep_scratchpad: bool
) -> None:
    ends: Row = parameters_of(workspace) | {
        "source": checkpoint.id,
        "target": workspace_uid(workspace),
    }
    await transaction.run("copy_slots", **ends)
    if not keep_scratchpad:
        await transaction.run("copy_entries", **ends)


async def latest(
    transaction: Transaction,
    workspace: Workspace,
    *,
    id: str | None = None,
    name: str | None = None,
    before: int = END,
    limit: int = 1,
) -> list[Checkpoint]:
    rows = await transaction.run(
        "list_checkpoints", **parameters_of(workspace), id=id, name=name, before=before, limit=limit
    )
    return [from_row(Checkpoint, row["checkpoint"]) for row in rows]


async def count(database: Database, workspace: Workspace) -> int:
    return int((await database.run("count_checkpoints", **parameters_of(workspace)))[0]["count"])


async def drop(transaction: Transaction, workspace: Workspace, checkpoint: Checkpoint) -> int:
    """Returns the number of slots and entries that went with it."""
    await transaction.run("drop_checkpoint", **parameters_of(workspace), number=checkpoint.number)
    return await workspaces.empty(transaction, workspace, checkpoint.id)
