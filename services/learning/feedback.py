"""Learning from callers' verdicts. All of it is stored in the caller's scope."""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from domain.core.errors import Conflict, NotFound
from domain.core.scopes import Reach, Scope, View
from domain.events.events import EventType, NewEvent
from domain.learning.associations import AssociationKind, NodePair
from domain.learning.feedback import (
    Feedback,
    FeedbackCounts,
    Posterior,
    Reputation,
    Trait,
    Verdict,
    posteriors,
    traits_of,
)
from domain.learning.hebbian import DAY, ActivationCause, EdgeActivation
from extraction.text.terms import content_terms_of, fold
from graph.core.transactions import LockedScope
from graph.events import events
from graph.knowledge import entities
from graph.learning import associations
from graph.learning import feedback as stored
from graph.learning.feedback import JudgedMemory
from graph.memories import vitals
from services.learning import association_updates
from services.recall.candidates import ResolvedQuery, resolve
from services.recall.search import parse_query
from services.resources import Caller

_EVENTS = {
    Verdict.HELPFUL: EventType.HELPED,
    Verdict.MISLEADING: EventType.MISLED,
    Verdict.NEUTRAL: EventType.ACCESSED,
}
_UNNAMED = ("CONCEPT", "THING")


async def learn(caller: Caller, path: str | None, feedback: Feedback) -> FeedbackCounts:
    scope, view = caller.writing(path), caller.reading(path, Reach.ALL)
    feedback.check(caller.limits)
    given = await _with_tracked_recall(caller, scope, feedback)
    asked = None
    if given.query and given.verdict is not Verdict.NEUTRAL:
        query = caller.redactor.text(given.query)
        asked, _ = await resolve(parse_query(caller, replace(view, subtree=False), query))

    async def apply(locked: LockedScope) -> FeedbackCounts:
        key = feedback.idempotency_key
        receipt, content = locked.hash("feedback", key), locked.hash(feedback.content)
        if key and (earlier := await stored.receipt(locked, receipt)):
            if earlier[0] != content:
                raise Conflict("idempotencyKey was used for other feedback")
            return earlier[1]
        learned, new_events = await _learn(caller, locked, view, given, asked)
        if key:
            until = locked.now + DAY * caller.tuning.feedback.idempotency_days
            await stored.write_receipt(locked, receipt, content, learned, until)
        await events.append(locked, new_events)
        return learned

    return await caller.write(scope, apply)


async def track(caller: Caller, scope: Scope, question: str, memories: Sequence[str]) -> str:
    """Keeps a recall for feedback, and returns its id. `memories` are uids."""
    id, until = secrets.token_hex(16), caller.now + DAY * caller.tuning.feedback.tracked_days
    text = caller.redactor.text(question)
    with caller.resources.admission.writing():
        await caller.write(scope, lambda locked: stored.track(locked, id, text, memories, until))
    return id


async def reputations(caller: Caller, ids: Sequence[str], path: str | None) -> list[Reputation]:
    """The memories' reputations now, in the scope at `path`, or else in each one's own."""
    judge = None if path is None else caller.reading(path, Reach.SCOPE).scope
    found = await stored.reputations(caller.database, caller.key.horizon, ids, judge)
    return [found.get(id, Reputation()).aged(caller.now, caller.tuning.feedback) for id in ids]


async def posteriors_of(caller: Caller, path: str | None, reach: Reach) -> list[Posterior]:
    tally = await stored.tally(caller.database, caller.reading(path, reach))
    return posteriors(tally, caller.tuning.feedback)


async def _with_tracked_recall(caller: Caller, scope: Scope, feedback: Feedback) -> Feedback:
    if not feedback.recall_id:
        return feedback
    found = await stored.tracked(caller.database, scope, feedback.recall_id, caller.now)
    if found is None:
        raise NotFound(f"This scope has no tracked recall {feedback.recall_id!r}; it may be over")
    query, hits = found
    return replace(
        feedback, query=query, memory_ids=feedback.memory_ids if feedback.names_any else hits
    )


