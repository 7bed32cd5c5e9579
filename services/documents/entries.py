"""Looking up and listing what URIs name, and reading their layers."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate
from operator import attrgetter

from domain.core.errors import InvalidInput
from domain.core.paging import Page
from domain.core.scopes import Reach, View
from domain.documents import uris
from domain.documents.folders import Entry, EntryType
from domain.documents.layers import ABSTRACT_TOKENS, OVERVIEW_TOKENS, Layer, Layers
from domain.memories.memories import Memory
from graph.documents import layers
from graph.documents.folders import FolderTree
from graph.memories import memories
from services.documents import abstracts
from services.documents.abstracts import AbstractPart, AbstractSources
from services.knowledge import facts
from services.resources import Caller

_ALL = 2**31

_MOST_TEXTS = 20_000
_PEOPLE = 20
_CUT = "[The rest is left out.]"


async def entry(caller: Caller, path: str | None, uri: str) -> Entry | None:
    """The entry at a URI. A folder is found without its slash too."""
    scope, uri = caller.reading(path, Reach.SCOPE).scope, uris.parse(uri, caller.limits)
    if name := uris.name_in(uris.PROFILES, uri):
        profile = await facts.profile(caller, View(scope), name, 0)
        if profile is None:
            return None
        return Entry(scope, uris.uri_in(uris.PROFILES, profile.name), EntryType.PROFILE)
    found = await FolderTree(caller.database, scope, caller.now).find({uri, uris.as_folder(uri)})
    if stored := found.get(uri) or found.get(uris.as_folder(uri)):
        return stored
    always = uri in (uris.ROOT, uris.PROFILES, *uris.TOP_FOLDERS)
    return Entry(scope, uri, EntryType.FOLDER) if always else None


async def entries(
    caller: Caller, path: str | None, uri: str, recursive: bool, first: int, after: str | None
) -> Page[Entry]:
    """A page of a folder's entries. A folder that doesn't exist is empty."""
    tree = FolderTree(caller.database, caller.reading(path, Reach.SCOPE).scope, caller.now)
    folder = uris.as_folder(uris.parse(uri, caller.limits))
    window = caller.window("documents" if recursive else "entries", first, after)
    if window.after is not None and not window.after.startswith(folder):
        raise InvalidInput("after is a cursor of another folder")
    listing = partial(
        tree.documents_below if recursive else partial(children, caller, tree), folder
    )

    async def count() -> int:
        return len(await listing("", _ALL))

    return window.page(await listing(window.after or "", window.fetch), attrgetter("uri"), count)


async def children(
    caller: Caller, tree: FolderTree, folder: str, after: str, limit: int
) -> list[Entry]:
    """The stored ones, and those that are only views."""
    scope = tree.scope
    if folder == uris.ROOT:
        stored = await tree.find(uris.TOP_FOLDERS)
        tops = [uri for uri in uris.TOP_FOLDERS if uri > after][:limit]
        return [stored.get(uri) or Entry(scope, uri, EntryType.FOLDER) for uri in tops]
    if folder == uris.PROFILES:
        names = await facts.people(caller, View(scope), uris.name_in(folder, after), limit)
        return [Entry(scope, uris.uri_in(folder, name), EntryType.PROFILE) for name in names]
    found = await tree.children(folder, after, limit)
    ahead = folder == uris.parent_of(uris.PROFILES) and uris.is_folder(after)
    if ahead and after < uris.PROFILES and await facts.people(caller, View(scope), None, 1):
        before = sum(uris.is_folder(each.uri) and each.uri < uris.PROFILES for each in found)
        found.insert(before, Entry(scope, uris.PROFILES, EntryType.FOLDER))
    return found[:limit]


async def memories_of(caller: Caller, ids: Sequence[str]) -> list[Memory | None]:
    found = {m.id: m for m in await memories.by_ids(caller.database, caller.key.horizon, ids)}
    return [found.get(id) for id in ids]


async def read(caller: Caller, entry: Entry, layer: Layer) -> str:
    tree = FolderTree(caller.database, entry.scope, caller.now)
    if layer is Layer.FULL:
        return await _full_text(caller, tree, entry)
    abstract = (await abstracts.stored(tree, [entry.uri])).get(entry.uri)
    if abstract and entry.settled:
        return _layer_of(abstract, layer)
    material = await _material(caller, tree, entry)
    if abstract and material.is_source_of(abstract):
        return _layer_of(abstract, layer)
    tokens = ABSTRACT_TOKENS if layer is Layer.ABSTRACT else OVERVIEW_TOKENS
    count = caller.resources.analyser.embedder.tokens.count
    return (await asyncio.to_thread(material.quote, tokens, count))[0]


def _layer_of(abstract: Memory, layer: Layer) -> str:
    details = abstract.content.details
    wanted = layer is Layer.OVERVIEW and isinstance(details, Layers) and details.overview
    return wanted or abstract.content.text


async def _material(caller: Caller, tree: FolderTree, entry: Entry) -> AbstractSources:
    if _is_profiles(entry):
        found = await _profiles(caller, tree, entry)
        return AbstractSources([AbstractPart(None, text, markdown=True) for text in found])
    if entry.uri == uris.ROOT:
        tops = await children(caller, tree, uris.ROOT, "", len(uris.TOP_FOLDERS))
        return AbstractSources(
            [AbstractPart(top.uri, await read(caller, top, Layer.ABSTRACT)) for top in tops]
        )
    return await abstracts.material_of(tree, entry, stand_ins=True)


async def _full_text(caller: Caller, tree: FolderTree, entry: Entry) -> str:
    if _is_profiles(entry):
        return "\n".join(await _profiles(caller, tree, entry))
    if entry.memory_id:
        found = await layers.texts(tree.runner, tree.scope, [entry.memory_id])
        return "".join(text for _, _, text in found)
    if entry.type is EntryType.SESSION:
        turns = await layers.turn_lengths(tree, entry.name, _MOST_TEXTS + 1)
        found, cut = await _first_texts(caller, tree, turns)
        return "\n".join([*(_turn(speaker, text) for _, speaker, text in found), *cut])
    below = await tree.documents_below(entry.uri, "", _MOST_TEXTS + 1)
    sizes = {each.memory_id: each.size for each in below if each.memory_id and each.size}
    found, cut = await _first_texts(caller, tree, sizes)
    return "\n\n".join([*(f"==> {uri} <==\n{text}" for uri, _, text in found), *cut])


async def _first_texts(
    caller: Caller, tree: FolderTree, sizes: Mapping[str, int]
) -> tuple[list[tuple[str | None, str | None, str]], list[str]]:
    """Reads as many texts as one memory could hold, and adds a line if there are more."""
    fitting = sum(total <= caller.limits.text_characters for total in accumulate(sizes.values()))
    ids = list(sizes)[: min(fitting, _MOST_TEXTS)]
    return await layers.texts(tree.runner, tree.scope, ids), [_CUT] * (len(ids) < len(sizes))


def _turn(speaker: str | None, text: str) -> str:
    """Formats a turn. Further lines are indented, so that none passes for another turn."""
    return "\n  ".join((f"{speaker}: {text}" if speaker else text).splitlines())


def _is_profiles(entry: Entry) -> bool:
    return entry.uri.startswith(uris.PROFILES)


async def _profiles(caller: Caller, tree: FolderTree, entry: Entry) -> list[str]:
    view, names = View(tree.scope), [entry.name]
    if entry.type is EntryType.FOLDER:
        names = await facts.people(caller, view, None, _PEOPLE)
    found = [await facts.profile(caller, view, name) for name in names]
    return [profile.markdown for profile in found if profile]
