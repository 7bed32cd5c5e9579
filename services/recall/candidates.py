"""One query's search: reading it, and gathering candidates from the indexes side by side."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import islice
from typing import TypeVar

from domain.core.scopes import View
from domain.learning.feedback import Tally, lesson_lifts
from domain.memories.analysis import Vector
from domain.memories.filters import MemoryFilter
from domain.recall.pool import Described, Found, Match, Matches, Pool
from domain.recall.questions import Named, Question
from domain.recall.ranking import Learned
from domain.recall.recall import RecallOptions, Stage, Step
from domain.recall.signals import Asked
from extraction.text.questions import asked_of, phrases_in, read_question, without_names
from extraction.text.terms import content_terms_of
from graph.recall.recall import Lookup, Reply, Search
from services.knowledge.changes import await_other_servers
from services.resources import Caller

T = TypeVar("T")

POOL = 64
"""Passages taken from each index. It is the same for any limit, so pages agree."""
_SEEDS = 24
_DATED = 30
_WIDENING = 4
_WIDEST = 30_000
_COMMON_SHARE = 0.05


@dataclass(frozen=True)
class Meaning:
    """The query as the scope's names and the embedder see it. `text` is what was embedded."""

    named: list[Named]
    tally: Tally
    common: list[str]
    text: str
    vector: Vector | None


