"""The job that stores layers anew, from the bottom up, for what has changed."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import groupby

from domain.core.paging import batches
from domain.documents.layers import ABSTRACT_TOKENS, OVERVIEW_TOKENS, Layers
from domain.documents.uris import SESSIONS, folders_above, is_folder, name_in
from domain.events.events import EventType, NewEvent
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import Content
from graph.core.transactions import LockedScope
from graph.documents import folders, layers
from graph.documents.folders import FolderTree
from services.documents import abstracts
from services.documents.abstracts import AbstractSources
from services.erasure.removal import erase_memories
from services.memories import generated
from services.memories.generated import GeneratedMemory
from services.operations.sweep import Sweep
from services.resources import Resources

_AT_ONCE = 20


async def refresh(sweep: Sweep) -> None:
    database, settings = sweep.resources.database, sweep.resources.tuning.layers
    until = sweep.now if sweep.requested else sweep.now - settings.debounce
    due = await layers.due(database, sweep.scope, until)
    if any(name_in(SESSIONS, uri) for uri in due):
        due = list({*due, SESSIONS})

    def height(uri: str) -> tuple[bool, int]:
        return (True, -uri.count("/")) if is_folder(uri) else (False, 0)

    for _, level in groupby(sorted(due, key=height), height):
        uris = list(level)
        for some in batches(uris, _AT_ONCE):
            await _refresh(sweep, some)


async def next_due(locked: LockedScope, resources: Resources) -> datetime | None:
    changed = await layers.first_change(locked)
    return changed and changed + resources.tuning.layers.debounce


async def _refresh(sweep: Sweep, uris: Sequence[str]) -> None:
    resources = sweep.resources
    tree = FolderTree(resources.database, sweep.scope, sweep.now)
    materials, stored = await _materials(tree, uris), await abstracts.stored(tree, uris)
    stale = {
        uri: m for uri, m in materials.items() if m.parts and not m.is_source_of(stored.get(uri))
    }
    if sweep.dry:
        # Nothing is stored for the folders to see, so those above are taken to follow.
        following = set(stale).union(*map(folders_above, stale))
        sweep.new_events[EventType.LAYERS_REFRESHED] |= {sweep.scope.key + uri for uri in following}
        return
    count = resources.analyser.embedder.tokens.count
    made = await asyncio.to_thread(lambda: [_abstract(*each, count) for each in stale.items()])
    prepared = dict(zip(stale, await generated.prepare(resources, made), strict=True))

    async def store(locked: LockedScope) -> list[NewEvent]:
        # What changed while the models ran is left due.
        current = await _materials(FolderTree(locked.transaction, locked.scope, locked.now), uris)
        same = {uri: each for uri, each in current.items() if each.hash == materials[uri].hash}
        ready = [each for uri, each in prepared.items() if uri in same]
        new, new_events = await generated.store(locked, resources, ready) if ready else ({}, [])
        if emptied := [stored[uri].id for uri in same if uri in stored and not same[uri].parts]:
            new_events += await erase_memories(resources, emptied, locked)
        await _settle(locked, same)
        return new_events + [(EventType.LAYERS_REFRESHED, memory.id) for memory in new.values()]

    await sweep.commit(store)


async def _materials(tree: FolderTree, uris: Sequence[str]) -> dict[str, AbstractSources]:
    """The sources of each entry's abstract. An entry that has gone has none."""
    found = await tree.find(uris)
    return {
        uri: await abstracts.material_of(tree, found[uri], stand_ins=False)
        if uri in found
        else AbstractSources([])
        for uri in uris
    }


async def _settle(locked: LockedScope, materials: Mapping[str, AbstractSources]) -> None:
    if SESSIONS in materials:
        await folders.touch(locked, [SESSIONS], locked.now)
    await layers.mark(locked, [uri for uri, each in materials.items() if each.settled], None)
    waiting = [uri for uri, each in materials.items() if not each.settled]
    await layers.mark(locked, waiting, locked.now)


def _abstract(uri: str, material: AbstractSources, count: Callable[[str], int]) -> GeneratedMemory:
    text, quoted = material.quote(ABSTRACT_TOKENS, count)
    overview, more = material.quote(OVERVIEW_TOKENS, count)
    sources = list({source.id: source for source in (*quoted, *more)}.values())
    content = Content(
        text=text,
        kind=MemoryKind.ABSTRACT,
        at=max(source.content.at for source in sources),
        session=name_in(SESSIONS, uri),
        details=Layers(uri=uri, overview=overview, source_hash=material.hash),
        author=Author.RULES,
    )
    return GeneratedMemory(name=abstracts.name_for(uri), content=content, sources=sources)
