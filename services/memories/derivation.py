"""Brings all that is derived up to date with a change to memories, in the change's transaction."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from domain.core.throttling import paced
from domain.events.events import Happened
from domain.knowledge.entities import YOU, Mention
from domain.knowledge.readings import Reading
from domain.knowledge.vocabulary import Vocabulary
from domain.memories.analysis import Analysis
from domain.memories.memories import Content, Memory
from domain.tasks.episodes import Episode
from extraction.changes.selection import may_have_statements
from extraction.text.cards import card_of
from extraction.text.names import key_of
from extraction.text.redaction import blanked
from graph.core.batches import Step, settled
from graph.core.transactions import LockedScope
from graph.documents import folders as documents
from graph.knowledge import changes, judging, sources, vocabulary
from graph.knowledge.names import StoredNames
from graph.memories import remember
from graph.memories.records import memory_uid
from services.documents import folders
from services.erasure.removal import erase_memories
from services.knowledge import reconcile as names
from services.knowledge.changes import follow_replacements
from services.knowledge.lineage import infer_links
from services.knowledge.reconcile import reconcile
from services.resources import Resources


async def derive(
    locked: LockedScope,
    resources: Resources,
    changed: Sequence[Memory],
    before: Sequence[Memory],
    analysed: Sequence[tuple[Memory, Analysis]],
    storing: Sequence[Step[None]] = (),
    promptly: bool = False,
) -> tuple[set[str], list[Happened]]:
    """`before` holds the former state of those `changed` that aren't new. `storing` are the
    steps that write the memories themselves, which share the first round trip. `promptly` says that
    this server will judge them as soon as they are committed.

    Returns the ids that stay pending, and the events to log.
    """
    terms, slot = vocabulary.at_lock(locked), resources.slot
    old = {memory.id: memory.content for memory in before}
    analysed = [(memory, without_actions(memory.content, each)) for memory, each in analysed]
    await remember.drop_passages(locked, [m for m, _ in analysed if m.id in old])
    passages = remember.write_passages(locked, analysed)
    carded = [(m, each, card_of(m.content.said, each)) async for m, each in paced(analysed)]
    outlines = remember.write_outlines(locked, slot, carded)
    parsed = [(m, each.reading, await given_in(m.content, terms)) for m, each in analysed]
    unchanged = {m.id for m, _ in analysed if m.content == old.get(m.id)}
    readings = sources.write_readings(parsed, resources.extractor, resources.tuning.llm, unchanged)
    now = {memory.id: (memory.content.conversation, memory.content.speaker) for memory in changed}
    departed = [m for m in before if (m.content.conversation, m.content.speaker) != now[m.id]]
    addressing = sources.update_parties(locked, changed, departed)
    read = sources.read(map(memory_uid, changed))
    named = settled(None) if before else _names_in(locked, parsed)
    steps: list[Step[Any]] = [*storing, next(passages, settled(None)), outlines, readings]
    states = await to_judge(resources, [memory for memory, _ in analysed])
    reworded = {m.id for m, _ in analysed if _judged_by(m.content) != _judged_by(old.get(m.id))}
    new = {memory_uid(memory) for memory, _ in analysed if memory.id in reworded}
    mark = resources.mark_of_judging() if promptly else None
    steps += [addressing, read, named, judging.queue(locked, states, new, mark)]
    revised = [memory_uid(memory) for memory in before if memory.id in reworded]
    restored = await changes.withdraw(locked, revised, erased=False)
    with resources.metrics.writing("storing"):
        replies = await locked.together("store_memories", *steps, slot=slot.number)
        for more in passages:
            await locked.together("store_memories", more, slot=slot.number)
    with resources.metrics.writing("knowledge"):
        events = await reconcile(
            locked,
            resources,
            terms,
            replies[addressing],
            read=replies[read],
            read_names=replies[named],
        )
    events += await follow_replacements(locked, resources, restored)
    await infer_links(locked, resources, changed, before)
    await documents.keep_readings(locked, analysed)
    events += await folders.refile(locked, changed, before)
    if orphaned := await folders.abstracts_left_behind(locked, changed, before):
        events += await erase_memories(resources, orphaned, locked)
    unjudged = {memory.id for memory, _ in analysed if states[memory_uid(memory)]} & reworded
    return replies[outlines] | unjudged, events


async def to_judge(resources: Resources, memories: Sequence[Memory]) -> dict[str, bool]:
    """By uid: whether the judge has anything to do."""
    judges = resources.analyser.judge is not None
    return {memory_uid(m): judges and may_have_statements(m.content) async for m in paced(memories)}


def _judged_by(content: Content | None) -> object:
    return content and (content.said, content.kind)


def _names_in(
    locked: LockedScope, parsed: Sequence[tuple[Memory, Reading, tuple[Mention, ...]]]
) -> Step[StoredNames | None]:
    """New memories' names can be read as they are stored, unless one is "you"."""
    used = {each for _, reading, given in parsed for each in (*reading.named, *given)}
    if not used or YOU in used:
        return settled(None)
    return names.look_up(locked, used)


def without_actions(content: Content, analysis: Analysis) -> Analysis:
    """An episode's actions would be hubs, associated with all that any task names."""
    if not isinstance(content.details, Episode):
        return analysis
    actions = set(map(key_of, content.details.steps))
    mentions = tuple(each for each in analysis.reading.mentions if each.key not in actions)
    return replace(analysis, reading=replace(analysis.reading, mentions=mentions))


async def given_in(content: Content, terms: Vocabulary) -> tuple[Mention, ...]:
    """The entities that the caller named, or that a pattern of theirs finds."""
    matched = []
    if terms.patterns and content.handling.parsed:
        # Many patterns, or one that is slow to match, would hold up every tenant's requests.
        matched = await asyncio.to_thread(terms.matches_in, blanked(content.text))
    named = (*matched, *content.entities)
    return tuple({key_of(n): Mention(key_of(n), n.strip(), type) for n, type in named}.values())
