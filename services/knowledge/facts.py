"""Finding facts: by subject, text and time, outwards from a query, and as a person's profile."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from operator import attrgetter

from domain.core.checks import check_name, check_names, check_page_size, check_text
from domain.core.errors import InvalidInput
from domain.core.paging import Page, PageRequest
from domain.core.scopes import Reach, View
from domain.knowledge.claims import FactType
from domain.knowledge.consolidation import PREDICATE
from domain.knowledge.facts import Fact, FactQuery, FactStatistics, Profile
from domain.memories.memories import Memory
from extraction.claims.words import PEOPLE
from extraction.text.names import key_of
from extraction.text.patterns import is_about_its_speaker
from extraction.text.questions import phrases_in, read_question
from graph.knowledge import entities, facts, temporal_facts, vocabulary
from services.knowledge.entities import ids_named
from services.resources import Caller

_MOST_HOPS = 5
_position = attrgetter("position")

_FACTS_READ = 2_000
_DOUBT = 0.3
"""From this confidence of the judge on, the earlier of two like entries is left out."""
_TIES = {"married_to", "knows", "works_with", *(f"has_{tie}" for tie in PEOPLE)}


async def list_facts(
    caller: Caller,
    view: View,
    query: FactQuery,
    window: PageRequest,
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
    """Walks facts breadth first. Gives each with its hop, and whether `limit` cut it short."""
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


async def of_memories(caller: Caller, ids: Sequence[str], window: PageRequest) -> list[Page[Fact]]:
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


async def sources(caller: Caller, ids: Sequence[str], window: PageRequest) -> list[Page[Memory]]:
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


async def people(caller: Caller, view: View, after: str | None, limit: int) -> list[str]:
    """The names of people in order, after the name `after`."""
    start = key_of(after) if after else ""
    return await temporal_facts.people(caller.database, view, start, limit, caller.now)


async def profile(caller: Caller, view: View, name: str, limit: int = 50) -> Profile | None:
    """A person's profile, with up to `limit` items in each section."""
    check_name(name, "name", caller.limits)
    check_page_size(limit, "limit", caller.limits)
    database, now = caller.database, caller.now
    await caller.judged(view)
    selves = await entities.named(database, view, [key_of(name)], now)
    if not selves:
        return None
    own = {entity.id for entity in selves}
    page = await list_facts(
        caller, view, FactQuery(as_of=now), PageRequest("facts", _FACTS_READ), entity=name
    )
    ends = {id for fact in page.items for id in (fact.subject_id, fact.object_id) if id} - own
    others = {e.id for e in await entities.by_ids(database, view, list(ends)) if e.type == "PERSON"}
    sections: dict[str | None, list[Fact]] = {"attributes": [], "preferences": [], "people": []}
    doubted = await temporal_facts.doubted(database, [fact.id for fact in page.items], _DOUBT)
    # "Has a sister" adds nothing to "Eva is her sister".
    ties = {(f.subject_id, f.predicate.removeprefix("has_")) for f in page.items if f.object_id}
    facts = [f for f in page.items if f.predicate != "has" or (f.subject_id, f.object) not in ties]
    for fact in sorted((f for f in facts if f.id not in doubted), key=lambda f: -f.confidence):
        sections.get(_section_of(fact, own, others), []).append(fact)
    events = await temporal_facts.latest_events(database, view, list(own), limit + 1, now)
    return Profile(
        name=selves[0].name,
        aliases=sorted({alias for entity in selves for alias in entity.aliases}),
        attributes=sections["attributes"][:limit],
        preferences=sections["preferences"][:limit],
        people=sections["people"][:limit],
        events=events[:limit],
        truncated=page.has_next or max(len(events), *map(len, sections.values())) > limit,
    )


def _section_of(fact: Fact, own: Collection[str], others: Collection[str]) -> str | None:
    # What somebody keeps saying of the world is not what they are like.
    if fact.predicate == PREDICATE and not (
        is_about_its_speaker(fact.object) or fact.subject.split()[0] in fact.object
    ):
        return None
    if fact.subject_id in own and fact.type is FactType.PREFERENCE:
        return "preferences"
    with_a_person = fact.subject_id in others or fact.object_id in others
    if fact.predicate in _TIES or (with_a_person and fact.type is FactType.RELATIONSHIP):
        return "people"
    return "attributes" if fact.subject_id in own else None
