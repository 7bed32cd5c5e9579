"""Finding facts: by subject, text and time, or outwards from a query's entities."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from operator import attrgetter

from domain.checks import check_names, check_page_size, check_text
from domain.errors import InvalidInput
from domain.facts import Fact, FactQuery, FactStatistics
from domain.memories import Memory
from domain.paging import Page, Window
from domain.scopes import Reach, View
from extraction.questions import phrases_in, read_question
from graph import entities, facts, vocabulary
from services.entities import ids_named
from services.resources import Caller

_MOST_HOPS = 5
_position = attrgetter("position")


async def list_facts(
    caller: Caller,
    view: View,
    query: FactQuery,
    window: Window,
    *,
    subject: str | None = None,
    entity: str | None = None,
    text: str | None = None,
) -> Page[Fact]:
    """The names and the text narrow `query`."""
    await caller.judged(view)
    if text is not None:
        check_text(text, "query", caller.limits, "query_characters")
        query = replace(query, terms=list(read_question(text).terms))
    query = replace(
        query,
        subjects=await ids_named(caller, view, subject, "subject"),
        entities=await ids_named(caller, view, entity, "entity"),
        predicates=await _predicates(caller, view, query.predicates),
    )
    found, total = await facts.find(
        caller.database,
        view,
        query,
        window.after or "",
        window.fetch,
        caller.now,
        caller.tuning.consolidation,
    )
    return window.page(found, _position, total)


async def traverse(
    caller: Caller,
    view: View,
    text: str,
    hops: int,
    predicates: Sequence[str] | None,
    as_of: datetime,
    limit: int,
) -> tuple[list[tuple[Fact, int]], bool]:
    """Breadth first: each fact with its hop. Also says whether `limit` cut it short."""
    check_text(text, "query", caller.limits, "query_characters")
    check_page_size(limit, "limit", caller.limits)
    if not 1 <= hops <= _MOST_HOPS:
        raise InvalidInput(f"hops must be between 1 and {_MOST_HOPS}")
    await caller.judged(view)
    database, now, decay = caller.database, caller.now, caller.tuning.consolidation
    query = FactQuery(as_of=as_of, predicates=await _predicates(caller, view, predicates))
    keys, seen = phrases_in(text), set[str]()
    reached: dict[str, tuple[Fact, int]] = {}
    for hop in range(1, hops + 1):
        # By key, so that an entity is one node along the chain of scopes.
        frontier = {entity.id for entity in await entities.named(database, view, keys, now)} - seen
        if not frontier or len(reached) > limit:
            break
        seen |= frontier
        around = replace(query, entities=list(frontier))
        found, _ = await facts.find(
            database, view, around, "", len(reached) + limit + 1, now, decay
        )
        reached |= {fact.id: (fact, hop) for fact in found if fact.id not in reached}
        ends = {id for fact in found for id in (fact.subject_id, fact.object_id) if id} - seen
        keys = [entity.key for entity in await entities.by_ids(database, view, list(ends))]
    return list(reached.values())[:limit], len(reached) > limit


async def statistics(caller: Caller, path: str | None, reach: Reach) -> FactStatistics:
    return await facts.statistics(
        caller.database,
        caller.reading(path, reach),
        caller.now,
        caller.tuning.consolidation,
    )


async def of_memories(caller: Caller, ids: Sequence[str], window: Window) -> list[Page[Fact]]:
    found = await facts.of_memories(
        caller.database,
        caller.key.horizon,
        ids,
        window.after or "",
        window.fetch,
        caller.now,
        caller.tuning.consolidation,
    )
    return window.pages(ids, found, _position)


async def sources(caller: Caller, ids: Sequence[str], window: Window) -> list[Page[Memory]]:
    found = await facts.sources(
        caller.database, caller.key.horizon, ids, window.after, window.fetch, caller.now
    )
    return window.pages(ids, found, _position)


async def _predicates(
    caller: Caller, view: View, phrases: Sequence[str] | None
) -> list[str] | None:
    if phrases is None:
        return None
    check_names(phrases, "predicates", caller.limits)
    terms = await vocabulary.read(caller.database, [*view.scope.ancestors, view.scope])
    return [terms.name_of(phrase) for phrase in phrases]
