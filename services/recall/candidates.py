"""Finds a query's candidates: by keyword, by meaning, by date and by past feedback."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import islice
from typing import TypeVar

from domain.knowledge.dates import DateSpan
from domain.learning.feedback import FeedbackEffect, TraitCounts, effect_lifts
from domain.memories.analysis import Vector
from domain.recall.pool import CandidateData, Candidates, Match, Matches
from domain.recall.questions import NamedEntity, ParsedQuery
from domain.recall.recall import RecallOptions, Stage, TimedStep
from domain.recall.timely import Timely
from extraction.text.questions import phrases_in, without_names
from graph.recall.recall import Lookup, LookupResult, SearchIndexes
from services.knowledge.changes import await_other_servers
from services.recall.timely import find_timely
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
class SearchRequest:
    """A checked and parsed query, who asks it, and the indexes as that caller may see them."""

    caller: Caller
    question: ParsedQuery
    options: RecallOptions
    indexes: SearchIndexes
    steps: list[TimedStep] = field(default_factory=list)
    """A log for `explain`. It is only ever added to."""

    def uses(self, stage: Stage) -> bool:
        return bool(self.options.weight(stage))

    async def timed(self, name: str, work: Awaitable[T], count: Callable[[T], int]) -> T:
        started = time.perf_counter()
        result = await work
        seconds = time.perf_counter() - started
        self.steps.append(TimedStep(name, count(result), seconds * 1000))
        self.caller.resources.metrics.stage_seconds.labels("recall", name).observe(seconds)
        return result


@dataclass(frozen=True)
class ResolvedQuery:
    """The query as the scope's names and the embedder see it. `text` is what was embedded."""

    question: ParsedQuery
    named: list[NamedEntity]
    tally: TraitCounts
    common: list[str]
    """The keys of speakers whom much of the scope mentions."""
    text: str
    vector: Vector | None
    timely: Timely | None = None


async def find_candidates(
    request: SearchRequest, pool: int = POOL
) -> tuple[ResolvedQuery, Candidates]:
    """Keywords, dates and the embedder work side by side. The vector index follows."""
    lookup = replace(_describing(request), pool=pool, seeds=_SEEDS, limit=pool)
    words = request.question.terms if request.uses(Stage.KEYWORD) else None
    by_keyword = _widening(request, replace(lookup, words=words, keys=_keys(request)), Candidates())
    dating = asyncio.create_task(_by_dates(request))
    try:
        resolved, reply = await resolve(request, request.timed("keyword", by_keyword, _count))
        found = _with_best(Candidates(), reply, pool)
        if await await_other_servers(request.caller.resources, request.indexes.view, reply.judging):
            found = replace(found, described=CandidateData())
        if resolved.vector is not None:
            found = await _with_nearest(request, resolved, resolved.vector, lookup, found)
        spans, dated = await dating
    finally:
        dating.cancel()
    taught = effect_lifts(found.lessons, request.caller.tuning.feedback)
    praised = sorted((uid for uid in taught if taught[uid] > 0), key=lambda uid: -taught[uid])
    found = replace(found, taught=taught).adding((Match(uid, 0) for uid in dated), seeds=0)
    found = found.adding((Match(uid, 0) for uid in praised[:POOL]), _SEEDS)
    question, timely = replace(request.question, spans=spans), None
    if question.timeframe and request.uses(Stage.DATES):
        timely = await find_timely(request.caller, request.indexes, question, resolved.common)
        found = found.adding((Match(uid, 0) for uid in (timely.uids if timely else ())), seeds=0)
    resolved = replace(resolved, question=question, timely=timely)
    return resolved, await described(request, found)


async def resolve(
    request: SearchRequest, first_lookup: Awaitable[LookupResult] | None = None
) -> tuple[ResolvedQuery, LookupResult]:
    """Embeds the query while the first round trip brings the names in it.

    Every passage is embedded with its speaker's name, which would drown what is asked. So common
    speakers are cut from the query, by a guess that is put right once Neo4j has answered.
    """
    speakers, scope = request.caller.resources.common_speakers, request.indexes.view.scope
    question, keys = request.question, _keys(request)
    guess = speakers.guess(scope, keys)
    guessed = without_names(question.text, guess)
    looking_up = first_lookup or request.indexes.look_up(Lookup(keys=keys), Candidates())
    vector, reply = await asyncio.gather(_embed(request, guessed), looking_up)
    common = [each.key for each in reply.named if each.speaks and each.share >= _COMMON_SHARE]
    speakers.correct(scope, guess, common)
    if (text := without_names(question.text, common)) != guessed:
        vector = await _embed(request, text)
    return ResolvedQuery(question, reply.named, reply.tally, common, text, vector), reply


