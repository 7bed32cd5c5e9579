"""Loading what use and feedback taught. An edge that is there gains the activations it lacks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from domain.core.scopes import Reach
from domain.learning.associations import AssociationEdge, AssociationKind, NodePair
from domain.learning.hebbian import ActivationCause, EdgeActivation, state_of, thinned
from domain.memories.analysis import Vector
from domain.transfer.learning import (
    AssociationRecord,
    CueRecord,
    LearningPart,
    OutcomesRecord,
    Reference,
    ReputationRecord,
)
from graph.core.parameters import uid
from graph.core.transactions import LockedScope
from graph.learning import associations as edges
from graph.learning import feedback
from graph.transfer import existing, load
from services.learning.feedback import cue_id
from services.transfer.load_job import LoadJob, LoadResult


async def associations(
    job: LoadJob, records: Sequence[AssociationRecord], locked: LockedScope
) -> LoadResult:
    entities = await existing.entity_ids(locked, {k for r in records for k in r.entities or ()})
    memories = await _memory_uids(job, locked, (end for r in records for end in r.memories or ()))
    learned = {}
    for record in records:
        if record.entities:
            kind, (one, other) = AssociationKind.ENTITIES, map(entities.get, record.entities)
        else:
            kind, (one, other) = AssociationKind.MEMORIES, map(memories.get, record.memories or ())
        if one and other and one != other:
            learned[NodePair.mutual(kind, one, other)] = record.edge
    return LoadResult(len(await _learn(job, locked, learned)))


async def cues(job: LoadJob, records: Sequence[CueRecord], locked: LockedScope) -> LoadResult:
    memories = await _memory_uids(job, locked, (a.memory for each in records for a in each.answers))
    learned: dict[NodePair, LearningPart] = {}
    slot = job.caller.resources.slot
    for cue in records:
        id = cue_id(locked, cue.text)
        answers = {
            NodePair(
                AssociationKind.WARNING if a.warning else AssociationKind.CUE, id, memory
            ): a.edge
            for a in cue.answers
            if (memory := memories.get(a.memory)) and _ever_strengthened(a.edge)
        }
        if answers:
            names, vector = list(cue.names), _vector(job, cue)
            await feedback.write_cue(locked, slot, id, cue.text, cue.embedded, names, vector)
            learned |= answers
    return LoadResult(len({pair.source for pair in await _learn(job, locked, learned)}))


async def reputations(
    job: LoadJob, records: Sequence[ReputationRecord], locked: LockedScope
) -> LoadResult:
    uids = await _memory_uids(job, locked, (each.memory for each in records))
    found = {uids[each.memory]: each for each in records if each.memory in uids}
    return LoadResult(await load.reputations(locked, found))


async def track_records(
    job: LoadJob, records: Sequence[OutcomesRecord], locked: LockedScope
) -> LoadResult:
    uids = await _memory_uids(job, locked, (each.memory for each in records))
    found = {uids[each.memory]: each for each in records if each.memory in uids}
    return LoadResult(await load.track_records(locked, found))


async def _memory_uids(
    job: LoadJob, locked: LockedScope, references: Iterable[Reference]
) -> dict[Reference, str]:
    """The uids of those memories on which this key could give feedback in this scope."""
    scope, view = locked.scope, job.caller.reading(locked.scope.path, Reach.ALL)
    homes = {r: scope if r.scope is None else job.scope_at(r.scope) for r in set(references)}
    if not homes:
        return {}
    known = await existing.memories(
        locked.transaction, scope, ((h, r.id) for r, h in homes.items())
    )
    ids = {r: r.id if r.scope is None else known.id_in(home, r.id) for r, home in homes.items()}
    return {
        reference: uid(scope.tenant, id)
        for reference, id in ids.items()
        if id in known.scopes and view.sees(known.scopes[id])
    }


async def _learn(
    job: LoadJob, locked: LockedScope, learned: Mapping[NodePair, LearningPart]
) -> list[NodePair]:
    """Returns those that changed."""
    settings = job.caller.tuning.edges
    stored = {edge.pair: edge for edge in (await locked.run_one(edges.read(locked, learned))).edges}
    written = []
    for pair, pulses in (await _pulses(locked, learned)).items():
        learning, old = learned[pair], stored.get(pair)
        if old:
            pulses = [*old.pulses, *(Counter(pulses) - Counter(old.pulses)).elements()]
        trace = state_of(thinned(pulses, settings), settings)
        if trace and not (old and old.pulses == trace.pulses):
            marks = learning.tier, learning.potentiation, learning.faded
            written.append(
                (old or AssociationEdge(edges.id_of(locked, pair), pair, (), *marks), trace)
            )
    if written:
        known = {edge.id for edge in stored.values()}
        formed = [edge.id for edge, _ in written if edge.id not in known]
        await locked.run_one(
            edges.write(locked, written, [], settings, stored=known, formed=formed)
        )
    return [edge.pair for edge, _ in written]


async def _pulses(
    locked: LockedScope, learned: Mapping[NodePair, LearningPart]
) -> dict[NodePair, list[EdgeActivation]]:
    """Each pair's activations, but for those whose source is missing, which couldn't be erased."""
    scope, every = locked.scope, [each for edge in learned.values() for each in edge.activations]
    known = await existing.memories(
        locked.transaction, scope, ((scope, a.memory) for a in every if a.memory)
    )
    assertions = await existing.assertion_uids(locked, {a.assertion for a in every if a.assertion})

    def source_of(memory: str | None, assertion: str | None) -> str | None:
        if memory:
            return (id := known.id_in(scope, memory)) and uid(scope.tenant, id)
        return assertions.get(assertion) if assertion else ""

    return {
        pair: [
            EdgeActivation(each.at, ActivationCause[each.cause.upper()], source)
            for each in edge.activations
            if (source := source_of(each.memory, each.assertion)) is not None
        ]
        for pair, edge in learned.items()
    }


def _ever_strengthened(edge: LearningPart) -> bool:
    """Whether it makes an edge. A cue must have one, to be erased with."""
    return any(
        each.cause != "contradicted" and not (each.memory or each.assertion)
        for each in edge.activations
    )


def _vector(job: LoadJob, cue: CueRecord) -> Vector | None:
    """A cue's vector from the export. Without one, a job embeds the cue."""
    if not (raw := job.vector_bytes(cue.vector, 4)):
        return None
    vector = np.frombuffer(raw, "<f4").astype(np.float32)
    return vector if np.all(np.abs(vector) <= 1) and np.linalg.norm(vector) > 0.5 else None
