"""What an entry's layers are made from, and making them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from domain.core.digests import digest
from domain.core.scopes import View
from domain.documents.documents import Document
from domain.documents.folders import Entry, EntryType
from domain.documents.layers import Layers
from domain.documents.uris import is_folder
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Memory
from extraction.text.echoes import without_echoes
from extraction.text.extracts import quotations
from extraction.text.passages import sections_of
from graph.documents import layers
from graph.documents.folders import FolderTree
from graph.memories import memories
from services.memories import generated

CHILDREN = 50
"""A folder's layers come from this many of its entries, and a session's from TURNS of its turns."""
TURNS = 500
_TURN_CHARACTERS = 2_000
_OPENING_TEXTS = 4
_OPENING_CHARACTERS = 400
_PREFIX = "layers:"


class AbstractPart(NamedTuple):
    """One with no `source` stands in for an abstract that has yet to be stored."""

    label: str | None
    text: str
    source: Memory | None = None
    markdown: bool = False


@dataclass(frozen=True)
class AbstractSources:
    parts: Sequence[AbstractPart]
    settled: bool = True
    """False while an entry of this folder waits for its own layers."""

    @cached_property
    def hash(self) -> str:
        ends = [str(part.source and part.source.content.expires_at) for part in self.parts]
        return digest([(part.label, part.text, part.markdown) for part in self.parts], ends)

    def is_source_of(self, abstract: Memory | None) -> bool:
        details = abstract and abstract.content.details
        return isinstance(details, Layers) and details.source_hash == self.hash

    def quote(self, max_tokens: int, count: Callable[[str], int]) -> tuple[str, list[Memory]]:
        """An extract, and the sources that it quotes. It is CPU work."""
        parts = self._sections
        lines = quotations([(part.label, part.text) for part in parts], max_tokens, count)
        return "\n".join(lines.values()), [source for n in lines if (source := parts[n].source)]

    @cached_property
    def _sections(self) -> list[AbstractPart]:
        """A document's sections, labelled with their headings so that an overview is an outline."""
        found = []
        for part in self.parts:
            for section in sections_of(part.text, part.markdown):
                title = " > ".join(filter(None, section.titles))
                if body := part.text[section.body : section.end].strip():
                    found.append(AbstractPart(title or part.label, body, part.source))
                elif bare := part.text[section.start : section.end].strip():
                    found.append(AbstractPart(part.label, bare, part.source))
        return found


def name_for(uri: str) -> str:
    return _PREFIX + uri


def uri_named(external_id: str) -> str:
    return external_id.removeprefix(generated.external_id(_PREFIX))


async def stored(tree: FolderTree, uris: Collection[str]) -> dict[str, Memory]:
    """The abstracts that these have, fresh or not."""
    names = [generated.external_id(name_for(uri)) for uri in uris]
    return {
        uri_named(memory.external_id or ""): memory
        for memory in await memories.by_external_ids(tree.runner, tree.scope, names)
        if memory.content.kind is MemoryKind.ABSTRACT and not memory.expired(tree.now)
    }


async def material_of(tree: FolderTree, entry: Entry, *, stand_ins: bool) -> AbstractSources:
    if entry.type is EntryType.FOLDER:
        return await _of_children(tree, await tree.children(entry.uri, "", CHILDREN), stand_ins)
    if entry.type is EntryType.SESSION:
        turns = await layers.sampled_turns(tree, entry.name, TURNS, _TURN_CHARACTERS)
        return AbstractSources(
            [
                AbstractPart(turn.content.speaker, without_echoes(turn.content.text), turn)
                for turn in turns
            ]
        )
    found = await memories.by_ids(tree.runner, View(tree.scope), [entry.memory_id or ""])
    return AbstractSources(
        [
            AbstractPart(None, memory.content.text, memory, details.markdown)
            for memory in found
            if isinstance(details := memory.content.details, Document)
        ]
    )


async def _of_children(
    tree: FolderTree, children: Sequence[Entry], stand_ins: bool
) -> AbstractSources:
    """A folder's sources. With `stand_ins`, a child's opening replaces a stale abstract."""
    abstracts = await stored(tree, [c.uri for c in children if c.settled or not stand_ins])
    missing = [child for child in children if stand_ins and child.uri not in abstracts]
    openings = await layers.openings(tree, missing, _OPENING_TEXTS, _OPENING_CHARACTERS)
    parts = []
    for child in children:
        label = child.name + "/" * is_folder(child.uri)
        if abstract := abstracts.get(child.uri):
            parts.append(AbstractPart(label, abstract.content.text, abstract))
        elif opening := openings.get(child.uri):
            parts.append(AbstractPart(label, opening))
    return AbstractSources(parts, all(child.settled for child in children))
