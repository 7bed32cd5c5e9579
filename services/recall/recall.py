"""Recall: one page of the hits of a search."""

from dataclasses import dataclass

from domain.core.checks import check_fraction, check_page_size
from domain.core.scopes import Reach
from domain.memories.filters import MemoryFilter
from domain.recall.questions import Shape
from domain.recall.recall import Hit, RecallOptions, Stage, TimedStep
from services.learning import feedback
from services.recall import search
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
    announce: bool = True,
) -> RecallPage:
    """Parses, finds, ranks and reads. A part of a larger search doesn't `announce` itself."""
    check_page_size(limit, "limit", caller.limits)
    check_fraction(min_score, "minScore")
    request = search.parse_query(caller, caller.reading(path, reach), query, filter, options)
    tracked_in = caller.writing(path) if track else None
    window = caller.window("hits", limit, after)
    start = window.number(0)

    result = await search.search(request, start + limit)
    ranked = [each for each in result.ranked if each.score >= min_score]
    page = ranked[start : start + limit]
    found = {}
    if page:
        found = await request.timed("reading", request.indexes.read([e.match for e in page]), len)
    if announce:
        await search.announce(request, query, result)
    id = None
    if tracked_in:  # Last, since a torn read before it would repeat it.
        id = await feedback.track(caller, tracked_in, request.question.text, list(found))
    return RecallPage(
        id=id,
        hits=[Hit(e.score, *found[e.match.memory]) for e in page if e.match.memory in found],
        end_cursor=window.cursor(start + len(page)) if page else None,
        has_next=len(ranked) > start + limit,
        keyword_only=request.uses(Stage.VECTOR) and result.resolved.vector is None,
        shape=request.question.shape,
        steps=request.steps,
        result=result,
    )