async def _learn(
    caller: Caller, locked: LockedScope, view: View, feedback: Feedback, asked: ResolvedQuery | None
) -> tuple[FeedbackCounts, list[NewEvent]]:
    verdict, tuning = feedback.verdict, caller.tuning
    facts = await stored.judged_facts(locked, view, feedback.fact_ids, tuning.feedback.fact_sources)
    ids = list(dict.fromkeys([*feedback.memory_ids, *(id for f in facts for id in f.memories)]))
    memories = await stored.judged_memories(
        locked, view, ids, asked.question.terms if asked else ()
    )
    named = await entities.by_ids(locked.transaction, view, feedback.entity_ids)
    _require("memory", feedback.memory_ids, (memory.id for memory in memories))
    _require("fact", feedback.fact_ids, (fact.id for fact in facts))
    _require("entity", feedback.entity_ids, (entity.id for entity in named))

    await _rate(caller, locked, verdict, memories, asked)
    new_events: list[NewEvent] = [(_EVENTS[verdict], memory.id) for memory in memories]
    if verdict is Verdict.NEUTRAL:
        return FeedbackCounts(len(memories), 0, 0), new_events

    helped = verdict is Verdict.HELPFUL
    pulse = EdgeActivation(
        locked.now, ActivationCause.CONFIRMED if helped else ActivationCause.CONTRADICTED
    )
    groups = [fact.entities for fact in facts]
    groups.append([entity.id for entity in named if entity.scope == locked.scope])
    pulses = await _pulses_among(caller, locked, pulse, memories, groups, asked)
    if asked and memories:
        cue = await _store_cue(caller, locked, asked)
        opposite = pulse._replace(
            cause=ActivationCause.CONTRADICTED if helped else ActivationCause.CONFIRMED
        )
        for memory in memories:
            pulses[NodePair(AssociationKind.CUE, cue, memory.uid)] = pulse
            pulses[NodePair(AssociationKind.WARNING, cue, memory.uid)] = opposite
    new_events += await association_updates.activate(locked, tuning.edges, pulses)
    moved = sum(type is not EventType.EDGE_PRUNED for type, _ in new_events)
    return FeedbackCounts(len(memories), moved * helped, moved * (not helped)), new_events


def cue_id(locked: LockedScope, text: str) -> str:
    return locked.hash("cue", " ".join(fold(text).split()))


async def _store_cue(caller: Caller, locked: LockedScope, asked: ResolvedQuery) -> str:
    text, resources = asked.question.text, caller.resources
    id, vector = cue_id(locked, text), asked.vector
    if vector is not None:
        vector = resources.analyser.embedder.baseline.centre(vector)
    await stored.write_cue(locked, resources.slot, id, text, asked.text, _names(asked), vector)
    return id


def _names(asked: ResolvedQuery) -> list[str]:
    """The terms that any rewording keeps."""
    named = (each for each in asked.named if each.type not in _UNNAMED)
    terms = {term for each in named for term in content_terms_of(each.key)}
    return sorted(terms.intersection(asked.question.terms))


async def _rate(
    caller: Caller,
    locked: LockedScope,
    verdict: Verdict,
    memories: Sequence[JudgedMemory],
    asked: ResolvedQuery | None,
) -> None:
    """Moves their reputations, the scope's posteriors, and the importance of the scope's own."""
    now, settings, worth = locked.now, caller.tuning.feedback, caller.tuning.memories
    helped = verdict is Verdict.HELPFUL
    traits: Counter[Trait] = Counter()
    if verdict is not Verdict.NEUTRAL:
        terms = len(asked.question.terms) if asked else 0
        for each in memories:
            coverage, age = each.terms / (terms or 1), (now - each.said_at) / DAY
            has = traits_of(coverage, age, each.vitals.importance, settings)
            traits.update([Trait.ANY, *(trait for trait in has if has[trait])])
        own = {each.id: each.vitals for each in memories if each.own}
        moved = {id: v.helped(now, worth) if helped else v.misled(worth) for id, v in own.items()}
        await vitals.write(locked, {id: each.recomputed(worth) for id, each in moved.items()})
    await stored.write_reputations(
        locked,
        {each.uid: each.reputation.judged(verdict, now, settings) for each in memories},
        {trait: (count, 0) if helped else (0, count) for trait, count in traits.items()},
    )


async def _pulses_among(
    caller: Caller,
    locked: LockedScope,
    pulse: EdgeActivation,
    memories: Sequence[JudgedMemory],
    groups: Sequence[Sequence[str]],
    asked: ResolvedQuery | None,
) -> dict[NodePair, EdgeActivation]:
    """Pulses among the scope's own memories, and among the entities of each and of the query.

    `groups` are further entities that were judged together, the last being those named by id.
    """
    settings, own = caller.tuning.edges, [memory for memory in memories if memory.own]
    named = asked.named if asked else []
    cues = sorted({each.id for each in named if each.scope == locked.scope.key})
    cues = cues[: settings.per_memory // 2]

    def entity_pairs(group: Sequence[str]) -> list[NodePair]:
        pairs = association_updates.pairs_among(AssociationKind.ENTITIES, [*cues, *group], settings)
        return [pair for pair in pairs if pair.source in group or pair.target in group]

    pairs = association_updates.pairs_among(
        AssociationKind.MEMORIES, [memory.uid for memory in own], settings
    )
    pairs += [pair for group in groups for pair in entity_pairs(group)]
    if groups[-1] and not entity_pairs(groups[-1]):
        around = (await locked.run_one(associations.read(locked, around=groups[-1]))).edges
        pairs += [edge.pair for edge in around if edge.lives(locked.now, settings)]
    pulses = dict.fromkeys(pairs, pulse)
    for memory in own:
        pulses |= dict.fromkeys(entity_pairs(memory.entities), pulse._replace(source=memory.uid))
    return pulses


def _require(what: str, wanted: Sequence[str], found: Iterable[str]) -> None:
    if missing := set(wanted).difference(found):
        raise NotFound(f"This scope sees no {what} with the id {min(missing)!r}")
