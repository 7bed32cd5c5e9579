"""The search behind recall and all that is like it: parse a query, find candidates, rank them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from domain.core.checks import check_text
from domain.core.scopes import View
from domain.events.activation import NodeKind
from domain.memories.filters import MemoryFilter
from domain.memories.memories import position_at
from domain.recall.pool import Candidates, CandidateTable, Match
from domain.recall.questions import Shape
from domain.recall.ranking import (
    RERANKER_WEIGHT,
    LearnedEffects,
    RankedMatch,
    Ranking,
    without_copies,
)
from domain.recall.recall import SCORE_FALLOFF, Effort, RecallOptions, Stage
from domain.recall.signals import MatchFeatures, RankingQuery
from domain.recall.spreading import Spread, SpreadNode
from extraction.text.questions import asked_of, read_question
from extraction.text.terms import content_terms_of
from graph.core.parameters import LAST, to_utc
from graph.recall.recall import SearchIndexes, links_from
from services.recall.candidates import (
    POOL,
    ResolvedQuery,
    SearchRequest,
    described,
    find_candidates,
)
from services.recall.explanation import SearchResult, publish
from services.resources import Caller

DEEP_POOL = 1_000
"""Passages from each index for pages past the first POOL hits, and the last hit of all."""
RERANKED = 40
_PREVIOUS_CHARACTERS = 150
_RELATIONAL_HOPS = 4
_SEEDS_OF_A_SPREAD = 10


def parse_query(
    caller: Caller,
    view: View,
    query: str,
    filter: MemoryFilter = MemoryFilter(),  # noqa: B008 (it is frozen)
    options: RecallOptions = RecallOptions(),  # noqa: B008 (it is frozen)
) -> SearchRequest:
    now = caller.now
    check_text(query, "query", caller.limits, "query_characters")
    filter.check(caller.limits)
    options.check()
    if filter.archived is None and not options.include_archived:
        filter = replace(filter, archived=False)
    if options.as_of and options.as_of < now:
        then = options.as_of + timedelta(microseconds=1)
        filter = replace(filter, before=min(then, filter.before or then))
    at = to_utc(options.as_of) or now
    indexes = SearchIndexes(caller.database, caller.resources.slot, view, filter, now, at)
    return SearchRequest(caller, read_question(query), options, indexes)


async def search(request: SearchRequest, depth: int) -> SearchResult:
    """Ranks at least `depth` hits if they exist, and another if more follow."""
    await request.caller.judged(request.indexes.view)
    resolved, found = await find_candidates(request)
    ranking, ranked = await _rank(request, resolved, found)
    spread, hops = None, request.options.hops
    if hops is None and request.question.shape is Shape.RELATIONAL:
        hops = _RELATIONAL_HOPS
    if ranking and hops:
        spreading = _spread(request, resolved, ranked, hops)
        spread = await request.timed("spreading", spreading, lambda spread: len(spread.lit))
        ranking = await _with_activation(request, resolved, found, ranking, spread)
        ranked = ranking.order()
    if ranking and request.options.effort is Effort.THOROUGH and request.uses(Stage.RERANKER):
        ranked = await _reranked(request, ranking, ranked)
    rankings = [ranking] if ranking else []
    # Copies of one statement may have filled the pool.
    if not found.exhausted and depth >= len(without_copies(ranked[:POOL])):
        deeper, deep = await _rank(request, *await find_candidates(request, DEEP_POOL))
        rankings += [deeper] if deeper else []
        ranked = _continued(ranked[:POOL], deep)
    return SearchResult(request.indexes, ranked[:DEEP_POOL], rankings, found, resolved, spread)


async def announce(request: SearchRequest, query: str, result: SearchResult) -> None:
    """Tells those who subscribe to activation, if anyone does."""
    if request.caller.resources.hub.listening(request.indexes.view.scope):
        await publish(request.caller, query, result)


def features_of(
    request: SearchRequest, resolved: ResolvedQuery, found: Candidates
) -> MatchFeatures:
    asked = RankingQuery(
        resolved.question,
        resolved.vector,
        request.caller.resources.analyser.embedder.baseline,
        frozenset(term for key in resolved.common for term in content_terms_of(key)),
        asked_of(resolved.question, resolved.common),
        by_words=request.uses(Stage.KEYWORD),
        timely=resolved.timely,
    )
    return MatchFeatures(asked, CandidateTable(found.described))


async def reranker_scores(request: SearchRequest, best: list[Match]) -> dict[str, float]:
    """The reranker's logits by uid. It reads each turn with the one before it."""
    excerpts = await request.indexes.excerpts(best, _PREVIOUS_CHARACTERS)
    texts = [
        f"{each.previous or ''} {each.speaker + ': ' if each.speaker else ''}{each.text}".strip()
        for each in excerpts.values()
    ]
    logits = await request.caller.resources.analyser.rerank(request.question.text, texts)
    return {match.memory: logit for match, logit in zip(excerpts, logits, strict=True)}


