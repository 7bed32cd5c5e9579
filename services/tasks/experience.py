"""Turns new episodes' lessons into facts, and steps that keep succeeding into procedures."""

import logging
from collections.abc import Collection, Sequence
from functools import partial

from domain.core.paging import BATCH
from domain.core.scopes import View
from domain.events.events import EventType, NewEvent
from domain.knowledge.claims import Claim, FactType
from domain.knowledge.entities import UNKNOWN_TYPE, Mention
from domain.knowledge.readings import Extraction
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import Content, Memory
from domain.tasks.episodes import Episode, Outcome, Outcomes, Procedure
from domain.tasks.experience import LESSON, keeps_succeeding, procedure_from, supports
from extraction.text.names import key_of
from extraction.text.terms import content_terms_of
from extraction.validators import vetted
from graph.core.database import Runner
from graph.core.transactions import LockedScope
from graph.knowledge import patterns
from graph.memories import memories
from graph.memories.generated import link, outdated
from graph.memories.records import memory_uid
from graph.tasks import experience
from services.knowledge.reconcile import reconcile
from services.memories import generated
from services.memories.generated import GeneratedMemory, PreparedMemories
from services.operations.sweep import Sweep
from services.resources import Resources
from services.tasks.procedures import LEARNED

_FEWEST_STEPS = 2
_MOST_SOURCES_READ = 20

log = logging.getLogger(__name__)


async def consolidate(sweep: Sweep) -> None:
    database, skip = sweep.resources.database, 0
    rolled_back: set[str] = set()
    while due := await experience.due(database, sweep.scope, sweep.now, skip, BATCH):
        routines = _routines(due) - rolled_back
        known = await _procedures(database, sweep, routines)
        proposed = await _propose(sweep, routines - known.keys())
        prepared = await generated.prepare(sweep.resources, proposed)
        await sweep.commit(partial(_learn, sweep, due, prepared))
        if sweep.dry:
            skip += BATCH
            rolled_back |= routines


async def _learn(
    sweep: Sweep, due: Sequence[Memory], prepared: PreparedMemories, locked: LockedScope
) -> list[NewEvent]:
    """What has changed since it was read stays due."""
    stored, new_events = await generated.store(locked, sweep.resources, prepared)
    new_events += [(EventType.PROCEDURE_LEARNED, memory.id) for memory in stored.values()]
    missed = {made.name for made, _ in prepared} - stored.keys()
    stale = await outdated(locked, due)
    due = [
        memory
        for memory in due
        if memory.id not in stale and LEARNED + _episode(memory).routine not in missed
    ]
    await _add_sources(locked, sweep, due)
    await experience.mark_learned(locked, due)
    return new_events + await _state_lessons(locked, sweep.resources, due)


async def _propose(sweep: Sweep, routines: Collection[str]) -> list[GeneratedMemory]:
    database, settings = sweep.resources.database, sweep.resources.tuning.experience
    latest = await experience.latest_of(
        database, sweep.scope, routines, sweep.now, settings.routine_episodes
    )
    proposed = []
    for routine, outcomes in latest.items():
        if not keeps_succeeding(Outcomes.of(list(outcomes.values())), settings):
            continue
        ids = [id for id, outcome in outcomes.items() if outcome is Outcome.SUCCESS]
        most = max(_MOST_SOURCES_READ, settings.min_successes)
        read = await memories.by_ids(database, View(sweep.scope), ids[:most])
        successes = [memory for memory in read if _routines([memory]) == {routine}]
        if len(successes) >= settings.min_successes:
            proposed.append(_generated(routine, successes, sweep))
    return proposed


def _generated(routine: str, successes: Sequence[Memory], sweep: Sweep) -> GeneratedMemory:
    """A learned procedure. Each source has all its words, so it stays until the last is erased."""
    fewest = sweep.resources.tuning.experience.min_successes
    procedure = procedure_from(list(map(_episode, successes)), fewest, content_terms_of)
    content = Content(
        text=procedure.text,
        kind=MemoryKind.PROCEDURE,
        at=sweep.now,
        details=procedure,
        author=Author.RULES,
    )
    sources = [memory for memory in successes if supports(_episode(memory), procedure)]
    return GeneratedMemory(name=LEARNED + routine, content=content, sources=sources, quotes=False)


async def _add_sources(locked: LockedScope, sweep: Sweep, due: Sequence[Memory]) -> None:
    """Adds sources to learned procedures, which are never rewritten and so keep their feedback."""
    learned, links = await _procedures(locked.transaction, sweep, _routines(due)), []
    for memory in due:
        episode = _episode(memory)
        made = learned.get(episode.routine)
        if made and made.content.author is Author.RULES and episode.outcome is Outcome.SUCCESS:
            procedure = made.content.details
            if isinstance(procedure, Procedure) and supports(episode, procedure):
                links.append((made.id, memory.id, False))
    await link(locked, links)


async def _procedures(runner: Runner, sweep: Sweep, routines: Collection[str]) -> dict[str, Memory]:
    """The procedures that have been learned, by their routine."""
    names = [generated.external_id(LEARNED + routine) for routine in routines]
    found = await memories.by_external_ids(runner, sweep.scope, names)
    return {generated.name_of(memory).removeprefix(LEARNED): memory for memory in found}


async def _state_lessons(
    locked: LockedScope, resources: Resources, due: Sequence[Memory]
) -> list[NewEvent]:
    """Turns lessons into claims, kept on their episodes so that they are erased with them."""
    claims = {memory_uid(m): _claims(m, resources) for m in due if _episode(m).lessons}
    if not claims:
        return []
    await patterns.write(locked, claims)
    new_events = await reconcile(locked, resources, claims)
    formed = [id for type, id in new_events if type is EventType.FACT_FORMED]
    return new_events + [(EventType.LESSON_LEARNED, id) for id in formed]


def _claims(memory: Memory, resources: Resources) -> Sequence[Claim]:
    episode = _episode(memory)
    subject = (episode.task_type or memory.content.agent_id or "agent").strip()
    claims = tuple(
        Claim(
            subject=Mention(key_of(subject), subject, UNKNOWN_TYPE),
            predicate=LESSON,
            object=Mention(key_of(lesson), lesson.strip(), UNKNOWN_TYPE),
            type=FactType.PROCEDURE,
            confidence=resources.tuning.experience.lesson_confidence,
        )
        for lesson in episode.lessons
    )
    try:
        return vetted(Extraction(claims=claims), episode.text, resources.analyser.validators).claims
    except Exception as error:
        log.warning("A validator failed (%s); some lessons are left out", type(error).__name__)
        return ()


def _routines(found: Sequence[Memory]) -> set[str]:
    details = (memory.content.details for memory in found)
    return {e.routine for e in details if isinstance(e, Episode) and len(e.steps) >= _FEWEST_STEPS}


def _episode(memory: Memory) -> Episode:
    assert isinstance(memory.content.details, Episode)
    return memory.content.details
