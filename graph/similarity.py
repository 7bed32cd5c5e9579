"""Entities' vectors, and the links between similar entities."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from domain.analysis import Vector
from domain.consolidation import ConsolidationSettings
from domain.entities import Entity
from domain.scopes import Scope, View
from domain.torn_reads import mapping_rows
from graph.database import Database, Row
from graph.entities import entity_from
from graph.parameters import seen_by
from graph.queries import in_slot
from graph.scopes import LockedScope
from graph.store import Slot

Scored = list[tuple[Entity, float]]


async def due(database: Database, scope: Scope, slot: Slot, skip: int, limit: int) -> list[Entity]:
    (row,) = await database.run(
        "entities_to_link", scope=scope.key, fingerprint=slot.fingerprint, skip=skip, limit=limit
    )
    return [entity_from(each) for each in row["entities"]]


async def nearest(
    database: Database,
    scope: Scope,
    slot: Slot,
    embedded: Sequence[tuple[Entity, Vector]],
    settings: ConsolidationSettings,
) -> dict[str, Scored]:
    (row,) = await database.run(
        "nearest_entities",
        slot=slot.number,
        scope=scope.key,
        entities=[{"id": entity.id, "vector": vector.tolist()} for entity, vector in embedded],
        limit=settings.similar_candidates,
        least=settings.min_similarity,
    )
    return {id: _scored(near) for id, near in row["found"]}


async def write(
    locked: LockedScope,
    slot: Slot,
    embedded: Sequence[tuple[Entity, Vector]],
    links: Mapping[str, Sequence[tuple[str, float]]],
) -> list[str]:
    """Replaces these entities' vectors and links. Returns those that made a link."""
    (written,) = await locked.run(
        "write_entity_vectors",
        slot=slot.number,
        fingerprint=slot.fingerprint,
        retired=[in_slot("embedding", other) for other in slot.retired],
        entities=[
            {"id": entity.id, "name": entity.name, "type": entity.type, "vector": vector.tolist()}
            for entity, vector in embedded
        ],
    )
    rows = [[id, *link] for id in written["ids"] for link in links[id]]
    return list((await locked.run("link_entities", links=rows))[0]["ids"])


async def similar(
    database: Database, view: View, ids: Sequence[str], skip: int, limit: int, now: datetime
) -> dict[str, tuple[Scored, int]]:
    rows = await database.run(
        "similar_entities", **seen_by(view), ids=ids, skip=skip, limit=limit, now=now
    )
    return {row["id"]: (_scored(row["items"]), row["count"]) for row in rows}


@mapping_rows()
def _scored(pairs: list[tuple[Row, float]]) -> Scored:
    return [(entity_from(entity), similarity) for entity, similarity in pairs]
