"""Recall: one page of the hits of a search."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.core.checks import check_fraction, check_page_size
from domain.core.scopes import Reach
from domain.memories.filters import MemoryFilter
from domain.recall.questions import Shape
from domain.recall.ranking import RankedMatch, without_copies
from domain.recall.recall import Hit, RecallOptions, ShownPassage, Stage, TimedStep
from graph.memories.records import memory_uid
from services.learning import feedback
from services.recall import relevance, search
from services.recall.candidates import SearchRequest
from services.recall.explanation import SearchResult
from services.resources import Caller


@dataclass(frozen=True)
class RecallPage:
    id: str | None
    hits: list[Hit]
    end_cursor: str | None
    has_next: bool
    keyword_only: bool
    shape: Shape
    steps: list[TimedStep]
    result: SearchResult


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
    judged: bool = False,
    with_further: bool = False,
) -> RecallPage:
    """Parses, finds, ranks and reads.

    If `judged`, the judge of relevance sets the best hit's score. It changes no order.
    """
    check_page_size(limit, "limit", caller.limits)
    check_fraction(min_score, "minScore")
    request = search.parse_query(caller, caller.reading(path, reach), query, filter, options)
    tracked_in = caller.writing(path) if track else None
    window = caller.window("hits", limit, after)
    start = window.number(0)

    result = await search.search(request, start + limit)
    ranked = without_copies(result.ranked)
    reading = read_hits(request, result, ranked[start : start + limit], with_further)
    scale = 1.0
    if judged and ranked:
        hits, best = await asyncio.gather(reading, relevance.confidence(request, result, ranked))
        scale = best / (ranked[0].score or 1)
    else:
        hits = await reading
    hits = [replace(hit, score=min(scale * hit.score, 1.0)) for hit in hits]
    hits = [hit for hit in hits if hit.score >= min_score]
    reached = sum(scale * each.score >= min_score for each in ranked)
    await search.announce(request, query, result)
    id = None
    if tracked_in:  # Last, since a torn read before it would repeat it.
        uids = [memory_uid(hit.memory) for hit in hits]
        id = await feedback.track(caller, tracked_in, request.question.text, uids)
    return RecallPage(
        id=id,
        hits=hits,
        end_cursor=window.cursor(min(start + limit, reached)) if reached > start else None,
        has_next=reached > start + limit,
        keyword_only=request.uses(Stage.VECTOR) and result.resolved.vector is None,
        shape=request.question.shape,
        steps=request.steps,
        result=result,
    )


async def read_hits(
    request: SearchRequest, result: SearchResult, ranked: Sequence[RankedMatch], with_further: bool
) -> list[Hit]:
    """Leaves out those that have gone since they were found."""
    if not (matches := [each.match for each in ranked]):
        return []
    found = await request.timed("reading", request.indexes.read(matches), len)
    further: dict[str, list[ShownPassage]] = defaultdict(list)
    if with_further:
        for match, each in (await relevance.further_passages(request, result, matches)).items():
            further[match.memory].append(ShownPassage(match.start, each.text, each.heading))
    return [
        Hit(each.score, *found[uid], each.times, tuple(further[uid]))
        for each in ranked
        if (uid := each.match.memory) in found
    ]
