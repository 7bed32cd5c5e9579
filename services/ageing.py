"""What time does to facts: repeated ones are distilled, and unrepeated ones fade."""

from collections.abc import Sequence

from domain.batching import BATCH
from domain.consolidation import ConsolidationSettings, decayed, distilled_at, next_decay
from domain.events import EventType, Happened
from graph import ageing
from graph.scopes import LockedScope
from services.sweep import Sweep


async def distil_extracted(sweep: Sweep) -> None:
    async def batch(locked: LockedScope, skip: int) -> tuple[int, list[Happened]]:
        ids = await ageing.due_to_distil(locked, skip, BATCH)
        return len(ids), await mark_distilled(locked, sweep.resources.tuning.consolidation, ids)

    await sweep.drain(batch)


async def decay_facts(sweep: Sweep) -> None:
    async def batch(locked: LockedScope, skip: int) -> tuple[int, list[Happened]]:
        ids = await ageing.due_to_decay(locked, skip, BATCH)
        return len(ids), await write_confidence(locked, sweep.resources.tuning.consolidation, ids)

    await sweep.drain(batch)


async def mark_distilled(
    locked: LockedScope, settings: ConsolidationSettings, ids: Sequence[str]
) -> list[Happened]:
    if not ids:
        return []
    facts = await ageing.support(locked, ids, settings.min_support)
    times = {fact.id: distilled_at(fact.said, settings) for fact in facts}
    await ageing.mark(locked, times, settings)
    return [
        (EventType.FACT_DISTILLED, fact.id)
        for fact in facts
        if not fact.ever_distilled and (at := times[fact.id]) and at <= locked.now
    ]


async def write_confidence(
    locked: LockedScope, settings: ConsolidationSettings, ids: Sequence[str]
) -> list[Happened]:
    """Reads don't use what this writes: it is there for those who look at Neo4j."""
    if not ids:
        return []
    values, happened = {}, []
    for fact in await ageing.confidence(locked, ids):
        terms = (fact.undecayed, fact.support, locked.now - fact.stated_at, settings)
        wait = next_decay(*terms)
        values[fact.id] = (decayed(*terms), None if wait is None else locked.now + wait)
        if wait is None and not fact.faded:
            happened.append((EventType.FACT_FADED, fact.id))
    await ageing.write_confidence(locked, values)
    return happened
