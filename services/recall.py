"""Recall: read the query, gather candidates from both indexes, and rank them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import islice

from domain.analysis import Vector
from domain.candidates import Candidate, Hit, Matches, Recalled
from domain.checks import check_fraction, check_page_size, check_text
from domain.filters import MemoryFilter
from domain.questions import Question
from domain.ranking import Evidence, Ranked, rank
from domain.reputation import Tally, lesson_lifts
from domain.scopes import Reach
from extraction.questions import read_question
from extraction.terms import content_terms_of
from graph.recall import Search
from services import feedback, trace
from services.resources import Caller

POOL = 100
"""Passages taken from each index. It is the same for any limit, so pages agree."""
DEEP_POOL = 1_000
"""The same for pages past the first POOL hits, and the last hit that paging reaches."""
_SEEDS = 25
_WIDENING = 4
_WIDEST = 30_000
_USER_ROLES = ("user", "human")


async def recall(
    caller: Caller,
    path: str | None,
    query: str,
    *,
    reach: Reach,
    filter: MemoryFilter,
    limit: int,
    after: str | None,
    min_score: float,
    include_archived: bool = False,
    track: bool = False,
) -> Recalled:
    view = caller.reading(path, reach)
    check_text(query, "query", caller.limits, "query_characters")
    check_page_size(limit, "limit", caller.limits)
    check_fraction(min_score, "minScore")
    filter.check(caller.limits)
    tracked_in = caller.writing(path) if track else None
    if filter.archived is None and not include_archived:
        filter = replace(filter, archived=False)
    window = caller.window("hits", limit, after)
    start = window.number(0)

    inquiry = Inquiry(
        caller, Search(caller.database, caller.resources.slot, view, filter, caller.now), query
    )
    ranked = [each for each in await inquiry.ranking(start + limit) if each.score >= min_score]
    page = ranked[start : start + limit]
    found = await inquiry.search.read([each.passage for each in page]) if page else {}
    id = None
    if tracked_in:
        uids = [each.memory for each in page]
        id = await feedback.track(caller, tracked_in, inquiry.question.text, uids)
    recalled = Recalled(
        id=id,
        hits=[Hit(each.score, *found[each.passage]) for each in page if each.passage in found],
        end_cursor=window.cursor(start + len(page)) if page else None,
        has_next=len(ranked) > start + limit,
        keyword_only=await inquiry.vector is None,
    )
    if caller.resources.live.listening(view.scope):
        await trace.publish(caller, view, query, ranked, inquiry.lit_by)
    return recalled


class Inquiry:
    """One query's search. Its embedding starts at once, beside the keyword search."""

    def __init__(self, caller: Caller, search: Search, query: str) -> None:
        analyser = caller.resources.analyser
        self.search = search
        self.question = read_question(query)
        self.vector = asyncio.ensure_future(analyser.embed_query(self.question.text))
        self.lit_by: dict[str, str] = {}
        self._tuning = caller.tuning
        self._background = analyser.embedder.background

    async def ranking(self, depth: int) -> list[Ranked]:
        """At least `depth` hits if they exist, and another if more follow."""
        evidence, exhausted = await self.gather(POOL)
        ranked = rank(evidence, self._tuning)
        if exhausted or depth < min(POOL, len(ranked)):
            return ranked[:DEEP_POOL]
        head = ranked[:POOL]
        shown = {each.memory for each in head}
        ceiling = head[-1].score if head else 1.0
        deep, _ = await self.gather(DEEP_POOL)
        tail = [
            replace(r, score=min(r.score, ceiling))
            for r in rank(deep, self._tuning)
            if r.memory not in shown
        ]
        return (head + tail)[:DEEP_POOL]

    async def gather(self, pool: int) -> tuple[Evidence, bool]:
        """Also says whether the indexes have no more."""
        wanted = pool // 2 if pool == POOL else pool
        by_keywords, by_vector, (taught, tally) = await asyncio.gather(
            _widening(lambda n: self.search.by_keywords(self.question.terms, n), pool, wanted),
            self._nearest(pool, wanted),
            self._taught(),
        )
        vector = await self.vector
        legs = [list(islice(leg.best.values(), pool)) for leg in (by_keywords, by_vector)]
        seeds = list({match.memory: None for leg in legs for match in leg[:_SEEDS]})
        seeds += sorted((uid for uid in taught if taught[uid] > 0), key=lambda u: -taught[u])[:POOL]
        candidates = (
            await self.search.describe(legs[0] + legs[1], seeds, self.question.terms, vector)
            if seeds
            else []
        )
        matched = {match.memory for leg in legs for match in leg}
        turns = [(each.uid, each.previous) for each in candidates if each.previous]
        pairs = (*turns, *(reversed(each) for each in turns))
        self.lit_by = {uid: other for uid, other in pairs if uid not in matched}
        evidence = Evidence(
            question=self.question,
            candidates=candidates,
            named_speakers=_named_speakers(self.question, candidates),
            unrelated=0.0 if vector is None else float(vector @ self._background.typical_passage),
            spread=self._background.spread,
            taught=taught,
            tally=tally,
            now=self.search.now,
        )
        return evidence, all(
            leg.exhausted and len(leg.best) <= pool for leg in (by_keywords, by_vector)
        )

    async def _taught(self) -> tuple[dict[str, float], Tally]:
        vector, settings = await self.vector, self._tuning.feedback
        if vector is None:
            return {}, {}
        lessons, tally = await self.search.lessons(vector, self.question.terms, settings)
        return lesson_lifts(lessons, settings), tally

    async def _nearest(self, pool: int, wanted: int) -> Matches:
        vector: Vector | None = await self.vector
        if vector is None:
            return Matches([], exhausted=True)
        search = self.search
        if not search.filter.narrows:
            return await _widening(lambda n: search.by_vector(vector, n), pool, wanted)
        # The index can't hold tags or metadata. A broad filter is met by looking a little further,
        # and a narrow one by naming its memories to the index.
        nearby = await search.by_vector(vector, pool * _WIDENING)
        if nearby.exhausted or len(nearby.best) >= wanted:
            return nearby
        uids = await search.matching_uids()
        return await _widening(lambda n: search.by_vector_among(uids, vector, n), pool, wanted)


async def _widening(find: Callable[[int], Awaitable[Matches]], limit: int, wanted: int) -> Matches:
    """Looks further while one long memory's passages, or expired ones, crowd the others out."""
    while True:
        found = await find(limit)
        if found.exhausted or len(found.best) >= wanted or limit * _WIDENING > _WIDEST:
            return found
        limit *= _WIDENING


def _named_speakers(question: Question, candidates: Sequence[Candidate]) -> frozenset[str]:
    def is_named(speaker: str) -> bool:
        # "User" is a role: a question calls them "I", and means something else by the word.
        if speaker.lower() in _USER_ROLES:
            return question.first_person
        return any(question.terms.get(term) == 1 for term in content_terms_of(speaker))

    return frozenset(filter(is_named, {c.speaker for c in candidates if c.speaker}))