async def described(request: SearchRequest, found: Candidates) -> Candidates:
    """Reads what ranking needs of those that no search has described yet."""
    if not (found.undescribed or found.new_seeds):
        return found
    reading = request.indexes.look_up(_describing(request), found)
    reply = await request.timed("neighbours", reading, lambda r: len(r.described.candidates))
    return replace(found, described=reply.described)


def _describing(request: SearchRequest) -> Lookup:
    return Lookup(terms=request.question.terms, with_turns=request.uses(Stage.CONVERSATION))


def _keys(request: SearchRequest) -> list[str]:
    return phrases_in(request.question.text) if request.uses(Stage.ENTITIES) else []


async def _embed(request: SearchRequest, text: str) -> Vector | None:
    if not request.uses(Stage.VECTOR):
        return None
    embedding = request.caller.resources.analyser.embed_query(text)
    return await request.timed("embedding", embedding, lambda _: 0)


async def _by_dates(request: SearchRequest) -> tuple[Sequence[DateSpan], list[str]]:
    """The query's dates, and the uids of memories from then."""
    if not (request.question.may_be_dated and request.uses(Stage.DATES)):
        return (), []
    caller, indexes, as_of = request.caller, request.indexes, request.options.as_of

    async def find() -> tuple[Sequence[DateSpan], list[str]]:
        calendar = await caller.calendar_in(indexes.view.scope)
        at = calendar.meant_by(as_of) if as_of else calendar.local(indexes.at)
        analyser, offset = caller.resources.analyser, at.utcoffset() or timedelta()
        spans = await analyser.dates_of_query(request.question.text, at, calendar.date_order)
        return spans, await indexes.by_dates(spans, offset, _DATED) if spans else []

    return await request.timed("dates", find(), lambda found: len(found[1]))


async def _with_nearest(
    request: SearchRequest,
    resolved: ResolvedQuery,
    vector: Vector,
    lookup: Lookup,
    found: Candidates,
) -> Candidates:
    """Adds the nearest passages, and what feedback taught about questions like this one."""
    caller, indexes = request.caller, request.indexes
    vector = caller.resources.analyser.embedder.baseline.centre(vector)

    async def lessons() -> Sequence[FeedbackEffect]:
        if not ((resolved.tally or indexes.view.subtree) and request.uses(Stage.FEEDBACK)):
            return ()
        finding = indexes.lessons(vector, request.question.terms, caller.tuning.feedback)
        return await request.timed("feedback", finding, len)

    nearest = _nearest(request, replace(lookup, vector=vector), found)
    reply, taught = await asyncio.gather(request.timed("vector", nearest, _count), lessons())
    return replace(_with_best(found, reply, lookup.pool), lessons=taught)


async def _nearest(request: SearchRequest, lookup: Lookup, found: Candidates) -> LookupResult:
    indexes = request.indexes
    if not indexes.filter.narrows:
        return await _widening(request, lookup, found)
    # The index can't hold tags or metadata. A broad filter is met by looking a little further,
    # and a narrow one by naming its memories to the index.
    nearby = await indexes.look_up(replace(lookup, limit=lookup.limit * _WIDENING), found)
    if _suffices(nearby.matches, lookup.pool):
        return nearby
    lookup = replace(lookup, among=await indexes.matching_uids())
    return await _widening(request, lookup, replace(found, described=nearby.described))


async def _widening(request: SearchRequest, lookup: Lookup, found: Candidates) -> LookupResult:
    """Looks further while a few long memories' passages crowd the others out."""
    while True:
        reply = await request.indexes.look_up(lookup, found)
        found = replace(found, described=reply.described)
        lookup = replace(lookup, limit=lookup.limit * _WIDENING)
        if _suffices(reply.matches, lookup.pool) or lookup.limit > _WIDEST:
            return reply


def _suffices(matches: Matches, pool: int) -> bool:
    return matches.exhausted or len(matches.best) >= (pool // 2 if pool == POOL else pool)


def _with_best(found: Candidates, reply: LookupResult, pool: int) -> Candidates:
    matches = reply.matches
    exhausted = found.exhausted and matches.exhausted and len(matches.best) <= pool
    found = replace(found, described=reply.described, exhausted=exhausted).noting(matches.passages)
    return found.adding(islice(matches.best.values(), pool), _SEEDS)


def _count(reply: LookupResult) -> int:
    return len(reply.matches.best)
