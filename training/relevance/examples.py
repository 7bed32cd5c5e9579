"""The pairs that the judge of relevance learns from: what a query needs, and its near misses."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.scopes import LabelledScope, Query
from domain.memories.analysis import Vector
from extraction.relevance.pairs import passage_for
from extraction.text.terms import content_terms_of

Embed = Callable[[Sequence[str]], list[Vector]]

_NAMES = ("Ana", "Tomasz", "Priya", "Kofi", "Mei", "Lars", "Noor", "Yusuf", "Ines", "Joe", "Dara")
_THIRD_PERSON = (
    (r"\b([Dd]o) I\b", r"\1es NAME"),
    (r"\bam I\b", "is NAME"),
    (r"\bhave I\b", "has NAME"),
    (r"\bI'm\b|\bI am\b", "NAME is"),
    (r"\b[Mm]y\b", "NAME's"),
    (r"\b(?:I|me)\b", "NAME"),
)
_MOST_NEEDED = 3
_SHARED_TERM = 0.015
"""What a word in common adds to a cosine, in looking for near misses."""
_NEAR = 3
"""The mean rank of the near misses that are drawn."""


class Example(NamedTuple):
    query: str
    passage: str
    relevant: bool


@dataclass(frozen=True)
class RankedScope:
    """`nearest` has a row for each query: the indexes of the notes, the likeliest first."""

    scope: LabelledScope
    nearest: NDArray[np.int64]

    @classmethod
    def of(cls, scope: LabelledScope, queries: Embed, passages: Embed) -> "RankedScope":
        asked, texts = [q.text for q in scope.queries], [note.text for note in scope.notes]
        terms = [set(content_terms_of(text)) for text in texts]
        shared = [[len(each.intersection(content_terms_of(q))) for each in terms] for q in asked]
        likeness = np.array(queries(asked)) @ np.array(passages(texts)).T
        likeness += _SHARED_TERM * np.array(shared)
        return cls(scope, np.argsort(-likeness, axis=1))


def passages_of(scope: LabelledScope, speaker: str | None = None, chat: bool = False) -> list[str]:
    """Each note as the judge reads it. Notes can be given a `speaker`, and made into a `chat`."""
    passages = []
    for note, before in zip(scope.notes, [None, *scope.notes], strict=False):
        follows = before and before.session == note.session and (note.session or chat)
        previous = before.text if before and follows else None
        passages.append(passage_for(note.speaker or speaker, note.text, previous))
    return passages


def drawn(ranked: RankedScope, chance: random.Random) -> Iterator[Example]:
    """One epoch's examples of a scope. Each epoch draws other near misses."""
    scope = ranked.scope
    for query, nearest in zip(scope.queries, ranked.nearest, strict=True):
        text, passages = _voiced(scope, query, chance)
        others = [n for n in nearest if scope.notes[n].number not in query.needed + query.allowed]
        near = {min(int(chance.expovariate(1 / _NEAR)), len(others) - 1) for _ in range(2)}
        chosen = {others[rank] for rank in (0, *near)} | {chance.choice(others)}
        for index in chance.sample(sorted(chosen), min(len(chosen), 3 if query.needed else 2)):
            yield Example(text, passages[index], False)
        for number in chance.sample(query.needed, min(len(query.needed), _MOST_NEEDED)):
            yield Example(text, passages[number - 1], True)


def _voiced(scope: LabelledScope, query: Query, chance: random.Random) -> tuple[str, list[str]]:
    """The query and the notes as written, or as a user's or a named person's."""
    roll, name, text = chance.random(), chance.choice(_NAMES), query.text
    if scope.notes[0].speaker or roll < 0.55:
        return text, passages_of(scope)
    if roll < 0.7 and query.kind != "request":
        for first, third in _THIRD_PERSON:
            text = re.sub(first, third.replace("NAME", name), text)
    return text, passages_of(scope, name if roll < 0.8 else "user", chat=chance.random() < 0.4)
