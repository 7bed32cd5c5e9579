"""Entities, and the memories that mention them."""

from collections.abc import Sequence
from datetime import datetime

from domain.core.scopes import View
from domain.core.torn_reads import repeated_if_torn
from domain.knowledge.entities import Entity
from domain.memories.memories import Memory
from graph.core.database import Database, Row, Runner
from graph.core.parameters import LAST, below, seen_by, uids_in
from graph.core.rows import from_row
from graph.memories.records import memory_pages


async def named(runner: Runner, view: View, keys: Sequence[str], now: datetime) -> list[Entity]:
    """The entities that have one of these keys, as their name or as an alias."""
    rows = await runner.run(
        "entities_named", **seen_by(view), ranges=below(view), keys=keys, now=now
    )
    return sorted((entity_from(row["entity"]) for row in rows), key=lambda entity: entity.position)


@repeated_if_torn
async def by_ids(runner: Runner, view: View, ids: Sequence[str]) -> list[Entity]:
    rows = await runner.run("entities_by_id", **seen_by(view), ids=ids) if ids else []
    return [entity_from(row["entity"]) for row in rows]


async def in_order(
    database: Database, view: View, after: str, limit: int, now: datetime
) -> list[Entity]:
    low = after.rpartition("\t")[0]
    rows = await database.run(
        "list_entities", **seen_by(view), low=low, after=after, limit=limit, now=now
    )
    return [entity_from(row["entity"]) for row in rows]


async def count(database: Database, view: View, now: datetime) -> int:
    return int((await database.run("count_entities", **seen_by(view), now=now))[0]["count"])


async def of_memories(
    database: Database, view: View, ids: Sequence[str], after: str, limit: int
) -> dict[str, tuple[list[Entity], int]]:
    uids = uids_in(view, ids)
    rows = await database.run(
        "entities_of_memories", **seen_by(view), uids=uids, after=after, limit=limit
    )
    return {row["id"]: ([entity_from(each) for each in row["items"]], row["count"]) for row in rows}


async def memories_of(
    database: Database, view: View, ids: Sequence[str], after: str | None, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    rows = await database.run(
        "memories_of_entities", **seen_by(view), ids=ids, before=after or LAST, limit=limit, now=now
    )
    return memory_pages(rows)


def entity_from(properties: Row) -> Entity:
    return from_row(Entity, properties)
