"""Chooses what goes into a context, and how much of each, within a budget of tokens."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial

from domain.memories.kinds import MemoryKind
from domain.memories.memories import Memory
from domain.recall.context import ContextFact, ContextMemory, PromptContext, SupersededText
from domain.recall.context_layout import ContextLine, ContextSection, in_order, lines_of
from domain.recall.recall import SCORE_FALLOFF, Hit
from domain.recall.timely import Plan

_SHORT_REPLY = 80
"""Characters. A turn this short may mean nothing without the one before."""
_BRIEF = 360
"""Characters of a passage that are shown until every hit has had its turn."""
_SHORTER = (_BRIEF, 180, 90, 45)
_NEIGHBOUR = 180
_LEADING_HITS = 3
"""These go in whatever they cost, with all of their passage if it fits."""
_CORRECTION_SHARE = 0.4
"""Of the best score: what a correction needs to come first."""
MOST_CORRECTIONS = 5
_CHARACTERS_PER_TOKEN = 16
"""At most, so a longer text needn't be counted."""
_MOST_ANSWERS = 3
_MOST_FACTS = 6
_QUESTION_MARKS = ("?", "？", "؟")


def needs_previous(memory: Memory) -> bool:
    content = memory.content
    reply = len(content.text) <= _SHORT_REPLY and not needs_next(memory)
    return content.session is not None and (reply or content.kind is MemoryKind.CORRECTION)


def needs_next(memory: Memory) -> bool:
    """Whether it is a bare question, which is of no use without its answer."""
    content = memory.content
    short = len(content.text) <= _SHORT_REPLY
    return content.session is not None and short and content.text.rstrip().endswith(_QUESTION_MARKS)


