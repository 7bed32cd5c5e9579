"""What the heavy cycle reads and writes of facts' age, and of entities' likeness."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows
from domain.knowledge.consolidation import ConsolidationSettings
from domain.knowledge.entities import Entity
from domain.memories.analysis import Vector
from graph.core.database import Database, Row
from graph.core.parameters import DAWN, native, seen_by
from graph.core.queries import in_slot
from graph.core.transactions import LockedScope
from graph.knowledge.entities import entity_from
from graph.memories.store import VectorIndex

ScoredEntities = list[tuple[Entity, float]]


class FactSupport(NamedTuple):
    """`said` is when the oldest of its memories were said."""

    id: str
    ever_distilled: bool
    said: list[datetime]


class FactConfidence(NamedTuple):
    id: str
    undecayed: float
    support: int
    stated_at: datetime
    faded: bool


async def due_to_distil(locked: LockedScope, skip: int, limit: int) -> list[str]:
    (row,) = await locked.run("facts_to_distil", now=locked.now, skip=skip, limit=limit)
    return list(row["ids"])


async def support(locked: LockedScope, ids: Sequence[str], oldest: int) -> list[FactSupport]:
    (row,) = await locked.run("read_support", ids=ids, limit=oldest, now=locked.now)
    return [FactSupport(id, ever, [native(at) for at in said]) for id, ever, said in row["facts"]]


async def mark(
    locked: LockedScope, times: Mapping[str, datetime | None], settings: ConsolidationSettings
) -> None:
    """Notes when each fact is distilled. A time that lies ahead is when it is due again."""
    rows = [
        {"id": id, "distilled": True}
        if at and at <= locked.now
        else {"id": id, "distilled": False, "next": at}
        for id, at in times.items()
    ]
    await locked.run(
        "mark_distilled", facts=rows, minSupport=settings.min_support, minAge=settings.min_age
    )


async def due_to_decay(locked: LockedScope, skip: int, limit: int) -> list[str]:
    (row,) = await locked.run("facts_to_decay", now=locked.now, skip=skip, limit=limit)
    return list(row["ids"])


async def confidence(locked: LockedScope, ids: Sequence[str]) -> list[FactConfidence]:
    (row,) = await locked.run("read_confidence", ids=ids)
    return [FactConfidence(id, c, n, native(at), faded) for id, c, n, at, faded in row["facts"]]


async def write_confidence(
    locked: LockedScope, values: Mapping[str, tuple[float, datetime | None]]
) -> None:
    """Stores each confidence with when it is due again, which is never for a faded fact."""
    rows = [{"id": id, "confidence": value, "next": at} for id, (value, at) in values.items()]
    await locked.run("write_confidence", facts=rows)


async def next_due(locked: LockedScope) -> datetime | None:
    (row,) = await locked.run("next_consolidation", dawn=DAWN, now=locked.now)
    due: datetime | None = native(row["due"])
    return due


async def due(
    database: Database, scope: Scope, slot: VectorIndex, skip: int, limit: int
) -> list[Entity]:
    (row,) = await database.run(
        "entities_to_link", scope=scope.key, fingerprint=slot.fingerprint, skip=skip, limit=limit
    )
    return [entity_from(each) for each in row["entities"]]


async def nearest(
    database: Database,
    scope: Scope,
    slot: VectorIndex,
    embedded: Sequence[tuple[Entity, Vector]],
    settings: ConsolidationSettings,
) -> dict[str, ScoredEntities]:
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
    slot: VectorIndex,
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
) -> dict[str, tuple[ScoredEntities, int]]:
    rows = await database.run(
        "similar_entities", **seen_by(view), ids=ids, skip=skip, limit=limit, now=now
    )
    return {row["id"]: (_scored(row["items"]), row["count"]) for row in rows}


@mapping_rows()
def _scored(pairs: list[tuple[Row, float]]) -> ScoredEntities:
    return [(entity_from(entity), similarity) for entity, similarity in pairs]
