"""Storing the records of an export. Each function adds what the scope lacks."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, timedelta
from typing import Any

from domain.core.scopes import Scope
from domain.documents.sessions import SessionSettings, SessionState
from domain.knowledge.lineage import LinkStatus, Relation
from domain.knowledge.readings import Extraction
from domain.knowledge.sources import Authority
from domain.learning.feedback import Reputation, Trait
from domain.memories.memories import Revision, position_at
from domain.tasks.working_memory import Workspace
from domain.transfer.learning import OutcomesRecord, ReputationRecord
from domain.transfer.records import (
    AssertionRecord,
    CheckpointRecord,
    EntryRecord,
    HeldRecord,
    LineageRecord,
    LinkRecord,
    MemoryRecord,
    Retraction,
    ScopeRecord,
    SessionRecord,
    SlotRecord,
    TaskRecord,
    VerdictRecord,
    WorkingRecord,
    WorkspaceRecord,
)
from graph.core.database import Row
from graph.core.parameters import uid
from graph.core.transactions import LockedScope
from graph.knowledge.changes import replacement_properties
from graph.knowledge.sources import READING, assertion_properties
from graph.learning.feedback import reputation_properties
from graph.memories.records import revision_properties, scoped_uid
from graph.tasks.workspaces import lock, workspace_uid
from graph.transfer.existing import loaded_assertion_uid

_NOT_OF_THE_TASK = {"session", "checkpoint", "version", "updated_at"}


async def scope(locked: LockedScope, record: ScopeRecord) -> None:
    """Loads a scope's record. It may change the salt, so hash nothing afterwards."""
    tally = [count for trait in Trait for count in record.tally.get(trait, (0, 0))]
    await locked.run(
        "load_scope",
        salt=record.salt,
        createdAt=record.created_at,
        tally=tally if record.tally else None,
    )


async def verdicts(locked: LockedScope, records: Sequence[VerdictRecord], import_id: str) -> int:
    rows = [
        {
            "uid": locked.hash("name", each.name),
            "entity": locked.hash("name", each.entity),
            "importId": import_id,
        }
        for each in records
    ]
    return await add_rows(locked, "load_verdicts", rows, "uid")


async def sessions(
    locked: LockedScope, records: Sequence[SessionRecord], settings: SessionSettings, import_id: str
) -> int:
    rows = [
        {**_session(locked.scope, record, settings), "importId": import_id} for record in records
    ]
    return await add_rows(locked, "load_sessions", rows, "uid")


async def complete_memories(
    locked: LockedScope, records: Mapping[str, MemoryRecord], import_id: str
) -> None:
    """Adds the rest of each record to the memory that has just been written under its id."""
    rows = [
        {
            "uid": uid(locked.scope.tenant, id),
            "importId": import_id,
            "importKey": record.import_key,
            "recordOrigin": record.origin,
            "repeats": _stored(record.distilled),
            "llmReading": _stored(record.llm_reading),
            "retractions": _retractions(locked, record.retractions),
        }
        for id, record in records.items()
    ]
    await locked.run("load_memories", rows=rows)


async def revisions(locked: LockedScope, earlier: Sequence[Revision]) -> int:
    rows = [
        {
            "uid": uid(locked.scope.tenant, each.memory_id),
            "number": each.number,
            "revision": revision_properties(each, locked.scope),
        }
        for each in earlier
    ]
    return await add_rows(locked, "load_revisions", rows, "uid", "number")


async def assertions(
    locked: LockedScope, records: Collection[AssertionRecord], import_id: str
) -> list[str]:
    """Stores assertions, which must be new, and returns their uids."""
    rows = [
        {
            **assertion_properties(each.id, each.reading, _authority(each), each.at, each.arrival),
            "uid": loaded_assertion_uid(locked, each.id),
            "id": each.id,
            "keyId": each.key_id,
            "importId": import_id,
            "retractions": _retractions(locked, each.retractions),
        }
        for each in records
    ]
    last = max((each.arrival for each in records), default=0)
    await locked.run("load_assertions", rows=rows, last=last)
    return [row["uid"] for row in rows]


