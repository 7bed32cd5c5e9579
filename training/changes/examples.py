"""The pairs that the judge learns from: those written, their variants, and what it will meet."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from domain.memories.analysis import Vector
from extraction.changes.models import SentencePair
from extraction.changes.speakers import as_read, in_third_person, may_replace
from training.changes.data import Chat, Data, Group, Later, Sentence

Embed = Callable[[Sequence[str]], Vector]
"""A row for each text: its vector, and then its substance."""

_REVERSIBLE = {"replaced", "implied", "other", "addition", "detail"}
_NAMES = ("Ana", "Tomasz", "Priya", "Kofi", "Mei", "Lars", "Sam", "Yusuf", "Ines", "Joe")
_PRIVATE_FILES = ("everyday", "minimal-everyday", "passing", "asides", "totals", "scopes/people")
_OURS = re.compile(r"\b(?:we|our)\b", re.IGNORECASE)
_SOME_SUBSTANCE = -4
"""Far less than a server wants, so that the judge also knows what may slip through."""
_NEIGHBOURS = 5
_SCOPE = 30
_UNRELATED_BELOW = 0.55
"""Outside a scope, another group's statement that is nearer than this may really be replaced."""


class Example(NamedTuple):
    pair: SentencePair
    changed: bool


def written(group: Group) -> list[Example]:
    return [Example((group.earlier, each.text), each.changed) for each in group.later]


def varied(data: Data, chance: random.Random) -> Iterator[Example]:
    """Each written pair once, some in another form, and some more that follow from them."""
    chatter = [e.text for chat in data.chats for e in chat.sentences if not e.states]
    for group, beside in zip(data.groups, data.groups[1:] + data.groups[:1], strict=True):
        restated = [each.text for each in group.later if each.kind == "restated"]
        for later in group.later:
            roll = chance.random()
            if roll < 0.04:
                texts = chance.sample([later.text, chance.choice(chatter)], 2)
                yield Example((group.earlier, " ".join(texts)), later.changed)
            elif roll < 0.12 and group.scope and group.scope == beside.scope:
                first, second = chance.sample([group.earlier, beside.earlier], 2)
                yield Example((f"{first.rstrip('.')}, and {second}", later.text), later.changed)
            else:
                yield _voiced(group, later, chance)
            # A value that comes back replaces the one that replaced it.
            if later.kind in _REVERSIBLE and chance.random() < 0.1:
                yield Example((later.text, group.earlier), later.changed)
            if restated and later.changed and chance.random() < 0.15:
                yield Example((restated[0], later.text), True)
            if chance.random() < 0.01:
                yield Example((later.text, _sloppy(later.text)), False)


def unrelated(groups: Sequence[Group], embed: Embed, chance: random.Random) -> Iterator[Example]:
    """A statement of each group, with its nearest among some other groups."""
    mixed = sorted(groups, key=lambda group: (group.file, chance.random()))
    for at in range(0, len(mixed), _SCOPE):
        scope = mixed[at : at + _SCOPE]
        earlier = [chance.choice([group.earlier, *group.changes[:1]]) for group in scope]
        later = [chance.choice([group.earlier, chance.choice(group.later).text]) for group in scope]
        cosines = embed(later)[:, :-1] @ embed(earlier)[:, :-1].T
        cosines[np.eye(len(scope), dtype=bool) | (cosines > _UNRELATED_BELOW)] = -1
        for text, nearest in zip(later, cosines.argmax(axis=1), strict=True):
            yield Example((earlier[nearest], text), False)


def related(groups: Sequence[Group], embed: Embed) -> Iterator[Example]:
    """Each statement of a scope, with the earlier statements of its two nearest other groups."""
    for _, members in groupby((each for each in groups if each.scope), lambda each: each.scope):
        scope = list(members)
        later = [
            (n, t) for n, g in enumerate(scope) for t in (g.earlier, *(e.text for e in g.later))
        ]
        earlier = embed([group.earlier for group in scope])[:, :-1]
        for (own, text), vector in zip(later, embed([t for _, t in later])[:, :-1], strict=True):
            nearest = [n for n in np.argsort(-earlier @ vector) if n != own]
            yield from (Example((scope[n].earlier, text), False) for n in nearest[:2])


def neighbours(chat: Chat, embed: Embed) -> Iterator[Example]:
    """Its changes, and each statement with the nearest before it."""
    rows = embed([each.text for each in chat.statements])
    kept = [
        n for n, each in enumerate(chat.statements) if each.states or rows[n, -1] > _SOME_SUBSTANCE
    ]
    statements, vectors = [chat.statements[n] for n in kept], rows[kept, :-1]
    for at, later in enumerate(statements):
        nearest = (statements[n] for n in np.argsort(-vectors[:at] @ vectors[at]))
        allowed = [earlier for earlier in nearest if may_replace(earlier, later)]
        for rank, earlier in enumerate(allowed):
            changed = earlier.number is not None and earlier.number == later.replaces
            if changed or rank < _NEIGHBOURS:
                yield Example(as_read(earlier, later), changed)


def _voiced(group: Group, later: Later, chance: random.Random) -> Example:
    """As written, carelessly typed, as a note about the user, or between two people."""
    roll, names = chance.random(), chance.sample(_NAMES, 2)
    if roll < 0.08:
        return Example((_sloppy(group.earlier), _sloppy(later.text)), later.changed)
    if roll < 0.11:
        return Example((in_third_person(_said("user", group.earlier)), later.text), later.changed)
    one, other = _said(names[0], group.earlier), _said(names[1], later.text)
    if roll < 0.14:
        other = _said(names[1], in_third_person(_said(names[0], later.text)))
        return Example(as_read(one, other), later.changed)
    if roll < 0.22 and may_replace(one, other) and in_third_person(other) == other.text:
        # Colleagues share their "we", and friends don't.
        apart = group.file in _PRIVATE_FILES and _OURS.search(one.text) and _OURS.search(other.text)
        return Example(as_read(one, other), later.changed and not apart)
    return Example((group.earlier, later.text), later.changed)


def _said(speaker: str, text: str) -> Sentence:
    return Sentence(speaker=speaker, text=text, states=True)


def _sloppy(text: str) -> str:
    return text.lower().replace("'", "").rstrip(".!")
