"""Stores memories with what the models made of them, and brings their surroundings up to date."""

import asyncio
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from domain.core.throttling import paced
from domain.documents.sessions import CloseReason
from domain.events.events import NewEvent
from domain.knowledge.dates import DateSpan
from domain.knowledge.entities import YOU, Mention
from domain.knowledge.readings import Extraction
from domain.knowledge.vocabulary import Vocabulary
from domain.memories.analysis import Analysis, AnalysisInput
from domain.memories.memories import Content, Memory
from domain.memories.writes import Write
from domain.tasks.episodes import Episode
from extraction.changes.selection import may_have_statements
from extraction.text.cards import card_of
from extraction.text.names import key_of
from extraction.text.redaction import blanked
from graph.core.batches import BatchQuery, no_query
from graph.core.transactions import LockedScope
from graph.documents import sessions
from graph.documents.folders import keep_readings
from graph.knowledge import changes as replacements
from graph.knowledge import judging, sources, vocabulary
from graph.knowledge.names import StoredNames
from graph.memories import remember
from graph.memories.memories import set_parent
from graph.memories.records import memory_uid
from services.documents import folders
from services.erasure.removal import erase_memories
from services.knowledge.changes import follow_replacements
from services.knowledge.lineage import infer_links, link_replacements
from services.knowledge.reconcile import ChangedSources, look_up
from services.resources import Resources


@dataclass(frozen=True, kw_only=True)
class MemoryChanges:
    """All that one transaction changes in a scope's memories."""

    memories: Sequence[Memory]
    before: Mapping[str, Memory]
    """The stored state of those that aren't new."""
    analysed: Sequence[tuple[Memory, Analysis]]
    writes: Sequence[Write] = ()
    """Empty if the memories stay as they are, and only the models have read them anew."""
    judged_at_once: bool = False

    @classmethod
    def of(
        cls,
        writes: Sequence[Write],
        analyses: Mapping[AnalysisInput, Analysis],
        judged_at_once: bool = False,
    ) -> "MemoryChanges":
        analysed = (
            (m, analyses[m.content.analysis_input]) for write in writes for m in write.to_analyse
        )
        return cls(
            memories=[memory for write in writes for memory in write.changed.values()],
            before={id: w.before[id] for w in writes for id in w.changed if id in w.before},
            analysed=[(m, without_actions(m.content, each)) for m, each in analysed],
            writes=writes,
            judged_at_once=judged_at_once,
        )

    @classmethod
    def of_analyses(cls, analysed: Sequence[tuple[Memory, Analysis]]) -> "MemoryChanges":
        return cls(
            memories=[memory for memory, _ in analysed],
            before={memory.id: memory for memory, _ in analysed},
            analysed=[(m, without_actions(m.content, each)) for m, each in analysed],
        )

    @cached_property
    def reworded(self) -> set[str]:
        """The ids of those that the judge of changes must see anew."""
        old = {id: _judged_by(memory.content) for id, memory in self.before.items()}
        return {m.id for m, _ in self.analysed if _judged_by(m.content) != old.get(m.id)}


@dataclass(frozen=True, kw_only=True)
class StoredMemories:
    """What `store_memories` leaves for the later stages."""

    sources: ChangedSources = field(default_factory=ChangedSources)
    events: Sequence[NewEvent] = ()
    pending: Container[str] = ()
    dates: Mapping[str, tuple[DateSpan, ...]] = field(default_factory=dict)
    full_sessions: Sequence[str] = ()
    restored: Sequence[str] = ()
    """The uids that a revised memory had replaced, which may now hold again."""

    def as_read(self, memories: Sequence[Memory]) -> list[Memory]:
        """The memories as a read straight after the commit would give them."""
        return [
            replace(m, pending=m.id in self.pending, dates=self.dates[m.id])
            if m.id in self.dates
            else m
            for m in memories
        ]


