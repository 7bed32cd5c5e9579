"""Reading a scope as the records of an export, a page at a time."""

import json
from base64 import b64encode
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from domain.core.digests import digest
from domain.core.errors import Unavailable
from domain.core.scopes import Scope, View
from domain.knowledge.readings import Extraction
from domain.memories.kinds import details_to_json
from domain.memories.memories import Content, Revision
from domain.tasks.working_memory import Workspace
from domain.transfer.records import (
    AssertionRecord,
    CheckpointRecord,
    EntryRecord,
    ErasedRecord,
    LineageRecord,
    LinkRecord,
    MemoryRecord,
    PassagePart,
    PatternRecord,
    PolicyRecord,
    PredicateRecord,
    Record,
    Retraction,
    RevisionRecord,
    ScopeRecord,
    SessionRecord,
    SlotRecord,
    TaskRecord,
    VerdictRecord,
    VitalsPart,
    WorkspaceRecord,
)
from graph.core.database import Database, Row
from graph.core.parameters import native, seen_by, uid
from graph.erasure import retention, tombstones
from graph.knowledge import vocabulary
from graph.knowledge.changes import replacement_from
from graph.knowledge.sources import AUTHORITY, MENTIONS, READING
from graph.learning.feedback import summed
from graph.memories.records import memory_from, revision_from
from graph.tasks.workspaces import workspace_uid

_PAGE = 200
_PAGE_CHARACTERS = 1_000_000
_REVISIONS = 10
_LINKED = 1_000

_ITEMS_PAGE = 50
"""Each may hold `limits.slot_bytes`."""


@dataclass(frozen=True)
class Export:
    """`view` is what is exported, and `horizon` all the memories that its feedback may name."""

    database: Database
    view: View
    horizon: View
    slot: int
    vectors: bool
    now: datetime

    def path_of(self, scope: Scope) -> str:
        return scope.key.removeprefix(self.view.scope.key).removesuffix("/")

    async def items(
        self, name: str, scope: Scope, after: object = "", limit: int = _PAGE, **given: object
    ) -> AsyncIterator[Any]:
        """Yields the items of all of a query's pages."""
        given = seen_by(self.horizon) | {"now": self.now, "vectors": self.vectors} | given
        while True:
            rows = await self.database.run(
                name, self.slot, scope=scope.key, after=after, limit=limit, **given
            )
            # One that is deleted while it is being read comes back without properties.
            if not (rows := [row for row in rows if row["after"] is not None]):
                return
            for row in rows:
                if row["item"]:
                    yield row["item"]
            after = rows[-1]["after"]


async def scopes(export: Export) -> AsyncIterator[tuple[Scope, ScopeRecord]]:
    """Yields the scopes to export, each before those below it."""
    async for row in export.items("export_scopes", export.view.scope, **seen_by(export.view)):
        scope = Scope.from_key(row["key"])
        if row.get("erasing"):
            raise Unavailable(f"The scope {scope.path!r} is being erased; try again shortly")
        record = ScopeRecord(
            path=export.path_of(scope),
            salt=row.get("salt"),
            created_at=native(row["createdAt"]),
            tally=dict(summed([row.get("verdicts", [])])),
            time_zone=row.get("zone"),
            date_order=row.get("dateOrder"),
        )
        yield scope, record


async def rules(export: Export, scope: Scope) -> AsyncIterator[Record]:
    """What decides how its memories are read and kept."""
    terms = await vocabulary.read(export.database, [scope])
    for pattern in terms.patterns:
        yield PatternRecord(**vars(pattern))
    for predicate in terms.declared.values():
        yield PredicateRecord(**vars(predicate))
    for policy in await retention.policies_over(export.database, scope):
        if policy.scope == scope:
            yield PolicyRecord(kind=policy.kind, rules=policy.rules)
    async for verdicts in export.items("export_verdicts", scope):
        for verdict in verdicts:
            yield VerdictRecord(**verdict)


async def sessions(export: Export, scope: Scope) -> AsyncIterator[Record]:
    async for row in export.items("export_sessions", scope):
        yield SessionRecord(
            id=row["id"],
            name=row["name"],
            state=row["state"],
            created_at=native(row["createdAt"]),
            rank=int(row["position"].split()[1]),
            written_at=native(row["writtenAt"]),
            kept=row.get("kept", False),
            title=row.get("title"),
            metadata=json.loads(row.get("metadata", "null")),
            idle_seconds=row.get("idleSeconds"),
            max_messages=row.get("maxMessages"),
            since_opened=row["sinceOpened"],
            closed_at=native(row.get("closedAt")),
            close_reason=row.get("closeReason"),
            archived_at=native(row.get("archivedAt")),
        )


