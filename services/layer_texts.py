"""Reading a layer. One that isn't stored, or is stale, is made on the spot."""

import asyncio
from collections.abc import Mapping
from itertools import accumulate

from domain import uris
from domain.folders import Entry, EntryType
from domain.layers import ABSTRACT_TOKENS, OVERVIEW_TOKENS, Layer, Layers
from domain.memories import Memory
from domain.scopes import View
from graph import layers
from graph.folders import Tree
from services import abstracts, entries, profiles
from services.abstracts import Material, Part
from services.resources import Caller

_MOST_TEXTS = 20_000
_PEOPLE = 20
_CUT = "[The rest is left out.]"


async def read(caller: Caller, entry: Entry, layer: Layer) -> str:
    tree = Tree(caller.database, entry.scope, caller.now)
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


async def _material(caller: Caller, tree: Tree, entry: Entry) -> Material:
    if _is_profiles(entry):
        found = await _profiles(caller, tree, entry)
        return Material([Part(None, text, markdown=True) for text in found])
    if entry.uri == uris.ROOT:
        tops = await entries.children(caller, tree, uris.ROOT, "", len(uris.TOP_FOLDERS))
        return Material([Part(top.uri, await read(caller, top, Layer.ABSTRACT)) for top in tops])
    return await abstracts.material_of(tree, entry, stand_ins=True)


async def _full_text(caller: Caller, tree: Tree, entry: Entry) -> str:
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
    caller: Caller, tree: Tree, sizes: Mapping[str, int]
) -> tuple[list[tuple[str | None, str | None, str]], list[str]]:
    """As many as one memory could hold, and a line that says so if there are more."""
    fitting = sum(total <= caller.limits.text_characters for total in accumulate(sizes.values()))
    ids = list(sizes)[: min(fitting, _MOST_TEXTS)]
    return await layers.texts(tree.runner, tree.scope, ids), [_CUT] * (len(ids) < len(sizes))


def _turn(speaker: str | None, text: str) -> str:
    """Further lines are indented, so that none passes for another turn."""
    return "\n  ".join((f"{speaker}: {text}" if speaker else text).splitlines())


def _is_profiles(entry: Entry) -> bool:
    return entry.uri.startswith(uris.PROFILES)


async def _profiles(caller: Caller, tree: Tree, entry: Entry) -> list[str]:
    view, names = View(tree.scope), [entry.name]
    if entry.type is EntryType.FOLDER:
        names = await profiles.people(caller, view, None, _PEOPLE)
    found = [await profiles.profile(caller, view, name) for name in names]
    return [profile.markdown for profile in found if profile]
