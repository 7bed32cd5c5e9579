"""Links new and renamed entities to the most similar ones of their scope."""

import logging
from collections.abc import Sequence

import numpy as np

from domain.analysis import Vector
from domain.batching import BATCH
from domain.entities import Entity
from domain.events import EventType, Happened
from domain.paging import Page, Window
from domain.similarity import centred, most_similar
from graph import similarity
from graph.scopes import LockedScope
from services.resources import Caller, Resources
from services.sweep import Sweep

Embedded = list[tuple[Entity, Vector]]

log = logging.getLogger(__name__)


async def link_entities(sweep: Sweep) -> None:
    resources, skip = sweep.resources, 0
    # The index holds neither the batch at hand nor, in a dry run, those before it.
    unindexed: Embedded = []
    while due := await similarity.due(resources.database, sweep.scope, resources.slot, skip, BATCH):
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
    caller: Caller, ids: Sequence[str], window: Window
) -> list[Page[tuple[Entity, float]]]:
    found = await similarity.similar(
        caller.database, caller.key.horizon, ids, window.number(0), window.fetch, caller.now
    )
    return [window.ranked(*found.get(id, ([], 0))) for id in ids]


async def _embed(resources: Resources, entities: Sequence[Entity]) -> Embedded:
    analyser = resources.analyser
    vectors = await analyser.embed_passages([(None, entity.name) for entity in entities])
    return [
        (entity, centred(vector, analyser.embedder.background))
        for entity, vector in zip(entities, vectors, strict=True)
        if not isinstance(vector, Exception)
    ]


async def _link(sweep: Sweep, embedded: Embedded, unindexed: Embedded) -> None:
    resources = sweep.resources
    settings, slot = resources.tuning.consolidation, resources.slot
    indexed = await similarity.nearest(resources.database, sweep.scope, slot, embedded, settings)
    cosines = np.stack([v for _, v in embedded]) @ np.stack([v for _, v in unindexed]).T
    links = {}
    for (entity, _), row in zip(embedded, cosines, strict=True):
        nearest = np.argsort(-row)[: settings.similar_candidates + 1]
        fresh = [(unindexed[index][0], float(row[index])) for index in nearest]
        links[entity.id] = most_similar(entity, [*indexed[entity.id], *fresh], settings)

    async def write(locked: LockedScope) -> list[Happened]:
        linked = await similarity.write(locked, slot, embedded, links)
        return [(EventType.ENTITY_LINKED, id) for id in linked]

    await sweep.commit(write)