async def sources(export: Export, scope: Scope, salt: str | None) -> AsyncIterator[Record]:
    """Revisions follow their memories in groups, which an import then stores together."""
    revised: list[str] = []
    async for row in export.items("export_memories", scope, characters=_PAGE_CHARACTERS):
        yield _memory(row, salt)
        if row["revision"] > 1:
            revised.append(row["id"])
        if len(revised) == _PAGE:
            async for record in _revisions(export, scope, revised):
                yield record
            revised = []
    async for record in _revisions(export, scope, revised):
        yield record
    async for row in export.items("export_assertions", scope):
        yield _assertion(row, salt)


async def links(export: Export, scope: Scope) -> AsyncIterator[Record]:
    async for page in export.items("export_links", scope, limit=_LINKED):
        for link in page:
            kind = LineageRecord if "status" in link else LinkRecord
            link["replacement"] = replacement_from(link)
            yield kind(**{name: link[name] for name in kind.model_fields if name in link})


async def erased(export: Export, scope: Scope) -> AsyncIterator[Record]:
    async for marks in tombstones.pages(export.database, scope):
        yield ErasedRecord(marks=tuple(marks))


async def _revisions(export: Export, scope: Scope, ids: list[str]) -> AsyncIterator[Record]:
    for id in ids:
        rows = export.items("export_revisions", scope, 0, _REVISIONS, uid=uid(scope.tenant, id))
        async for row in rows:
            yield _revision(revision_from(id, row))


def _content(content: Content) -> dict[str, Any]:
    return vars(content) | {"details": details_to_json(content.kind, content.details)}


def _memory(row: Row, salt: str | None) -> MemoryRecord:
    memory = memory_from(row)
    reading, distilled, by_llm = (
        READING.validate_json(row[name]) if row[name] else None
        for name in ("reading", "repeats", "llmReading")
    )
    vitals = vars(memory.vitals) | memory.vitals.endowment._asdict()
    return MemoryRecord(
        **_content(memory.content),
        id=memory.id,
        external_id=memory.external_id,
        arrival=memory.arrival,
        stored_at=memory.stored_at,
        updated_at=None if memory.updated_at == memory.stored_at else memory.updated_at,
        revision=memory.revision,
        vitals=VitalsPart(**{name: vitals[name] for name in VitalsPart.model_fields}),
        pending=memory.pending,
        import_key=row["importKey"],
        origin=row["recordOrigin"],
        reading=reading,
        given=MENTIONS.validate_json(row["given"] or "[]"),
        distilled=distilled,
        llm_reading=by_llm,
        retractions=_retractions(row["retractions"], salt, reading, distilled, by_llm),
        passages=tuple(
            PassagePart(start=start, length=length, vector=b64encode(sketch).decode())
            for start, length, sketch in row["passages"]
        ),
    )


def _revision(revision: Revision) -> RevisionRecord:
    return RevisionRecord(
        **_content(revision.content),
        memory=revision.memory_id,
        number=revision.number,
        change=revision.change.type,
        changed=tuple(revision.changed),
        changed_by=revision.change.by,
        reason=revision.change.reason,
        replaced_at=revision.replaced_at,
        key_id=revision.key_id,
    )


def _assertion(row: Row, salt: str | None) -> AssertionRecord:
    reading = READING.validate_json(row["reading"])
    return AssertionRecord(
        id=row["id"],
        at=native(row["at"]),
        arrival=int(row["position"].split()[1]),
        reading=reading,
        **(vars(AUTHORITY.validate_json(row["authority"])) if "authority" in row else {}),
        retractions=_retractions(row.get("retractions"), salt, reading),
        key_id=row["keyId"],
    )


def _retractions(
    stored: list[str] | None, salt: str | None, *readings: Extraction | None
) -> tuple[Retraction, ...]:
    """A source's retractions in words. They are stored as hashes of its own claims."""
    if not stored:
        return ()
    times = dict(entry.split() for entry in stored)
    signed = {
        (claim.subject.key, claim.predicate, claim.object.key, claim.negated): None
        for reading in filter(None, readings)
        for claim in reading.claims
    }
    return tuple(
        Retraction(subject=s, predicate=p, object=o, negated=negated, at=datetime.fromisoformat(at))
        for s, p, o, negated in signed
        if (at := times.get(digest(salt, s, p, o, negated)))
    )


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
    async for row in export.items("export_slots", scope, "", _ITEMS_PAGE, holder=holder):
        version, value = int(row["versioned"][0]), json.loads(row["versioned"][1])
        common = place | {"version": version, "updated_at": native(row["updatedAt"])}
        if row["key"]:
            expires_at = native(row.get("expiresAt"))
            yield SlotRecord(key=row["key"], value=value, expires_at=expires_at, **common)
        else:
            yield TaskRecord(**value, **common)
    async for row in export.items("export_entries", scope, 0, _ITEMS_PAGE, holder=holder):
        yield EntryRecord(
            data=json.loads(row["data"]),
            at=native(row["at"]),
            **{name: row.get(name) for name in ("number", "kind", "text", "id")},
            **place,
        )