class Inquiry:
    def __init__(
        self,
        caller: Caller,
        view: View,
        query: str,
        filter: MemoryFilter = MemoryFilter(),  # noqa: B008 (it is frozen)
        options: RecallOptions = RecallOptions(),  # noqa: B008 (it is frozen)
    ) -> None:
        resources, now = caller.resources, caller.now
        self.search = Search(
            caller.database, resources.slot, view, filter, now, options.as_of or now
        )
        self._caller, self.options, self.steps = caller, options, list[Step]()
        self.question: Question = read_question(query)
        self._analyser, self._tuning = resources.analyser, caller.tuning
        self._resources, self._speakers = resources, resources.common_speakers
        self._stage_seconds = resources.metrics.stage_seconds
        with_turns = bool(options.weight(Stage.CONVERSATION))
        self._lookup = Lookup(terms=self.question.terms, with_turns=with_turns)
        self._opening: asyncio.Future[Reply] | None = None
        """The first round trip, which brings the query's names."""

    @cached_property
    def meaning(self) -> "asyncio.Future[Meaning]":
        return asyncio.ensure_future(self._read_meaning())

    async def find(self, pool: int) -> Found:
        found = Found()
        _, dated = await asyncio.gather(self._by_indexes(found, pool), self._by_dates())
        found.add((Match(uid, 0) for uid in dated), seeds=0)
        found.taught = taught = lesson_lifts(found.lessons, self._tuning.feedback)
        praised = sorted((uid for uid in taught if taught[uid] > 0), key=lambda uid: -taught[uid])
        found.add((Match(uid, 0) for uid in praised[:POOL]), _SEEDS)
        return found

    async def describe(self, found: Found) -> tuple[Asked, Pool, Learned]:
        if found.undescribed or found.new_seeds:
            reading = self._look_up(self._lookup, found)
            await self.timed("neighbours", reading, lambda reply: len(reply.described.candidates))
        meaning = await self.meaning
        asked = Asked(
            self.question,
            meaning.vector,
            self._analyser.embedder.background,
            frozenset(term for key in meaning.common for term in content_terms_of(key)),
            asked_of(self.question, meaning.common),
            by_words=bool(self.options.weight(Stage.KEYWORD)),
        )
        return asked, Pool(found.described), Learned(found.taught, meaning.tally)

    async def timed(self, name: str, work: Awaitable[T], count: Callable[[T], int]) -> T:
        started = time.perf_counter()
        result = await work
        seconds = time.perf_counter() - started
        self.steps.append(Step(name, count(result), seconds * 1000))
        self._stage_seconds.labels("recall", name).observe(seconds)
        return result

    @cached_property
    def _keys(self) -> list[str]:
        return phrases_in(self.question.text) if self.options.weight(Stage.ENTITIES) else []

    async def _read_meaning(self) -> Meaning:
        # Every passage is embedded with its speaker's name, which would drown what is asked.
        scope = self.search.view.scope
        guess = self._speakers.guess(scope, self._keys)
        guessed = without_names(self.question.text, guess)
        opening = self._opening or self.search.look_up(Lookup(keys=self._keys), Found())
        vector, reply = await asyncio.gather(self._embed(guessed), opening)
        common = [each.key for each in reply.named if each.speaks and each.share >= _COMMON_SHARE]
        self._speakers.correct(scope, guess, common)
        if (text := without_names(self.question.text, common)) != guessed:
            vector = await self._embed(text)
        return Meaning(reply.named, reply.tally, common, text, vector)

    async def _embed(self, text: str) -> Vector | None:
        if not self.options.weight(Stage.VECTOR):
            return None
        return await self.timed("embedding", self._analyser.embed_query(text), lambda _: 0)

    async def _by_indexes(self, found: Found, pool: int) -> None:
        """The keywords are searched while the query is being embedded."""
        lookup = replace(self._lookup, pool=pool, seeds=_SEEDS, limit=pool)
        words = self.question.terms if self.options.weight(Stage.KEYWORD) else None
        keys = () if self._opening else self._keys
        searching = self._widening(replace(lookup, words=words, keys=keys), found)
        keyword = asyncio.ensure_future(self.timed("keyword", searching, _count))
        self._opening = self._opening or keyword
        reply, meaning = await asyncio.gather(keyword, self.meaning)
        _take(found, reply.matches, pool)
        if await await_other_servers(self._resources, self.search.view, reply.judging):
            found.described = Described()
        if meaning.vector is None:
            return
        vector = self._analyser.embedder.background.sharpen(meaning.vector)
        nearest = self.timed("vector", self._nearest(replace(lookup, vector=vector), found), _count)
        if (meaning.tally or self.search.view.subtree) and self.options.weight(Stage.FEEDBACK):
            lessons = self.search.lessons(vector, self.question.terms, self._tuning.feedback)
            reply, found.lessons = await asyncio.gather(
                nearest, self.timed("feedback", lessons, len)
            )
        else:
            reply = await nearest
        _take(found, reply.matches, pool)

    async def _by_dates(self) -> list[str]:
        if not (self.question.may_be_dated and self.options.weight(Stage.DATES)):
            return []

        async def find() -> list[str]:
            calendar = await self._caller.calendar_in(self.search.view.scope)
            as_of = self.options.as_of
            at = calendar.meant_by(as_of) if as_of else calendar.local(self.search.at)
            spans = await self._analyser.dates_of_query(self.question.text, at, calendar.date_order)
            self.question = replace(self.question, spans=spans)
            offset = at.utcoffset() or timedelta()
            return await self.search.by_dates(spans, offset, _DATED) if spans else []

        return await self.timed("dates", find(), len)

    async def _nearest(self, lookup: Lookup, found: Found) -> Reply:
        if not self.search.filter.narrows:
            return await self._widening(lookup, found)
        # The index can't hold tags or metadata. A broad filter is met by looking a little further,
        # and a narrow one by naming its memories to the index.
        nearby = await self._look_up(replace(lookup, limit=lookup.limit * _WIDENING), found)
        if _suffices(nearby.matches, lookup.pool):
            return nearby
        return await self._widening(replace(lookup, among=await self.search.matching_uids()), found)

    async def _widening(self, lookup: Lookup, found: Found) -> Reply:
        """Looks further while a few long memories' passages crowd the others out."""
        while True:
            reply = await self._look_up(lookup, found)
            lookup = replace(lookup, limit=lookup.limit * _WIDENING)
            if _suffices(reply.matches, lookup.pool) or lookup.limit > _WIDEST:
                return reply

    async def _look_up(self, lookup: Lookup, found: Found) -> Reply:
        reply = await self.search.look_up(lookup, found)
        found.described = reply.described
        return reply


def _suffices(matches: Matches, pool: int) -> bool:
    return matches.exhausted or len(matches.best) >= (pool // 2 if pool == POOL else pool)


def _take(found: Found, matches: Matches, pool: int) -> None:
    found.add(islice(matches.best.values(), pool), _SEEDS)
    found.exhausted &= matches.exhausted and len(matches.best) <= pool


def _count(reply: Reply) -> int:
    return len(reply.matches.best)
