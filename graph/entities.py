"""Entities, and the memories that mention them."""

from collections.abc import Sequence
from datetime import datetime

from domain.analysis import Analysis
from domain.digests import digest
from domain.entities import Entity
from domain.memories import Memory
from domain.scopes import Scope, View
from graph.database import Database, Row
from graph.parameters import LAST, seen_by, uid
from graph.records import memory_from, memory_uid
from graph.scopes import LockedScope


async def write_mentions(locked: LockedScope, analysed: Sequence[tuple[Memory, Analysis]]) -> None:
    rows = [
        {
            "memory": memory_uid(memory),
            "id": digest(locked.salt, locked.scope.path, "entity", mention.key),
            "key": mention.key,
            "name": mention.name,
            "type": mention.type,
        }
        for memory, analysis in analysed
        for mention in analysis.mentions
    ]
    if rows:
        await locked.transaction.run("write_mentions", scope=locked.scope.key, mentions=rows)


async def drop_mentions(locked: LockedScope, memories: Sequence[Memory]) -> None:
    await locked.transaction.run("drop_mentions", uids=[memory_uid(m) for m in memories])


async def in_order(
    database: Database, view: View, key: str | None, after: str, limit: int, now: datetime
) -> list[Entity]:
    low, high = (key, key) if key is not None else (after.rpartition("\t")[0], LAST)
    rows = await database.run(
        "list_entities", **seen_by(view), low=low, high=high, after=after, limit=limit, now=now
    )
    return [_entity(row["entity"]) for row in rows]


async def count(database: Database, view: View, key: str | None, now: datetime) -> int:
    low, high = (key, key) if key is not None else ("", LAST)
    rows = await database.run("count_entities", **seen_by(view), low=low, high=high, now=now)
    return int(rows[0]["count"])


async def of_memories(
    database: Database, view: View, ids: Sequence[str], after: str, limit: int
) -> dict[str, tuple[list[Entity], int]]:
    uids = [uid(view.scope.tenant, id) for id in ids]
    rows = await database.run(
        "entities_of_memories", **seen_by(view), uids=uids, after=after, limit=limit
    )
    return {row["id"]: ([_entity(each) for each in row["items"]], row["count"]) for row in rows}


async def memories_of(
    database: Database, view: View, ids: Sequence[str], after: str | None, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    rows = await database.run(
        "memories_of_entities", **seen_by(view), ids=ids, before=after or LAST, limit=limit, now=now
    )
    return {row["id"]: ([memory_from(each) for each in row["items"]], row["count"]) for row in rows}


def _entity(properties: Row) -> Entity:
    return Entity(
        id=properties["id"],
        scope=Scope.from_key(properties["scope"]),
        key=properties["key"],
        name=properties["name"],
        type=properties["type"],
    )
