"""Keeps names, entities and facts equal to what the surviving sources say.

It subtracts what a source last contributed, adds what it contributes now, and recomputes what
that touches. So the result never depends on the order of writes, revisions and erasures.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from domain.entities import Mention
from domain.events import Happened
from domain.readings import Reading
from domain.sources import Source
from domain.vocabulary import Vocabulary
from extraction.names import key_of
from extraction.terms import terms_of
from graph import names, sources
from graph.names import StoredNames
from graph.scopes import LockedScope
from graph.sources import Links, StoredSource, Told
from services.names import recount, stored_entities
from services.redaction import Redactor
from services.resources import Resources
from services.timelines import recompute_facts
from services.wiring import Relinked, rewire


async def reconcile(
    locked: LockedScope,
    resources: Resources,
    vocabulary: Vocabulary,
    changed: Iterable[str] = (),
    *,
    removed: Collection[str] = (),
    blocks: Iterable[str] = (),
    read: Sequence[StoredSource] = (),
    read_names: StoredNames | None = None,
    learns: bool = True,
) -> list[Happened]:
    """`changed` and `removed` are sources' uids, and `blocks` those with new verdicts.

    `read` are changed sources that the caller has already read, and `read_names` their names.
    Unless it `learns`, no Hebbian edge forms or grows.
    The removed sources must still exist. Afterwards nothing derived refers to them.
    """
    unread = {*changed, *removed} - {each.source.uid for each in read}
    stored = [*read, *await locked.alone(sources.read(unread))]
    standing = partial(_as_it_stands, Redactor(resources.analyser.redacts))
    current = [standing(each, each.source.uid in removed) for each in stored]
    counted = await recount(locked, current, set(blocks), read_names)
    entity_of = {key: name.entity for key, name in counted.by_key.items()}
    if others := set(await sources.using(locked, counted.moved)) - {each.uid for each in current}:
        stored += await locked.alone(sources.read(others))
        current += [standing(each, removed=False) for each in stored[len(current) :]]
        entity_of = await stored_entities(locked, current) | entity_of
    namings, heirs = counted.entities()

    links = [_links(locked, source, entity_of) for source in current]
    former_groups = {group for each in stored for group in each.groups}
    facts = recompute_facts(locked, vocabulary, current, entity_of, former_groups)
    relinked = [
        Relinked(new.source.uid, new.source.learned_at, old.entities, list(new.mentions))
        for old, new in zip(stored, links, strict=True)
    ]
    edges = rewire(locked, resources.tuning.edges, relinked, heirs, learns)

    naming = names.write(counted.changed), names.write_entities(namings)
    linking = sources.relink(locked, links)
    found = await locked.together("link_sources", *naming, linking, facts, edges)
    written = await locked.together("write_knowledge", found[facts], found[edges])
    await names.drop_entities(locked, list(heirs))
    return written[found[facts]] + written[found[edges]]


def _as_it_stands(redactor: Redactor, stored: StoredSource, removed: bool) -> Source:
    """With its speaker, and whom "you" means. One that is removed says nothing."""
    if removed:
        return replace(stored.source, reading=Reading(), given=())
    if stored.asserted:  # It may be older than redaction.
        return replace(stored.source, reading=redactor.assertion(stored.source.reading))
    others = [name for name in stored.speakers if name != stored.speaker]
    party = others[0] if len(stored.speakers) == 2 and len(others) == 1 else None
    return replace(stored.source, speaker=_person(stored.speaker), party=_person(party))


def _person(name: str | None) -> Mention | None:
    return Mention(key_of(name), name, "PERSON") if name else None


def _links(locked: LockedScope, source: Source, entity_of: dict[str, str]) -> Links:
    usages, mentions, events = source.usages, defaultdict(list), []
    for usage in usages:
        mentions[entity_of[usage.key]].append(locked.hash("name", usage.key))
    for occurrence in source.events:
        people = list(filter(None, map(source.resolve, occurrence.participants)))
        words = " ".join([occurrence.text, *(person.name for person in people)])
        ids = sorted({entity_of[person.key] for person in people})
        events.append(Told(occurrence, ids, terms_of(words)))
    return Links(source, usages, mentions, events)
