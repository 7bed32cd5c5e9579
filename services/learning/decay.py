"""The light cycle's steps: edges' decay, promotion and pruning, and memories' tiers."""

from collections.abc import Sequence
from dataclasses import replace

from domain.core.paging import BATCH
from domain.events.events import EventType, NewEvent
from domain.learning.associations import AssociationEdge, AssociationKind
from domain.learning.hebbian import ActivationCause, EdgeState, EdgeTier, state_of
from domain.memories.vitals import MemorySettings
from graph.core.parameters import id_in
from graph.core.transactions import LockedScope
from graph.learning import associations
from graph.memories import vitals
from services.operations.sweep import Sweep


async def review_edges(sweep: Sweep) -> None:
    tuning = sweep.resources.tuning

    async def review(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
        due = await associations.due(locked, skip, BATCH)
        traced = [(edge, trace) for edge in due if (trace := state_of(edge.pulses, tuning.edges))]
        reviews = [(*edge.reviewed(trace, locked.now), trace) for edge, trace in traced]
        alive = [(edge, trace) for edge, _, trace in reviews if locked.now < trace.fades_at]
        living = {edge.id for edge, _ in alive}
        faded = [edge for edge in due if edge.id not in living]
        events = [event for _, news, _ in reviews for event in news]
        events += await _reward(locked, tuning.memories, traced, faded)
        if due:
            await locked.run_one(
                associations.write(locked, alive, faded, tuning.edges, stored=living)
            )
        return len(due), events

    await sweep.drain(review)


async def promote_memories(sweep: Sweep) -> None:
    settings = sweep.resources.tuning.memories

    async def promote(locked: LockedScope, skip: int) -> tuple[int, list[NewEvent]]:
        due = await vitals.due_for_a_tier(locked, skip, BATCH)
        promoted = {id: each.promoted(locked.now, settings) for id, each in due.items()}
        await vitals.write(locked, promoted)
        moved = (id for id in due if promoted[id].tier is not due[id].tier)
        return len(due), [(EventType.PROMOTED, id) for id in moved]

    await sweep.drain(promote)


async def _reward(
    locked: LockedScope,
    settings: MemorySettings,
    edges: Sequence[tuple[AssociationEdge, EdgeState]],
    faded: Sequence[AssociationEdge],
) -> list[NewEvent]:
    """The importance that memories gain from promoted edges, and for orphaned entities."""
    earned: dict[str, EdgeTier] = {}
    for edge, trace in edges:
        for uid in _earners(edge, trace) if trace.tier > edge.tier else ():
            earned[uid] = max(trace.tier, earned.get(uid, trace.tier))
    unlinked = {
        end
        for edge in faded
        if edge.pair.kind is AssociationKind.ENTITIES
        for end in (edge.pair.source, edge.pair.target)
    }
    orphanings = (
        await associations.orphanings(locked, unlinked, settings.orphan_memories)
        if unlinked
        else []
    )
    before = await vitals.read(locked, {*earned, *(u for o in orphanings for u in o.memories)})

    after, events = dict(before), []
    for uid, tier in earned.items():
        if (id := id_in(uid)) in after and tier > after[id].edge_tier:
            after[id] = replace(after[id], edge_tier=tier)
            events.append((EventType.BOOSTED, id))
    for orphaning in orphanings:
        for id in map(id_in, orphaning.memories):
            after[id] = after[id].orphaned(orphaning.linked_since, orphaning.at)
    events += [
        (EventType.COMPENSATED, id) for id in after if after[id].orphanings > before[id].orphanings
    ]
    await vitals.write(locked, {id: after[id].recomputed(settings) for _, id in events})
    return events


def _earners(edge: AssociationEdge, trace: EdgeState) -> list[str]:
    """The memories at its ends, or else those whose activations earned it the tier."""
    pair = edge.pair
    if pair.kind is AssociationKind.ENTITIES:
        earning = trace.pulses[: trace.promoted_by]
        return [
            p.source for p in earning if p.source and p.cause is not ActivationCause.CONTRADICTED
        ]
    ends = {
        AssociationKind.MEMORIES: [pair.source, pair.target],
        AssociationKind.CUE: [pair.target],
    }
    return ends.get(pair.kind, [])
