"""Storing the working memory of an export. Each function adds what the scope lacks."""

import json
from collections.abc import Sequence
from typing import Any

from domain.transfer.working_memory import (
    CheckpointRecord,
    EntryRecord,
    HeldRecord,
    SlotRecord,
    TaskRecord,
    WorkingRecord,
    WorkspaceRecord,
)
from domain.working_memory import Workspace
from graph.database import Row
from graph.scopes import LockedScope
from graph.transfer.load import add_rows
from graph.workspaces import lock, workspace_uid

_NOT_OF_THE_TASK = {"session", "checkpoint", "version", "updated_at"}


async def workspaces(locked: LockedScope, records: Sequence[WorkspaceRecord]) -> int:
    rows = [
        {
            "uid": _workspace(locked, each),
            "own": each.session is None,
            "writtenAt": each.written_at,
            "version": each.last_version,
            "entries": each.last_entry,
            "checkpoints": each.last_checkpoint,
            "changed": each.changed or None,
        }
        for each in records
    ]
    return await add_rows(locked, "load_workspaces", rows, "uid")


async def checkpoints(
    locked: LockedScope, records: Sequence[CheckpointRecord], import_id: str
) -> int:
    rows = [
        each.model_dump(include={"id", "name", "number", "slots", "entries"})
        | dict.fromkeys(("workspace", "holder"), _workspace(locked, each))
        | {"caption": f"checkpoint {each.number}", "createdAt": each.created_at}
        | {"importId": import_id}
        for each in records
    ]
    await lock(locked.transaction, {_workspace(locked, each) for each in records})
    return await add_rows(locked, "load_checkpoints", rows, "holder", "number")


async def slots(
    locked: LockedScope, records: Sequence[SlotRecord | TaskRecord], import_id: str
) -> int:
    rows = [_place(locked, each, import_id) | _slot(each) for each in records]
    return await add_rows(locked, "load_slots", await _with_holders(locked, rows), "holder", "key")


async def entries(locked: LockedScope, records: Sequence[EntryRecord], import_id: str) -> int:
    rows = [
        _place(locked, each, import_id)
        | each.model_dump(mode="json", include={"number", "kind", "text", "id"})
        | {"data": json.dumps(each.data, ensure_ascii=False), "at": each.at}
        for each in records
    ]
    return await add_rows(
        locked, "load_entries", await _with_holders(locked, rows), "holder", "number"
    )


async def _with_holders(locked: LockedScope, rows: Sequence[Row]) -> list[Row]:
    """Locks their workspaces, and returns those whose workspace or checkpoint is there."""
    uids = list({row["workspace"] for row in rows})
    await lock(locked.transaction, uids)
    holders = dict((await locked.run("existing_holders", workspaces=uids))[0]["found"])
    return [row for row in rows if row["holder"] in holders.get(row["workspace"], ())]


def _workspace(locked: LockedScope, record: WorkingRecord) -> str:
    return workspace_uid(Workspace(locked.scope, record.session))


def _place(locked: LockedScope, record: HeldRecord, import_id: str) -> dict[str, Any]:
    workspace = _workspace(locked, record)
    return {"workspace": workspace, "holder": record.checkpoint or workspace, "importId": import_id}


def _slot(record: SlotRecord | TaskRecord) -> dict[str, Any]:
    if isinstance(record, SlotRecord):
        key, value, expires_at = record.key, record.value, record.expires_at
    else:
        key, value, expires_at = "", record.model_dump(mode="json", exclude=_NOT_OF_THE_TASK), None
    return {
        "key": key,
        "caption": key or "task",
        "versioned": [str(record.version), json.dumps(value, ensure_ascii=False)],
        "updatedAt": record.updated_at,
        "expiresAt": expires_at,
    }
