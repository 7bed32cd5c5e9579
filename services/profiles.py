"""A person's profile. Nothing is stored for it, so it is never stale."""

from collections.abc import Collection

from domain.checks import check_name, check_page_size
from domain.claims import FactType
from domain.facts import Fact, FactQuery
from domain.paging import Window
from domain.patterns import PREDICATE
from domain.profiles import Profile
from domain.scopes import View
from extraction.claims.words import PEOPLE
from extraction.names import key_of
from extraction.patterns import is_about_its_speaker
from graph import entities, profiles
from services.facts import list_facts
from services.resources import Caller

_FACTS_READ = 2_000
_DOUBT = 0.3
"""From this confidence of the judge on, the earlier of two like entries is left out."""
_TIES = {"married_to", "knows", "works_with", *(f"has_{tie}" for tie in PEOPLE)}


async def people(caller: Caller, view: View, after: str | None, limit: int) -> list[str]:
    """Their names in order, after the name `after`."""
    start = key_of(after) if after else ""
    return await profiles.people(caller.database, view, start, limit, caller.now)


async def profile(caller: Caller, view: View, name: str, limit: int = 50) -> Profile | None:
    """`limit` is for each of its sections."""
    check_name(name, "name", caller.limits)
    check_page_size(limit, "limit", caller.limits)
    database, now = caller.database, caller.now
    await caller.judged(view)
    selves = await entities.named(database, view, [key_of(name)], now)
    if not selves:
        return None
    own = {entity.id for entity in selves}
    page = await list_facts(
        caller, view, FactQuery(as_of=now), Window("facts", _FACTS_READ), entity=name
    )
    ends = {id for fact in page.items for id in (fact.subject_id, fact.object_id) if id} - own
    others = {e.id for e in await entities.by_ids(database, view, list(ends)) if e.type == "PERSON"}
    sections: dict[str | None, list[Fact]] = {"attributes": [], "preferences": [], "people": []}
    doubted = await profiles.doubted(database, [fact.id for fact in page.items], _DOUBT)
    # "Has a sister" adds nothing to "Eva is her sister".
    ties = {(f.subject_id, f.predicate.removeprefix("has_")) for f in page.items if f.object_id}
    facts = [f for f in page.items if f.predicate != "has" or (f.subject_id, f.object) not in ties]
    for fact in sorted((f for f in facts if f.id not in doubted), key=lambda f: -f.confidence):
        sections.get(_section_of(fact, own, others), []).append(fact)
    events = await profiles.latest_events(database, view, list(own), limit + 1, now)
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