async def store_memories(
    locked: LockedScope, resources: Resources, changes: MemoryChanges
) -> StoredMemories:
    """Writes memories, their sessions, passages and readings, and reads them back as sources."""
    memories, before, analysed = changes.memories, changes.before, changes.analysed
    if not memories:
        return StoredMemories()
    opening = sessions.opening(locked, resources.tuning.sessions, _new_turns(changes))
    storing = await remember.prepare(locked, memories, before) if changes.writes else []
    await remember.drop_passages(locked, [m for m, _ in analysed if m.id in before])
    revised = [memory_uid(m) for id, m in before.items() if id in changes.reworded]
    restored = await replacements.withdraw(locked, revised, erased=False)

    passages = remember.write_passages(locked, analysed)
    carded = [(m, each, card_of(m, each)) async for m, each in paced(analysed)]
    outlines = remember.write_outlines(locked, resources.slot, carded)
    terms = vocabulary.at_lock(locked)
    parsed = [(m, each.reading, await given_in(m.content, terms)) for m, each in analysed]
    same = {m.id for m, _ in analysed if m.id in before and m.content == before[m.id].content}
    readings = sources.write_readings(parsed, resources.extractor, resources.tuning.llm, same)
    unjudged = await to_judge(resources, [memory for memory, _ in analysed])
    reworded = {memory_uid(m) for m, _ in analysed if m.id in changes.reworded}
    mark = resources.mark_of_judging() if changes.judged_at_once else None
    queueing = judging.queue(locked, unjudged, reworded, mark)
    addressing = sources.update_parties(locked, memories, _departed(changes))
    read = sources.read(map(memory_uid, memories))
    named = no_query(None) if before else _names_in(locked, parsed)

    first = (opening, *storing, next(passages, no_query(None)), outlines, readings, queueing)
    send = partial(locked.run_batch, "store_memories", slot=resources.slot.number)
    replies = await send(*first, addressing, read, named)
    for more in passages:
        await send(more)
    to_be_judged = {m.id for m, _ in analysed if unjudged[memory_uid(m)]} & changes.reworded
    return StoredMemories(
        sources=ChangedSources(replies[addressing], read=replies[read], names=replies[named]),
        events=[*replies[opening].events, *(e for write in changes.writes for e in write.events)],
        pending=replies[outlines] | to_be_judged,
        dates={m.id: tuple(date.span for date in each.reading.dates) for m, each in analysed},
        full_sessions=replies[opening].full,
        restored=restored,
    )


async def follow_up(
    locked: LockedScope, resources: Resources, changes: MemoryChanges, stored: StoredMemories
) -> list[NewEvent]:
    """What only some writes need. For a plain new memory, none of it sends a statement."""
    memories, before, writes = changes.memories, list(changes.before.values()), changes.writes
    events = await follow_replacements(locked, resources, stored.restored)
    await infer_links(locked, resources, memories, before)
    await keep_readings(locked, changes.analysed)
    events += await folders.refile(locked, memories, before)
    if orphaned := await folders.abstracts_left_behind(locked, memories, before):
        events += await erase_memories(resources, orphaned, locked)
    events += await sessions.close(locked, stored.full_sessions, CloseReason.FULL)
    await remember.write_revisions(locked, [each for write in writes for each in write.revisions])
    for child, parent in (pair for write in writes for pair in write.parents.items()):
        await set_parent(locked, child, parent)
    replaced = [pair for write in writes for pair in write.replaced]
    return events + await link_replacements(locked, resources, replaced)


def _new_turns(changes: MemoryChanges) -> Counter[str]:
    """Counts them by session. A revision that stays in its session is none."""
    old = {id: memory.content.conversation for id, memory in changes.before.items()}
    sessions = ((memory.id, memory.content.conversation) for memory in changes.memories)
    return Counter(session for id, session in sessions if session and session != old.get(id))


def _departed(changes: MemoryChanges) -> list[Memory]:
    """The stored state of those whose session or speaker changes."""
    now = {m.id: (m.content.conversation, m.content.speaker) for m in changes.memories}
    before = changes.before.values()
    return [m for m in before if (m.content.conversation, m.content.speaker) != now[m.id]]


async def to_judge(resources: Resources, memories: Sequence[Memory]) -> dict[str, bool]:
    """Whether the judge has anything to do for each memory, by uid."""
    judges = resources.analyser.judge is not None
    return {memory_uid(m): judges and may_have_statements(m.content) async for m in paced(memories)}


def _judged_by(content: Content) -> object:
    return content.analysis_input, content.kind


def _names_in(
    locked: LockedScope, parsed: Sequence[tuple[Memory, Extraction, tuple[Mention, ...]]]
) -> BatchQuery[StoredNames | None]:
    """Reads new memories' names as they are stored, unless one of them is "you"."""
    used = {each for _, reading, given in parsed for each in (*reading.named, *given)}
    if not used or YOU in used:
        return no_query(None)
    return look_up(locked, used)


def without_actions(content: Content, analysis: Analysis) -> Analysis:
    """Drops an episode's actions from its entities. They would be linked to everything."""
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
