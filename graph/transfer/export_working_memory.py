"""Reading a scope's working memory, as the records of an export."""

import json
from collections.abc import AsyncIterator
from typing import Any

from domain.scopes import Scope
from domain.transfer.records import Record
from domain.transfer.working_memory import (
    CheckpointRecord,
    EntryRecord,
    SlotRecord,
    TaskRecord,
    WorkspaceRecord,
)
from domain.working_memory import Workspace
from graph.parameters import native
from graph.transfer.export import Export
from graph.workspaces import workspace_uid

_PAGE = 50
"""Each may hold `limits.slot_bytes`."""


async def working_memory(export: Export, scope: Scope) -> AsyncIterator[Record]:
    own = workspace_uid(Workspace(scope, None))
    async for workspace in export.items("export_workspaces", scope, own=own):
        session, uid = workspace["session"], workspace["uid"]
        yield WorkspaceRecord(
            session=session,
            written_at=native(workspace["writtenAt"]),
            last_version=workspace["version"],
            last_entry=workspace["entries"],
            last_checkpoint=workspace["checkpoints"],
            changed=workspace.get("changed", False),
        )
        async for record in _held(export, scope, uid, session=session):
            yield record
        async for row in export.items("export_checkpoints", scope, 0, holder=uid):
            yield CheckpointRecord(
                session=session,
                created_at=native(row["createdAt"]),
                **{name: row.get(name) for name in ("id", "name", "number", "slots", "entries")},
            )
            async for record in _held(
                export, scope, row["id"], session=session, checkpoint=row["id"]
            ):
                yield record


async def _held(export: Export, scope: Scope, holder: str, **place: Any) -> AsyncIterator[Record]:
    async for row in export.items("export_slots", scope, "", _PAGE, holder=holder):
        version, value = int(row["versioned"][0]), json.loads(row["versioned"][1])
        common = place | {"version": version, "updated_at": native(row["updatedAt"])}
        if row["key"]:
            expires_at = native(row.get("expiresAt"))
            yield SlotRecord(key=row["key"], value=value, expires_at=expires_at, **common)
        else:
            yield TaskRecord(**value, **common)
    async for row in export.items("export_entries", scope, 0, _PAGE, holder=holder):
        yield EntryRecord(
            data=json.loads(row["data"]),
            at=native(row["at"]),
            **{name: row.get(name) for name in ("number", "kind", "text", "id")},
            **place,
        )
