"""The heavy cycle's steps for knowledge: facts are distilled or fade, and entities are linked."""

import logging
from collections.abc import Sequence

import numpy as np

from domain.core.paging import BATCH, Page, PageRequest
from domain.events.events import EventType, NewEvent
from domain.knowledge.consolidation import (
    ConsolidationSettings,
    centred,
    decayed,
    distilled_at,
    most_similar,
    next_decay,
)
from domain.knowledge.entities import Entity
from domain.memories.analysis import Vector
from graph.core.transactions import LockedScope
from graph.knowledge import consolidation
from services.operations.sweep import Sweep
from services.resources import Caller, Resources

EmbeddedEntities = list[tuple[Entity, Vector]]

log = logging.getLogger(__name__)


async def distil_extracted(sweep: Sweep) -> None:
    async def batch(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
        ids = await consolidation.due_to_distil(locked, skip, BATCH)
        return len(ids), await mark_distilled(locked, sweep.resources.tuning.consolidation, ids)

    await sweep.drain(batch)


async def decay_facts(sweep: Sweep) -> None:
    async def batch(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
        ids = await consolidation.due_to_decay(locked, skip, BATCH)
        return len(ids), await write_confidence(locked, sweep.resources.tuning.consolidation, ids)

    await sweep.drain(batch)


async def mark_distilled(
    locked: LockedScope, settings: ConsolidationSettings, ids: Sequence[str]
) -> list[NewEvent]:
    if not ids:
        return []
    facts = await consolidation.support(locked, ids, settings.min_support)
    times = {fact.id: distilled_at(fact.said, settings) for fact in facts}
    await consolidation.mark(locked, times, settings)
    return [
        (EventType.FACT_DISTILLED, fact.id)
        for fact in facts
        if not fact.ever_distilled and (at := times[fact.id]) and at <= locked.now
    ]


async def write_confidence(
    locked: LockedScope, settings: ConsolidationSettings, ids: Sequence[str]
) -> list[NewEvent]:
    """Stores facts' decayed confidence for people who look at Neo4j. Reads don't use it."""
    if not ids:
        return []
    values, new_events = {}, []
    for fact in await consolidation.confidence(locked, ids):
        terms = (fact.undecayed, fact.support, locked.now - fact.stated_at, settings)
        wait = next_decay(*terms)
        values[fact.id] = (decayed(*terms), None if wait is None else locked.now + wait)
        if wait is None and not fact.faded:
            new_events.append((EventType.FACT_FADED, fact.id))
    await consolidation.write_confidence(locked, values)
    return new_events


async def link_entities(sweep: Sweep) -> None:
    resources, skip = sweep.resources, 0
    # The index holds neither the batch at hand nor, in a dry run, those before it.
    unindexed: EmbeddedEntities = []
    while due := await consolidation.due(
        resources.database, sweep.scope, resources.slot, skip, BATCH
    ):
        embedded = await _embed(resources, due)
        if len(embedded) < len(due):
            log.warning("The embedder failed on entities' names; they stay due")
        if not embedded:
            return
        unindexed = unindexed + embedded if sweep.dry else embedded
        await _link(sweep, embedded, unindexed)
        if len(due) < BATCH:
            return
        skip += len(due) if sweep.dry else len(due) - len(embedded)


async def similar(
    caller: Caller, ids: Sequence[str], window: PageRequest
) -> list[Page[tuple[Entity, float]]]:
    found = await consolidation.similar(
        caller.database, caller.key.horizon, ids, window.number(0), window.fetch, caller.now
    )
    return [window.ranked(*found.get(id, ([], 0))) for id in ids]


async def _embed(resources: Resources, entities: Sequence[Entity]) -> EmbeddedEntities:
    analyser = resources.analyser
    vectors = await analyser.embed_passages([(None, entity.name) for entity in entities])
    return [
        (entity, centred(vector, analyser.embedder.baseline))
        for entity, vector in zip(entities, vectors, strict=True)
        if not isinstance(vector, Exception)
    ]


async def _link(sweep: Sweep, embedded: EmbeddedEntities, unindexed: EmbeddedEntities) -> None:
    resources = sweep.resources
    settings, slot = resources.tuning.consolidation, resources.slot
    indexed = await consolidation.nearest(resources.database, sweep.scope, slot, embedded, settings)
    cosines = np.stack([v for _, v in embedded]) @ np.stack([v for _, v in unindexed]).T
    links = {}
    for (entity, _), row in zip(embedded, cosines, strict=True):
        nearest = np.argsort(-row)[: settings.similar_candidates + 1]
        fresh = [(unindexed[index][0], float(row[index])) for index in nearest]
        links[entity.id] = most_similar(entity, [*indexed[entity.id], *fresh], settings)

    async def write(locked: LockedScope) -> list[NewEvent]:
        linked = await consolidation.write(locked, slot, embedded, links)
        return [(EventType.ENTITY_LINKED, id) for id in linked]

    await sweep.commit(write)