async def _rank(
    request: SearchRequest, resolved: ResolvedQuery, found: Candidates
) -> tuple[Ranking | None, list[RankedMatch]]:
    if not found.described.candidates:
        return None, []
    caller, learned = request.caller, LearnedEffects(found.taught, resolved.tally)

    async def rank() -> tuple[Ranking, list[RankedMatch]]:
        fit = features_of(request, resolved, found)
        ranking = Ranking(fit, learned, request.options, caller.tuning, caller.now)
        return ranking, ranking.order()

    return await request.timed("ranking", rank(), lambda _: len(found.described.candidates))


async def _spread(
    request: SearchRequest, resolved: ResolvedQuery, ranked: Sequence[RankedMatch], hops: int
) -> Spread:
    """Spreads activation from the query's entities and its best hits."""
    settings, indexes, best = request.caller.tuning.spreading, request.indexes, ranked[0].score or 1
    seeds = {
        SpreadNode(NodeKind.MEMORY, each.match.memory): (each.score / best) ** SCORE_FALLOFF
        for each in ranked[: settings.seeds]
    }
    seeds |= {SpreadNode(NodeKind.ENTITY, each.id): 1.0 for each in resolved.named}
    spread = Spread.seeded({n: level for n, level in seeds.items() if level >= settings.threshold})
    for _ in range(hops):
        if spread.frontier:
            links = await links_from(
                indexes.database,
                indexes.view,
                spread.frontier,
                request.options.followed,
                limit=settings.fan_out,
                before=position_at(indexes.filter.before) if indexes.filter.before else LAST,
                at=indexes.at,
                now=indexes.now,
            )
            spread.advance(links, settings)
    return spread


async def _with_activation(
    request: SearchRequest,
    resolved: ResolvedQuery,
    found: Candidates,
    ranking: Ranking,
    spread: Spread,
) -> Ranking:
    """The memories that activation reached join the pool, and each gains what it received."""
    levels = {n.key: level for n, level in spread.received.items() if n.kind is NodeKind.MEMORY}
    if new := [Match(uid, 0) for uid in levels if uid not in ranking.pool.rows]:
        wider = Candidates(taught=found.taught, described=found.described).adding(
            new, _SEEDS_OF_A_SPREAD
        )
        ranking = (await _rank(request, resolved, await described(request, wider)))[0] or ranking
    gains = request.caller.tuning.spreading.ranking_weight * np.sqrt(ranking.pool.column(levels))
    ranking.add(Stage.SPREADING, "activation", gains)
    return ranking


async def _reranked(
    request: SearchRequest, ranking: Ranking, ranked: list[RankedMatch]
) -> list[RankedMatch]:
    scoring = reranker_scores(request, [each.match for each in ranked[:RERANKED]])
    logits = await request.timed("reranking", scoring, len)
    least = min(logits.values(), default=0.0)
    lifts = ranking.pool.column({uid: logit - least for uid, logit in logits.items()})
    ranking.add(Stage.RERANKER, "reranker", RERANKER_WEIGHT * lifts)
    return ranking.order()


def _continued(first: list[RankedMatch], deep: Sequence[RankedMatch]) -> list[RankedMatch]:
    """Appends deeper hits, so that the first pages stay as they were and scores never rise."""
    shown, ceiling = {e.match.memory for e in first}, first[-1].score if first else 1.0
    later = (e._replace(score=min(e.score, ceiling)) for e in deep if e.match.memory not in shown)
    return [*first, *later]
