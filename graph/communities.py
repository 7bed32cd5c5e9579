"""The associations that communities are found in, and their members."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from domain.communities import SMALLEST, Association, Community
from domain.entities import Entity
from domain.scopes import Scope, View
from domain.torn_reads import mapping_rows
from graph.database import Database, Runner
from graph.entities import entity_from
from graph.parameters import seen_by
from graph.scopes import LockedScope


async def associations(
    database: Database, scope: Scope, limit: int, now: datetime
) -> list[Association]:
    (row,) = await database.run("live_associations", scope=scope.key, limit=limit, now=now)
    return sorted((one, other, weight) for one, other, weight in row["edges"])


async def membership(runner: Runner, scope: Scope) -> tuple[dict[str, str], str | None]:
    """Each entity's community, and the hash that was last written with them."""
    rows = await runner.run("read_membership", scope=scope.key)
    return (dict(rows[0]["members"]), rows[0]["state"]) if rows else ({}, None)


async def write(locked: LockedScope, changed: Mapping[str, str | None], state: str) -> None:
    await locked.run("write_membership", members=list(map(list, changed.items())), state=state)


async def in_scope(database: Database, scope: Scope, now: datetime) -> list[Community]:
    (row,) = await database.run("list_communities", scope=scope.key, smallest=SMALLEST, now=now)
    return [Community(id, scope, size) for id, size in row["communities"]]


async def of_entities(
    database: Database, view: View, ids: Sequence[str], now: datetime
) -> dict[str, Community]:
    rows = await database.run(
        "communities_of_entities", **seen_by(view), ids=ids, smallest=SMALLEST, now=now
    )
    with mapping_rows():
        return {
            entity: Community(row["id"], Scope.from_key(row["scope"]), row["size"])
            for row in rows
            for entity in row["entities"]
        }


async def members(
    database: Database, scope: Scope, ids: Sequence[str], skip: int, limit: int, now: datetime
) -> dict[str, tuple[list[Entity], int]]:
    rows = await database.run(
        "members_of_communities", scope=scope.key, ids=ids, skip=skip, limit=limit, now=now
    )
    return {row["id"]: ([entity_from(e) for e in row["items"]], row["count"]) for row in rows}
