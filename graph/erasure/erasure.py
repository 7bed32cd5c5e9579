"""Finding what to erase, and deleting it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass, replace
from datetime import datetime

from domain.core.checks import texts_in
from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows, repeated_if_torn
from domain.erasure.marks import Erasure, ErasureKind, place_of, tenant_mark
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind, details_from_json
from domain.memories.memories import Memory
from graph.core.database import Database, Row
from graph.core.parameters import seen_by, uid
from graph.core.transactions import LockedScope
from graph.erasure import tombstones
from graph.erasure.erasure_list import entries, entries_in, properties_of
from graph.memories.records import matching, memory_uid
from graph.memories.remember import leave_sessions


@dataclass(frozen=True)
class MemoryTexts:
    """All the words that a caller gave with a memory, and the same of its revisions by number."""

    id: str
    own: list[str]
    revisions: dict[int, list[str]]


@dataclass(frozen=True)
class StoredAssertion:
    uid: str
    text: str
    entities: list[str]


async def scopes_in(database: Database, view: View) -> list[Scope]:
    return [Scope.from_key(row["key"]) for row in await database.run("scope_keys", **seen_by(view))]


async def select(
    database: Database,
    scope: Scope,
    now: datetime,
    *,
    filter: MemoryFilter = MemoryFilter(),  # noqa: B008 (it is frozen)
    ids: Sequence[str] | None = None,
    entities: Sequence[str] | None = None,
    importance_below: float | None = None,
) -> tuple[dict[str, int], set[str]]:
    """The ids that match, each with its number of revisions, and those that are hidden."""
    filter = replace(filter, kinds=list(MemoryKind)) if filter.kinds is None else filter
    (row,) = await database.run(
        "select_for_erasure",
        **matching(View(scope), filter, now),
        scope=scope.key,
        uids=None if ids is None else [uid(scope.tenant, id) for id in ids],
        entities=entities,
        importanceBelow=importance_below,
    )
    return dict(row["memories"]), set(row["hidden"])


@repeated_if_torn
async def texts(database: Database, scope: Scope, ids: Sequence[str]) -> list[MemoryTexts]:
    uids = [uid(scope.tenant, id) for id in ids]
    rows = await database.run("read_texts", scope=scope.key, uids=uids)
    with mapping_rows():
        return [
            MemoryTexts(id, _texts(own), {each["number"]: _texts(each) for each in revisions})
            for id, (own, *revisions) in ((row["id"], row["contents"]) for row in rows)
        ]


def _texts(content: Row) -> list[str]:
    details = details_from_json(
        MemoryKind(content["kind"]), json.loads(content["details"] or "null")
    )
    words = [content[name] for name in ("text", "speaker", "tags", "reason", "changedBy")]
    entities = [name for name, _ in json.loads(content["givenEntities"] or "[]")]
    # A pattern for numbers must not take a memory for the digits in an id that a program made.
    names = [content[name] or "" for name in ("session", "externalId", "agentId", "runId")]
    names = [name for name in names if name and not any(map(str.isdigit, name))]
    metadata = json.loads(content["metadata"] or "null")
    return [*texts_in([words, entities, names, metadata]), *_given(details)]


def _given(value: object) -> Iterator[str]:
    """What a caller wrote in details, without the names of our own fields, flags and enums."""
    if is_dataclass(value):
        value = tuple(vars(value).values())
    if isinstance(value, tuple):
        for item in value:
            yield from _given(item)
    elif isinstance(value, str | int | float | list | dict) and not isinstance(value, bool):
        yield from texts_in(value)


async def assertions(database: Database, scope: Scope) -> list[StoredAssertion]:
    return [
        StoredAssertion(**row) for row in await database.run("read_assertions", scope=scope.key)
    ]


async def expired(database: Database, limit: int, now: datetime) -> list[tuple[Scope, str]]:
    rows = await database.run("expired_memories", limit=limit, now=now)
    return [(Scope.from_key(row["scope"]), row["id"]) for row in rows]


async def expired_in(locked: LockedScope, skip: int, limit: int) -> list[str]:
    (row,) = await locked.run("expired_in_scope", now=locked.now, skip=skip, limit=limit)
    return list(row["ids"])


async def drop_revisions(locked: LockedScope, revisions: Sequence[tuple[str, int]]) -> None:
    rows = [[uid(locked.scope.tenant, id), number] for id, number in revisions]
    erasures = entries_in(locked, ErasureKind.REVISION, revisions)
    await locked.run("drop_revisions", revisions=rows, erasures=erasures)


async def unplace(locked: LockedScope, memories: Sequence[Memory]) -> None:
    await locked.run("unplace_memories", uids=[memory_uid(memory) for memory in memories])
    await leave_sessions(locked, memories)


async def drop_memories(
    locked: LockedScope, memories: Sequence[Memory], listed: Sequence[str]
) -> None:
    """Deletes memories. `listed` are the ids that go on the list of erasures."""
    uids, erasures = list(map(memory_uid, memories)), entries_in(locked, ErasureKind.MEMORY, listed)
    await locked.run("drop_sources", uids=uids, erasures=erasures)


async def drop_assertions(locked: LockedScope, uids: Sequence[str]) -> None:
    await locked.run(
        "drop_sources", uids=uids, erasures=entries_in(locked, ErasureKind.ASSERTION, uids)
    )


async def begin_wipe(locked: LockedScope) -> None:
    place = place_of(locked.scope)
    await locked.run("begin_wipe", erasures=entries(Erasure(locked.now, place, [place])))


async def unfinished_wipes(database: Database) -> list[Scope]:
    return [Scope.from_key(row["key"]) for row in await database.run("unfinished_wipes")]


async def wipe_some(locked: LockedScope, limit: int) -> bool:
    """Deletes part of a scope. True once nothing is left, not even the scope's own node."""
    (row,) = await locked.run("wipe_some", limit=limit, names=tombstones.MARKED_BY)
    await tombstones.add(locked, tombstones.marks_in(row["doomed"]))
    if row["dropped"] == limit:
        return False
    await locked.run("end_wipe")
    return True


async def drop_keys(database: Database, view: View, now: datetime, of_tenant: bool = False) -> None:
    """Deletes the keys pinned within the view, or `of_tenant` all, and lists it as erased."""
    tenant = view.scope.tenant
    erasure = properties_of(Erasure(now, None, [tenant_mark(tenant)] if of_tenant else []))
    await database.run(
        "drop_pinned_keys", **seen_by(view), tenant=tenant, unpinned=of_tenant, erasure=erasure
    )


async def drop_tenant(database: Database, tenant: str) -> None:
    await tombstones.drop_of_tenant(database, tenant)
    await database.run("drop_tenant", tenant=tenant)