class Packer:
    """`count` gives a line's tokens, and `shorten` a text's best part in so many characters.

    `plans` are by the id of the memory that tells each.
    """

    def __init__(
        self,
        scope: str,
        today: date,
        placed: Mapping[str, ContextMemory],
        plans: Mapping[str, Plan],
        max_tokens: int,
        max_sources: int,
        count: Callable[[str], int],
        shorten: Callable[[str, int], str],
    ) -> None:
        self._lines_of = partial(lines_of, scope, today)
        self._placed = placed
        self._plans = plans
        self._max_tokens = max_tokens
        self._max_sources = max_sources
        self._count = cache(count)
        self._shorten = cache(shorten)
        self._entries: dict[str, ContextLine] = {}
        self._facts: list[ContextFact] = []

    def pack(
        self,
        standing: Sequence[Memory],
        corrections: Sequence[Hit],
        hits: Sequence[Hit],
        facts: Sequence[ContextFact],
    ) -> PromptContext:
        """Fills the budget. Each list comes in the order in which it should be given room."""
        self._add_standing(standing, self._max_tokens // 2 if hits else self._max_tokens)
        hits = self._distinct(hits)
        for hit in self._distinct([*_corrections_among(hits), *_corrections_among(corrections)]):
            if (
                sum(e.part is ContextSection.CORRECTIONS for e in self._entries.values())
                < MOST_CORRECTIONS
            ):
                self._add_leading(hit, ContextSection.CORRECTIONS)
        others = [hit for hit in hits if hit.memory.id not in self._entries]
        leading, rest = others[:_LEADING_HITS], others[_LEADING_HITS:]
        for hit in leading[:1]:
            self._add_leading(hit)
        self._add_facts([fact for fact in facts if fact.answers], _MOST_ANSWERS)
        for hit in leading[1:]:
            self._add_leading(hit)
        # What a leading hit states may fit where the hit didn't.
        stated = [
            fact
            for hit in leading
            for fact in self._placed[hit.memory.id].facts
            if hit.memory.id not in self._entries
        ]
        self._add_facts([*stated, *(fact for fact in facts if not fact.answers)], _MOST_FACTS)
        for hit in leading:
            self._add_further(hit)
        # The nearest plans matter most, whatever they cost.
        for hit in rest if self._plans else sorted(rest, key=self._worth, reverse=True):
            self._add(hit, _BRIEF)
        for hit in hits:
            if (
                entry := self._entries.get(hit.memory.id)
            ) and entry.part is not ContextSection.STANDING:
                self._try([replace(entry, text=self._text_of(hit), passage=hit.passage)])
        for hit in rest:
            self._add_further(hit)
        sources = {e.placed.memory.id: e.placed.memory for e in in_order(self._entries.values())}
        lines = self._lines_of(self._entries.values(), self._facts)
        return PromptContext(
            text="\n".join(lines),
            tokens=sum(map(self._count, lines)),
            sources=list(sources.values()),
            omitted=len({m.id for m in (*standing, *(h.memory for h in hits))} - {*self._entries}),
        )

    def _add_standing(self, standing: Sequence[Memory], max_tokens: int) -> None:
        """Adds instructions whole or not at all, since half of one may say the opposite."""
        for memory in standing:
            placed = self._placed.get(memory.id)
            if placed and not any(each.whole for each in placed.replaced):
                entry = ContextLine(placed, placed.text, ContextSection.STANDING)
                if len(entry.text) <= _CHARACTERS_PER_TOKEN * max_tokens:
                    self._try([entry], max_tokens=max_tokens)

    def _distinct(self, hits: Sequence[Hit]) -> list[Hit]:
        """Drops what was said before in the same words, unless it answers another question."""
        first: dict[tuple[str | None, ...], Hit] = {}
        for hit in hits:
            placed = self._placed.get(hit.memory.id)
            # It may have been erased or revised since it was found.
            if placed and placed.memory.revision == hit.memory.revision:
                around = (self._placed.get(id or "") for id in (placed.previous, placed.next))
                texts = [hit.excerpt, *(each.memory.content.text for each in around if each)]
                words = (" ".join(text.casefold().split()) for text in texts)
                kind = hit.memory.content.kind.value
                first.setdefault((kind, hit.memory.content.speaker, *words), hit)
        return list(first.values())

    def _worth(self, hit: Hit) -> float:
        entry = ContextLine(self._placed[hit.memory.id], self._shorten(hit.excerpt, _BRIEF))
        return math.pow(hit.score, SCORE_FALLOFF) / self._count(entry.line)

    def _add_leading(self, hit: Hit, part: ContextSection = ContextSection.MEMORIES) -> None:
        for characters in (len(self._text_of(hit)), *_SHORTER):
            if self._add(hit, characters, part):
                return

    def _add(
        self, hit: Hit, characters: int, part: ContextSection = ContextSection.MEMORIES
    ) -> bool:
        placed = self._placed[hit.memory.id]
        plan, text = self._plans.get(hit.memory.id), self._shorten(self._text_of(hit), characters)
        part = ContextSection.PLANS if plan else part
        entry = ContextLine(placed, text, part, hit.passage, times=hit.times, plan=plan)
        if not self._try([entry]):
            return False
        for each in entry.successors:
            if each.available and each.successor not in self._entries:
                self._try([self._successor(each)])
        for id in (placed.previous, placed.next):
            other = self._placed.get(id or "")
            if other and other.text and id not in self._entries and not plan:
                text = other.text
                # A reply is to the end of the turn before.
                shown = _tail(text) if id == placed.previous else _head(text)
                self._try([ContextLine(other, shown)])
        return True

    def _text_of(self, hit: Hit) -> str:
        """Its passage, or the words of its plan if those are in another."""
        plan = self._plans.get(hit.memory.id)
        return plan.text if plan and plan.text not in hit.excerpt else hit.excerpt

    def _add_further(self, hit: Hit) -> None:
        if entry := self._entries.get(hit.memory.id):
            for each in hit.further:
                self._try([ContextLine(entry.placed, each.text, entry.part, each, is_further=True)])

    def _successor(self, superseded: SupersededText) -> ContextLine:
        placed = self._placed[superseded.successor]
        text = placed.text
        return ContextLine(placed, text if len(text) <= _BRIEF else superseded.now[:_BRIEF])

    def _add_facts(self, facts: Sequence[ContextFact], most: int) -> None:
        for fact in facts:
            said = {known.statement.sentence.casefold() for known in self._facts}
            if len(self._facts) < most and fact.statement.sentence.casefold() not in said:
                self._try([], fact)

    def _try(
        self, entries: Sequence[ContextLine], *facts: ContextFact, max_tokens: int | None = None
    ) -> bool:
        """Adds or replaces them if all still fits. A fact gives way to a memory that says it.

        What is out of date never goes in without its successor.
        """
        needed = [self._successor(entry.needs) for entry in entries if entry.needs]
        every = {entry.key: entry for entry in needed} | self._entries
        every |= {entry.key: entry for entry in entries}
        said = {
            fact.id for entry in every.values() if entry.is_whole for fact in entry.placed.facts
        }
        known = [fact for fact in (*self._facts, *facts) if fact.id not in said]
        tokens = sum(map(self._count, self._lines_of(every.values(), known)))
        if (
            tokens > (self._max_tokens if max_tokens is None else max_tokens)
            or len(every) > self._max_sources
        ):
            return False
        self._entries, self._facts = every, known
        return True


def _corrections_among(hits: Sequence[Hit]) -> list[Hit]:
    return [
        hit
        for hit in hits
        if hit.memory.content.kind is MemoryKind.CORRECTION
        and hit.score >= _CORRECTION_SHARE * hits[0].score
    ]


def _head(text: str) -> str:
    return text if len(text) <= _NEIGHBOUR else text[:_NEIGHBOUR].rsplit(maxsplit=1)[0]


def _tail(text: str) -> str:
    return text if len(text) <= _NEIGHBOUR else text[-_NEIGHBOUR:].split(maxsplit=1)[-1]