async def links(locked: LockedScope, records: Sequence[LinkRecord]) -> int:
    rows = [_link(locked, each) for each in records]
    return await add_rows(locked, "load_links", rows, "source", "target", "relation")


async def lineage(locked: LockedScope, records: Sequence[LineageRecord]) -> int:
    rows = [
        _link(locked, each)
        | {"label": _label(each)}
        | {"replacement": replacement_properties(each.replacement) if each.replacement else {}}
        for each in records
    ]
    return await add_rows(locked, "load_lineage", rows, "source", "target", "label")


async def reputations(locked: LockedScope, records: Mapping[str, ReputationRecord]) -> int:
    """Stores reputations, given by their memories' uids."""
    rows = [
        reputation_properties(
            memory, Reputation(**each.model_dump(exclude={"memory", "at"}), at=each.at)
        )
        for memory, each in records.items()
    ]
    return await add_rows(locked, "load_reputations", rows, "memory")


async def track_records(locked: LockedScope, records: Mapping[str, OutcomesRecord]) -> int:
    """Stores the outcomes of procedures, given by their uids."""
    rows = [
        {"memory": memory, "counts": [each.successes, each.partials, each.failures]}
        for memory, each in records.items()
    ]
    return await add_rows(locked, "load_track_records", rows, "memory")


async def add_rows(locked: LockedScope, query: str, rows: Sequence[Row], *identity: str) -> int:
    """Sends rows once for each `identity`, since a query sees none of its own writes."""
    distinct = {tuple(row[name] for name in identity): row for row in rows}
    if not distinct:
        return 0
    (row,) = await locked.run(query, rows=list(distinct.values()), now=locked.now)
    return int(row["added"])


def _authority(record: AssertionRecord) -> Authority | None:
    if record.valid_from is None:
        return None
    end = record.valid_to.astimezone(UTC) if record.valid_to else None
    return Authority(record.valid_from.astimezone(UTC), end, record.authoritative)


def _stored(reading: Extraction | None) -> str | None:
    return READING.dump_json(reading, exclude_defaults=True).decode() if reading else None


def _retractions(locked: LockedScope, retractions: Sequence[Retraction]) -> list[str] | None:
    return [
        f"{locked.hash(r.subject, r.predicate, r.object, r.negated)} {r.at.isoformat()}"
        for r in retractions
    ] or None


def _label(link: LineageRecord) -> str:
    if link.status is LinkStatus.REJECTED:
        return "REJECTED"
    is_faint = link.faint and link.relation is Relation.SUPERSEDED_BY
    return "MAYBE_SUPERSEDED_BY" if is_faint else link.relation.value


def _link(locked: LockedScope, link: LinkRecord | LineageRecord) -> dict[str, object]:
    ends = {end: uid(locked.scope.tenant, getattr(link, end)) for end in ("source", "target")}
    return link.model_dump(mode="json") | ends


def _session(scope: Scope, record: SessionRecord, settings: SessionSettings) -> Row:
    key = scoped_uid(scope, record.name)
    idle = settings.idle_seconds if record.idle_seconds is None else record.idle_seconds
    closes = idle and record.state is SessionState.OPEN
    metadata = record.metadata
    return {
        "uid": key,
        "id": record.id,
        "name": record.name,
        "state": record.state.value,
        "position": f"{position_at(record.created_at)} {record.rank:06d} {key[:8]}",
        "createdAt": record.created_at,
        "writtenAt": record.written_at,
        "idleAt": record.written_at + timedelta(seconds=idle) if closes else None,
        "kept": record.kept or None,
        "title": record.title,
        "metadata": None if metadata is None else json.dumps(metadata, ensure_ascii=False),
        "idleSeconds": record.idle_seconds,
        "maxMessages": record.max_messages,
        "sinceOpened": record.since_opened,
        "closedAt": record.closed_at,
        "closeReason": record.close_reason.value if record.close_reason else None,
        "archivedAt": record.archived_at,
    }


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
