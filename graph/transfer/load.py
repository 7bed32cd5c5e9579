"""Storing the records of an export. Each function adds what the scope lacks, and counts it."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, timedelta

from domain.lineage import LinkStatus, Relation
from domain.memories import Revision, position_at
from domain.readings import Reading
from domain.reputation import Reputation, Trait
from domain.scopes import Scope
from domain.sessions import SessionSettings, SessionState
from domain.sources import Authority
from domain.transfer.learning import OutcomesRecord, ReputationRecord
from domain.transfer.records import (
    AssertionRecord,
    LineageRecord,
    LinkRecord,
    MemoryRecord,
    Retraction,
    ScopeRecord,
    SessionRecord,
    VerdictRecord,
)
from graph.changes import replacement_properties
from graph.database import Row
from graph.feedback import reputation_properties
from graph.parameters import uid
from graph.records import revision_properties, scoped_uid
from graph.scopes import LockedScope
from graph.sources import READING, assertion_properties
from graph.transfer.existing import loaded_assertion_uid


async def scope(locked: LockedScope, record: ScopeRecord) -> None:
    """It may change the salt, so the transaction must hash nothing afterwards."""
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
    """`records` are by the ids under which they have just been written."""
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
    """They must be new. Returns their uids."""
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
    """By their memories' uids."""
    rows = [
        reputation_properties(
            memory, Reputation(**each.model_dump(exclude={"memory", "at"}), at=each.at)
        )
        for memory, each in records.items()
    ]
    return await add_rows(locked, "load_reputations", rows, "memory")


async def track_records(locked: LockedScope, records: Mapping[str, OutcomesRecord]) -> int:
    """By their procedures' uids."""
    rows = [
        {"memory": memory, "counts": [each.successes, each.partials, each.failures]}
        for memory, each in records.items()
    ]
    return await add_rows(locked, "load_track_records", rows, "memory")


async def add_rows(locked: LockedScope, query: str, rows: Sequence[Row], *identity: str) -> int:
    """A query sees none of its own writes, so rows with one `identity` are sent once."""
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


def _stored(reading: Reading | None) -> str | None:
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
