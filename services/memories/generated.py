"""Memories that the jobs make from others: summaries, abstracts, episodes and procedures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.core.paging import Page, PageRequest
from domain.events.events import EventType, NewEvent
from domain.memories.analysis import Analysis
from domain.memories.memories import GENERATED_PREFIX, Content, Draft, Memory
from domain.memories.writes import Write
from graph.core.transactions import LockedScope
from graph.memories import generated, memories
from services.erasure.removal import erase_memories
from services.memories.commits import apply_changes
from services.memories.storing import MemoryChanges
from services.resources import Caller, Resources


@dataclass(frozen=True, kw_only=True)
class GeneratedMemory:
    """`name` is unique in the scope, and what had it before is replaced without a revision.

    One that `quotes` its sources is erased with any of them, and another with the last.
    """

    name: str
    content: Content
    sources: Sequence[Memory]
    quotes: bool = True


PreparedMemories = Sequence[tuple[GeneratedMemory, Analysis]]


def external_id(name: str) -> str:
    return GENERATED_PREFIX + name


def name_of(memory: Memory) -> str:
    return (memory.external_id or "").removeprefix(GENERATED_PREFIX)


async def prepare(resources: Resources, made: Sequence[GeneratedMemory]) -> PreparedMemories:
    """Runs the models, so it comes before the lock."""
    analyses = await resources.analyser.analyse([each.content.analysis_input for each in made])
    return list(zip(made, analyses, strict=True))


async def store(
    locked: LockedScope, resources: Resources, prepared: PreparedMemories
) -> tuple[dict[str, Memory], list[NewEvent]]:
    """Returns what it stored, by name. It leaves out one whose source has changed or gone."""
    names = [external_id(made.name) for made, _ in prepared]
    holders = await memories.by_external_ids(locked.transaction, locked.scope, names)
    outdated = await generated.outdated(locked, [m for made, _ in prepared for m in made.sources])
    ready = {
        external_id(made.name): (made, analysis)
        for made, analysis in prepared
        if outdated.isdisjoint(source.id for source in made.sources)
    }
    if not ready:
        return {}, []
    replaced = {m.external_id: m.id for m in holders if m.external_id in ready}
    successors = {
        replaced[name]: {source.id for source in made.sources if made.quotes}
        for name, (made, _) in ready.items()
        if name in replaced
    }
    dependents = await generated.detach_dependents(locked, successors)
    new_events = await erase_memories(resources, list(successors), locked)
    new_events = [e for e in new_events if e[0] is not EventType.ERASED or e[1] not in successors]

    arrivals = await generated.last_sequence_number(locked)
    write = Write(locked.scope, [], arrivals, "", locked.now, resources.tuning.memories)
    for name, (made, _) in ready.items():
        id, content = replaced.get(name), _expiring(made)
        # A hidden one follows its sources, and no policy of its own.
        draft = Draft(content=content, dated=True, id=id, external_id=name, pinned=content.hidden)
        write.remember(draft, name)
    stored = list(zip(write.results, ready.values(), strict=True))
    analyses = {memory.content.analysis_input: analysis for memory, (_, analysis) in stored}
    new_events += await apply_changes(locked, resources, MemoryChanges.of([write], analyses))
    links = [(m.id, s.id, made.quotes) for m, (made, _) in stored for s in made.sources]
    await generated.link(locked, [*links, *dependents])
    return {name_of(memory): memory for memory in write.results}, new_events


async def withdraw(locked: LockedScope, resources: Resources, name: str) -> None:
    """Erases a generated memory that one of another name has replaced."""
    found = await memories.by_external_ids(locked.transaction, locked.scope, [external_id(name)])
    await erase_memories(resources, [memory.id for memory in found], locked)


async def sources(caller: Caller, ids: Sequence[str], window: PageRequest) -> list[Page[Memory]]:
    found = await generated.sources(
        caller.database, caller.key.horizon, ids, window.after or "", window.fetch, caller.now
    )
    return window.pages(ids, found, lambda memory: memory.position)


def _expiring(made: GeneratedMemory) -> Content:
    """Gives it the expiry of its sources, so that it stops being read when they do."""
    ends = [m.content.expires_at for m in made.sources if m.content.expires_at]
    if not ends or not (made.quotes or len(ends) == len(made.sources)):
        return made.content
    end = min(ends) if made.quotes else max(ends)
    return replace(made.content, expires_at=min(end, made.content.expires_at or end))
