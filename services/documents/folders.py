"""Keeps the folders true to their documents, whichever write or erasure changes one."""

from collections.abc import Iterable, Sequence

from domain.core.errors import Conflict
from domain.documents.documents import Document
from domain.documents.folders import uri_of
from domain.documents.uris import folders_above, is_folder
from domain.events.events import EventType, NewEvent
from domain.memories.memories import Memory
from graph.core.transactions import LockedScope
from graph.documents import folders, layers


async def refile(
    locked: LockedScope, changed: Sequence[Memory], before: Sequence[Memory]
) -> list[NewEvent]:
    """Files changed memories in their folders. `before` has the former state of revised ones."""
    contents = {memory.id: memory.content for memory in before}
    revised = [m for m in changed if m.id not in contents or m.content.differences(contents[m.id])]
    # An abstract that the LLM has rewritten changes what its folders are made from.
    rewritten = [uri_of(m.content) for m in revised if m.content.hidden and m.id in contents]
    await folders.touch(locked, _above(filter(None, rewritten)), locked.now)
    had, has = _uris(before), _uris(revised)
    placed = [(m, has.get(m.id)) for m in revised if m.id in had or m.id in has]
    if not placed:
        return []
    await folders.place(locked, placed)
    if has and (other := await folders.clash(locked, has.values())):
        raise Conflict(f"A document and a folder can't share a name, and {other!r} exists")
    await folders.touch(locked, _above([*had.values(), *has.values()]), locked.now)
    return [
        (EventType.DOCUMENT_WRITTEN if uri else EventType.DOCUMENT_ERASED, memory.id)
        for memory, uri in placed
    ]


async def abstracts_left_behind(
    locked: LockedScope, changed: Sequence[Memory], before: Sequence[Memory]
) -> list[str]:
    """The abstracts that quote what has left its folder or session, or is no longer indexed."""

    def place(memory: Memory) -> object:
        return uri_of(memory.content), memory.content.conversation, memory.content.indexed

    places = {memory.id: place(memory) for memory in changed}
    moved = [m for m in before if uri_of(m.content) and place(m) != places[m.id]]
    return await folders.abstracts_quoting(locked, moved) if moved else []


async def unfile(locked: LockedScope, erased: Sequence[Memory]) -> list[NewEvent]:
    """What lost a part or its abstract is due for new layers, and an emptied folder goes."""
    uris = {uri for memory in erased if (uri := uri_of(memory.content))}
    own = set(filter(is_folder, uris))
    await layers.mark(locked, uris - own, locked.now)
    await folders.touch(locked, own | _above(uris), locked.now)
    return [(EventType.DOCUMENT_ERASED, id) for id in _uris(erased)]


def _above(uris: Iterable[str]) -> set[str]:
    return {folder for uri in uris for folder in folders_above(uri)}


def _uris(memories: Iterable[Memory]) -> dict[str, str]:
    """The URIs of the documents among these memories, by id."""
    return {
        m.id: m.content.details.uri for m in memories if isinstance(m.content.details, Document)
    }
