"""Imports, and the marks that they leave on what they store."""

from collections.abc import Mapping, Sequence
from itertools import islice

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows, repeated_if_torn
from domain.erasure.marks import ErasureKind
from domain.memories.memories import Revision, moment_of
from domain.memories.writes import Write
from domain.transfer.imports import (
    Import,
    ImportCounts,
    ImportedRule,
    IncomingRecord,
    NameHolder,
    ReplacedMemory,
)
from graph.core.database import Database, Row, Runner
from graph.core.parameters import LAST, seen_by, uid
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.erasure.erasure_list import entries_in
from graph.memories.records import memory_uid, revision_from, scoped_uid
from graph.tasks import workspaces

_NAMES = 4
"""Of a record's possible names, those that are looked up."""

ImportedItem = tuple[str, str | None]
"""A verdict, a session or a part of a working memory: its node's id, and its workspace's uid."""


async def create(locked: LockedScope, record: Import) -> None:
    properties = {
        "id": record.id,
        "caption": record.source,
        "startedAt": record.started_at,
        "position": record.position,
    }
    await locked.run("create_import", properties=properties)


async def by_id(runner: Runner, within: Scope, id: str) -> Import | None:
    rows = await runner.run("import_by_id", id=id, subtree=within.key)
    return _import(rows[0]) if rows else None


async def latest(database: Database, view: View, before: str | None, limit: int) -> list[Import]:
    rows = await database.run(
        "list_imports", **seen_by(view), prefix=view.scope.key, before=before or LAST, limit=limit
    )
    return [_import(row) for row in rows]


async def count(database: Database, view: View) -> int:
    (row,) = await database.run("count_imports", **seen_by(view), prefix=view.scope.key)
    return int(row["count"])


async def counts(database: Database, record: Import) -> ImportCounts:
    (row,) = await database.run("import_counts", id=record.id, scope=record.scope.key)
    return ImportCounts(**row)


@repeated_if_torn
async def occupants(
    runner: Runner, scope: Scope, records: Sequence[IncomingRecord]
) -> list[NameHolder]:
    (row,) = await runner.run(
        "import_occupants",
        scope=scope.key,
        keys=[each.key for each in records],
        origins=[each.origin for each in records],
        externalUids=[
            scoped_uid(scope, n) for each in records for n in islice(each.names(), _NAMES)
        ],
    )
    with mapping_rows():
        return [NameHolder(**each | {"at": moment_of(each["at"])}) for each in row["found"]]


async def claim(locked: LockedScope, origins: Mapping[str, str]) -> None:
    await locked.run("claim_imported_memories", rows=list(map(list, origins.items())))


async def known_assertions(locked: LockedScope, uids: Sequence[str]) -> set[str]:
    (row,) = await locked.run("known_assertions", uids=uids)
    return set(row["uids"])


async def mark_memories(
    locked: LockedScope, id: str, write: Write, records: Sequence[IncomingRecord]
) -> None:
    """Notes which import wrote each memory. `records` are in the order of the write's results."""
    replaced = {memory.id: memory.revision for memory in write.before.values()}
    rows = {
        memory.id: {
            "uid": memory_uid(memory),
            "key": record.key,
            "origin": record.origin,
            "replaced": replaced.get(memory.id),
        }
        for memory, record in zip(write.results, records, strict=True)
    }
    await locked.run("mark_imported_memories", id=id, memories=list(rows.values()))


async def mark_assertions(locked: LockedScope, id: str, uids: Sequence[str]) -> None:
    await locked.run("mark_imported_assertions", id=id, uids=uids, now=locked.now)


async def mark_rule(locked: LockedScope, id: str, kind: str, name: str) -> None:
    await locked.run("mark_imported_rule", id=id, kind=kind, name=name)


async def count_other_records(locked: LockedScope, id: str, added: int) -> None:
    if added:
        await locked.run("count_other_records", id=id, count=added)


async def begin_undo(id: str, locked: LockedScope) -> None:
    await locked.run("begin_undo", id=id, erasures=entries_in(locked, ErasureKind.IMPORT, [id]))


async def memories_of(database: Database, record: Import, limit: int) -> dict[Scope, list[str]]:
    return await _by_scope(database, "imported_memories", record, limit)


async def assertions_of(database: Database, record: Import, limit: int) -> dict[Scope, list[str]]:
    return await _by_scope(database, "imported_assertions", record, limit)


async def replaced_by(database: Database, record: Import, limit: int) -> list[ReplacedMemory]:
    rows = await database.run(
        "revised_by_import", id=record.id, scope=record.scope.key, limit=limit
    )
    return [
        ReplacedMemory(revision_from(row["id"], row["original"]), row["current"], row["edited"])
        for row in rows
    ]


async def drop_revisions(locked: LockedScope, firsts: Sequence[Revision]) -> None:
    """Deletes each of these revisions, with its memory's later ones."""
    tenant = locked.scope.tenant
    rows = [{"uid": uid(tenant, each.memory_id), "first": each.number} for each in firsts]
    await locked.run("drop_imported_revisions", memories=rows)


async def disown_revisions(id: str, memory_ids: Sequence[str], locked: LockedScope) -> None:
    uids = [uid(locked.scope.tenant, each) for each in memory_ids]
    await locked.run("disown_revisions", id=id, uids=uids)


async def rules_of(database: Database, record: Import) -> list[ImportedRule]:
    rows = await database.run("imported_rules", id=record.id, scope=record.scope.key)
    return [ImportedRule(Scope.from_key(row["scope"]), row["kind"], row["name"]) for row in rows]


async def items_of(database: Database, record: Import) -> dict[Scope, list[ImportedItem]]:
    rows = await database.run("imported_items", id=record.id, scope=record.scope.key)
    return {Scope.from_key(row["scope"]): row["items"] for row in rows}


async def drop_items(locked: LockedScope, id: str, items: Sequence[ImportedItem]) -> set[str]:
    """Returns the blocks of the names that lost a verdict."""
    await workspaces.lock(locked.transaction, {owner for _, owner in items if owner})
    (row,) = await locked.run("drop_imported_items", id=id, ids=[node for node, _ in items])
    for checkpoint in row["checkpoints"]:
        await locked.run("empty_holder", holder=checkpoint)
    await locked.run("release_unused_sessions", uids=row["sessions"])
    return set(row["blocks"])


async def drop(id: str, locked: LockedScope) -> None:
    await locked.run("drop_import", id=id, erasures=entries_in(locked, ErasureKind.IMPORT, [id]))


async def _by_scope(
    database: Database, query: str, record: Import, limit: int
) -> dict[Scope, list[str]]:
    rows = await database.run(query, id=record.id, scope=record.scope.key, limit=limit)
    return {Scope.from_key(row["scope"]): row["ids"] for row in rows}


@mapping_rows()
def _import(row: Row) -> Import:
    stored = row["import"]
    return from_row(Import, stored, source=stored["caption"])
