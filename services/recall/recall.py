"""Recall: gather candidates, rank them, spread activation and rerank if asked, and read a page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from domain.core.checks import check_fraction, check_page_size, check_text
from domain.core.scopes import Reach
from domain.events.activation import NodeKind
from domain.memories.filters import MemoryFilter
from domain.memories.memories import position_at
from domain.recall.pool import Found, Match
from domain.recall.questions import Shape
from domain.recall.ranking import RERANKER_WEIGHT, Ranked, Ranking
from domain.recall.recall import SCORE_FALLOFF, Effort, Hit, RecallOptions, Stage, Step
from domain.recall.signals import Fit
from domain.recall.spreading import Node, Spread
from graph.core.parameters import LAST
from graph.recall import recall as spreading
from services.learning import feedback
from services.recall import explanation
from services.recall.candidates import POOL, Inquiry
from services.recall.explanation import Reasons
from services.resources import Caller

DEEP_POOL = 1_000
"""Passages from each index for pages past the first POOL hits, and the last hit of all."""
RERANKED = 40
_PREVIOUS_CHARACTERS = 150
_RELATIONAL_HOPS = 4
_SEEDS_OF_A_SPREAD = 10


async def spread_from(
    caller: Caller, inquiry: Inquiry, ranked: Sequence[Ranked], hops: int
) -> Spread:
    settings, search, best = caller.tuning.spreading, inquiry.search, ranked[0].score or 1.0
    seeds = {
        Node(NodeKind.MEMORY, each.match.memory): (each.score / best) ** SCORE_FALLOFF
        for each in ranked[: settings.seeds]
    }
    seeds |= {Node(NodeKind.ENTITY, each.id): 1.0 for each in (await inquiry.meaning).named}
    spread = Spread.seeded({n: level for n, level in seeds.items() if level >= settings.threshold})
    for _ in range(hops):
        if spread.frontier:
            links = await spreading.links_from(
                caller.database,
                search.view,
                spread.frontier,
                inquiry.options.followed,
                limit=settings.fan_out,
                before=position_at(search.filter.before) if search.filter.before else LAST,
                at=search.at,
                now=search.now,
            )
            spread.advance(links, settings)
    return spread


@dataclass(frozen=True)
class Recalled:
    id: str | None
    hits: list[Hit]
    end_cursor: str | None
    has_next: bool
    keyword_only: bool
    shape: Shape
    steps: list[Step]
    reasons: Reasons


async def recall(
    caller: Caller,
    path: str | None,
    query: str,
    *,
    reach: Reach = Reach.ANCESTORS,
    filter: MemoryFilter = MemoryFilter(),  # noqa: B008 (it is frozen)
    options: RecallOptions = RecallOptions(),  # noqa: B008 (it is frozen)
    limit: int = 10,
    after: str | None = None,
    min_score: float = 0.0,
    track: bool = False,
    announce: bool = True,
) -> Recalled:
    """One that is only a part of a caller's search doesn't `announce` its activation."""
    check_page_size(limit, "limit", caller.limits)
    check_fraction(min_score, "minScore")
    inquiry = inquire(caller, path, query, reach, filter, options)
    tracked_in = caller.writing(path) if track else None
    window = caller.window("hits", limit, after)
    start = window.number(0)

    reasons = await ranking_of(caller, inquiry, start + limit)
    ranked = [each for each in reasons.ranked if each.score >= min_score]
    page = ranked[start : start + limit]
    found = {}
    if page:
        found = await inquiry.timed("reading", inquiry.search.read([e.match for e in page]), len)
    if announce and caller.resources.live.listening(inquiry.search.view.scope):
        await explanation.publish(caller, query, reasons)
    id = None
    if tracked_in:  # Last, since a torn read before it would repeat it.
        id = await feedback.track(caller, tracked_in, inquiry.question.text, list(found))
    embedded = (await inquiry.meaning).vector is not None
    return Recalled(
        id=id,
        hits=[Hit(e.score, *found[e.match.memory]) for e in page if e.match.memory in found],
        end_cursor=window.cursor(start + len(page)) if page else None,
        has_next=len(ranked) > start + limit,
        keyword_only=bool(options.weight(Stage.VECTOR)) and not embedded,
        shape=inquiry.question.shape,
        steps=inquiry.steps,
        reasons=reasons,
    )


def inquire(
    caller: Caller,
    path: str | None,
    query: str,
    reach: Reach,
    filter: MemoryFilter,
    options: RecallOptions,
) -> Inquiry:
    view, now = caller.reading(path, reach), caller.now
    check_text(query, "query", caller.limits, "query_characters")
    filter.check(caller.limits)
    options.check()
    if filter.archived is None and not options.include_archived:
        filter = replace(filter, archived=False)
    if options.as_of and options.as_of < now:
        then = options.as_of + timedelta(microseconds=1)
        filter = replace(filter, before=min(then, filter.before or then))
    return Inquiry(caller, view, query, filter, options)


async def reranker_scores(caller: Caller, inquiry: Inquiry, best: list[Match]) -> dict[str, float]:
    """Logits by uid. A short turn means little without the one before it."""
    excerpts = await inquiry.search.excerpts(best, _PREVIOUS_CHARACTERS)
    texts = [
        f"{each.previous or ''} {each.speaker + ': ' if each.speaker else ''}{each.text}".strip()
        for each in excerpts.values()
    ]
    logits = await caller.resources.analyser.rerank(inquiry.question.text, texts)
    return dict(zip(excerpts, logits, strict=True))


async def ranking_of(caller: Caller, inquiry: Inquiry, depth: int) -> Reasons:
    """At least `depth` hits if they exist, and another if more follow."""
    await caller.judged(inquiry.search.view)
    found = await inquiry.find(POOL)
    ranking, ranked = await _rank(caller, inquiry, found)
    spread, hops = None, inquiry.options.hops
    if hops is None and inquiry.question.shape is Shape.RELATIONAL:
        hops = _RELATIONAL_HOPS
    if ranking and hops:
        spreading = spread_from(caller, inquiry, ranked, hops)
        spread = await inquiry.timed("spreading", spreading, lambda spread: len(spread.lit))
        ranking, ranked = await _rank_with(caller, inquiry, found, ranking, spread)
    thorough = inquiry.options.effort is Effort.THOROUGH and inquiry.options.weight(Stage.RERANKER)
    if ranking and thorough:
        scoring = reranker_scores(caller, inquiry, [each.match for each in ranked[:RERANKED]])
        logits = await inquiry.timed("reranking", scoring, len)
        least = min(logits.values(), default=0.0)
        lifts = ranking.pool.column({uid: logit - least for uid, logit in logits.items()})
        ranking.add(Stage.RERANKER, "reranker", RERANKER_WEIGHT * lifts)
        ranked = ranking.order()

    rankings = [ranking] if ranking else []
    if not found.exhausted and depth >= min(POOL, len(ranked)):
        deeper, deep = await _rank(caller, inquiry, await inquiry.find(DEEP_POOL))
        rankings += [deeper] if deeper else []
        ranked = ranked[:POOL]
        shown, ceiling = {e.match.memory for e in ranked}, ranked[-1].score if ranked else 1.0
        ranked += [
            Ranked(e.match, min(e.score, ceiling)) for e in deep if e.match.memory not in shown
        ]
    named = (await inquiry.meaning).named
    return Reasons(inquiry.search, ranked[:DEEP_POOL], rankings, found, named, spread)


async def _rank(
    caller: Caller, inquiry: Inquiry, found: Found
) -> tuple[Ranking | None, list[Ranked]]:
    asked, pool, learned = await inquiry.describe(found)

    async def rank() -> tuple[Ranking, list[Ranked]]:
        ranking = Ranking(Fit(asked, pool), learned, inquiry.options, caller.tuning, caller.now)
        return ranking, ranking.order()

    return await inquiry.timed("ranking", rank(), lambda _: pool.size) if pool.size else (None, [])


async def _rank_with(
    caller: Caller, inquiry: Inquiry, found: Found, ranking: Ranking, spread: Spread
) -> tuple[Ranking, list[Ranked]]:
    """The memories that activation reached join the pool, and each gains what it received."""
    levels = {n.key: level for n, level in spread.received.items() if n.kind is NodeKind.MEMORY}
    if new := [uid for uid in levels if uid not in ranking.pool.rows]:
        wider = Found(taught=found.taught, described=found.described)
        wider.add((Match(uid, 0) for uid in new), _SEEDS_OF_A_SPREAD)
        ranking = (await _rank(caller, inquiry, wider))[0] or ranking
    gains = np.sqrt(ranking.pool.column(levels))
    ranking.add(Stage.SPREADING, "activation", caller.tuning.spreading.ranking_weight * gains)
    return ranking, ranking.order()
