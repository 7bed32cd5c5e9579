"""Keeps names, entities and facts equal to what the surviving sources say.

It subtracts what a source last contributed, adds what it contributes now, and recomputes what
that touches. So the result never depends on the order of writes, revisions and erasures.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from domain.events.events import EventType, NewEvent
from domain.knowledge.aliases import block_of, may_have_alias
from domain.knowledge.entities import EntityNames, Mention, Name, NameUsage, entities_of, names_of
from domain.knowledge.gists import earns_gists, is_plain
from domain.knowledge.readings import Extraction
from domain.knowledge.sources import Source
from domain.knowledge.timeline import Evidence, ValidityInterval, timeline
from domain.knowledge.vocabulary import Vocabulary
from extraction.text.names import key_of
from extraction.text.terms import terms_of
from graph.core.batches import BatchQuery, no_query
from graph.core.transactions import LockedScope
from graph.knowledge import names, sources, timelines
from graph.knowledge.names import StoredNames
from graph.knowledge.sources import OccurrenceRow, SourceLinks, StoredSource
from graph.knowledge.timelines import StoredFact
from graph.knowledge.vocabulary import at_lock
from services.learning.association_updates import EdgeUpdate, RelinkedSource
from services.memories.redaction import Redactor
from services.resources import Resources


@dataclass(frozen=True)
class EntityRecount:
    """The names that bear on some sources, as those sources leave them."""

    by_key: dict[str, Name]
    changed: list[Name]
    moved: dict[str, str]
    """By uid: the former entity of each name that has another now."""

    def entities(self) -> tuple[list[EntityNames], dict[str, str | None]]:
        """The entities whose names changed, and those with none left, with their successors."""
        touched = {name.entity for name in self.changed} | set(self.moved.values())
        members: dict[str, list[Name]] = defaultdict(list)
        for name in self.by_key.values():
            if name.usages:
                members[name.entity].append(name)
        merged_into = {
            self.moved[name.uid]: name.entity
            for name in self.changed
            if name.usages and name.uid in self.moved
        }
        return (
            [names_of(id, members[id]) for id in touched if members[id]],
            {id: merged_into.get(id) for id in touched if not members[id]},
        )


def look_up(
    locked: LockedScope, used: Collection[Mention | NameUsage], blocks: Iterable[str] = ()
) -> BatchQuery[StoredNames]:
    """Reads stored names. A block grows with the scope, so it is read only if need be."""
    uids = {each.key: locked.hash("name", each.key) for each in used}
    personal = {each.key for each in used if may_have_alias(each.key, each.type)}
    return names.read(
        uids=uids.values(),
        blocks=blocks,
        blocks_if_new={uids[key]: block_of(key) for key in personal},
    )


async def recount(
    locked: LockedScope, sources: Sequence[Source], blocks: set[str], stored: StoredNames | None
) -> EntityRecount:
    """Counts the names that sources use, and works out their entities.

    `blocks` have new verdicts. `stored` saves a round trip, if it has all that is needed.
    """
    change: Counter[NameUsage] = Counter()
    for source in sources:
        change.update(source.usages)
        change.subtract(source.counted)
    if not (change or blocks):
        return EntityRecount({}, [], {})
    uids = {usage.key: locked.hash("name", usage.key) for usage in change}
    if stored is None or not stored.covers(uids.values(), blocks):
        stored = await _read(locked, change, blocks)
    by_key, stale = _counted(stored, uids, change)
    if not stored.covers((), stale):
        stored = await _read(locked, change, blocks | stale)
        by_key, stale = _counted(stored, uids, change)
    _resolve(by_key.values(), blocks | stale, stored.verdicts)
    moved = {n.uid: n.entity for n in stored.names if by_key[n.key].entity != n.entity}
    counted = {usage.key for usage, count in change.items() if count}
    changed = [name for name in by_key.values() if name.key in counted or name.uid in moved]
    return EntityRecount(by_key, changed, moved)


async def stored_entities(locked: LockedScope, sources: Sequence[Source]) -> dict[str, str]:
    """The stored entity of each name that these sources use, by the name's key."""
    uids = {locked.hash("name", usage.key) for source in sources for usage in source.usages}
    return {name.key: name.entity for name in (await locked.run_one(names.read(uids=uids))).names}


async def _read(locked: LockedScope, used: Collection[NameUsage], blocks: set[str]) -> StoredNames:
    step = look_up(locked, used, blocks)
    return (await locked.run_batch("look_up_names", step))[step]


def _counted(
    stored: StoredNames, uids: Mapping[str, str], change: Counter[NameUsage]
) -> tuple[dict[str, Name], set[str]]:
    """The names with `change` added, by key, and the blocks whose aliases that may alter."""
    before = {key: Name(uid, key, stored.verdicts.get(uid, uid)) for key, uid in uids.items()}
    before |= {name.key: name for name in stored.names}
    after = {key: Name(n.uid, key, n.entity, n.usages.copy()) for key, n in before.items()}
    for usage, count in change.items():
        after[usage.key].usages += Counter({usage: count})  # Drops what falls to zero.
    pairs = [(before[key], after[key]) for key in uids]
    changed = [p for p in pairs if len({(name.as_person, name.alias_of) for name in p}) > 1]
    return after, {name.block for pair in changed for name in pair}


def _resolve(known: Iterable[Name], blocks: set[str], verdicts: Mapping[str, str]) -> None:
    by_block: dict[str, list[Name]] = defaultdict(list)
    for name in known:
        if name.usages and name.block in blocks:
            by_block[name.block].append(name)
    for members in by_block.values():
        entities = entities_of(members, verdicts)
        for name in members:
            name.entity = entities[name.uid]


class FactUpdate:
    """Recomputes the facts of each group that some sources were in, or are in now."""

    def __init__(
        self,
        locked: LockedScope,
        vocabulary: Vocabulary,
        sources: Sequence[Source],
        entity_of: Mapping[str, str],
        former_groups: Collection[str],
    ) -> None:
        self._locked, self._vocabulary = locked, vocabulary
        self._replaced = {source.uid for source in sources}
        self._fresh = [
            each
            for source in sources
            for each in source.evidence(entity_of, vocabulary, locked.hash, locked.shared_hash)
        ]
        gained = _by_group(self._fresh)
        repeats = {
            group: evidence
            for group, evidence in gained.items()
            if group not in former_groups and all(map(is_plain, evidence))
        }
        groups = {*former_groups, *gained}
        self.read = (
            timelines.read_groups(groups, repeats) if groups else no_query(dict[str, StoredFact]())
        )

    def write(self, stored: Mapping[str, StoredFact]) -> BatchQuery[list[NewEvent]]:
        if not (stored or self._fresh):
            return no_query([])
        kept = [e for fact in stored.values() for e in fact.edges if e.source not in self._replaced]
        return _write(self._locked, self._vocabulary, stored, _by_group([*kept, *self._fresh]))


def _write(
    locked: LockedScope,
    vocabulary: Vocabulary,
    stored: Mapping[str, StoredFact],
    by_group: Mapping[str, list[Evidence]],
) -> BatchQuery[list[NewEvent]]:
    after = dict(_repeated_runs(stored, by_group))
    # The other facts of a repeated group stay as they are.
    before = {id: fact for id, fact in stored.items() if id in after or not fact.repeated}
    repeated = {fact.group for fact in stored.values() if fact.repeated}
    gisted = set(repeated)
    for group, evidence in by_group.items():
        if group in repeated:
            continue
        runs = timeline(evidence)
        if earns_gists(evidence, runs):
            gisted.add(group)
        # A value that returns is a new fact, so runs of one value are numbered.
        seen: Counter[object] = Counter()
        for run in runs:
            seen[run.stance] += 1
            after[locked.hash("fact", group, *run.stance, seen[run.stance])] = run
    searchable = {id: (run, _terms(run, vocabulary)) for id, run in after.items()}
    events = _events(before, after)
    return timelines.write(locked, before, searchable, gisted).then(lambda _: events)


def _repeated_runs(
    stored: Mapping[str, StoredFact], by_group: Mapping[str, list[Evidence]]
) -> Iterator[tuple[str, ValidityInterval]]:
    for id, fact in stored.items():
        if fact.gist:
            stance = fact.gist.evidence[0].stance
            if own := [each for each in by_group[fact.group] if each.stance == stance]:
                yield id, fact.gist.repeated(own)


def _events(
    before: Mapping[str, StoredFact], after: Mapping[str, ValidityInterval]
) -> list[NewEvent]:
    events = [(EventType.FACT_WITHDRAWN, id) for id in before if id not in after]
    for id, run in after.items():
        old = before.get(id)
        if old is None:
            events.append((EventType.FACT_FORMED, id))
        elif run.first.retracted_at and not old.retracted:
            events.append((EventType.FACT_WITHDRAWN, id))
        elif (run.end is not None) != old.closed:
            events.append((EventType.FACT_CLOSED if run.end else EventType.FACT_REOPENED, id))
    return events


def _by_group(evidence: Iterable[Evidence]) -> dict[str, list[Evidence]]:
    by_group = defaultdict(list)
    for each in evidence:
        by_group[each.group].append(each)
    return by_group


def _terms(run: ValidityInterval, vocabulary: Vocabulary) -> list[str]:
    known = vocabulary.predicate(run.first.predicate)
    words = {run.first.predicate.replace("_", " "), *(known.phrases if known else ())}
    words |= {name for each in run.evidence for name in (each.subject, each.object)}
    return sorted({term for word in words for term in terms_of(word)})


@dataclass(frozen=True)
class ChangedSources:
    """The sources whose knowledge must be derived again, by uid."""

    changed: Iterable[str] = ()
    removed: Collection[str] = ()
    """These must still exist. Afterwards nothing derived refers to them."""
    blocks: Iterable[str] = ()
    """Of names that have new verdicts."""
    read: Sequence[StoredSource] = ()
    """More that changed, which have been read already, perhaps with their `names`."""
    names: StoredNames | None = None
    learns: bool = True
    """Whether Hebbian edges may form and grow."""


@dataclass(frozen=True)
class KnowledgeWrites:
    """What `link_sources` found must change."""

    facts: BatchQuery[list[NewEvent]]
    edges: BatchQuery[list[NewEvent]]
    merged_entities: list[str]


async def reconcile(
    locked: LockedScope,
    resources: Resources,
    changed: Iterable[str] = (),
    *,
    removed: Collection[str] = (),
    blocks: Iterable[str] = (),
    learns: bool = True,
) -> list[NewEvent]:
    """Derives knowledge again for a change that stores no memory."""
    sources = ChangedSources(changed, removed, blocks, learns=learns)
    return await write_knowledge(locked, await link_sources(locked, resources, sources))


async def link_sources(
    locked: LockedScope, resources: Resources, given: ChangedSources
) -> KnowledgeWrites:
    """Writes names, entities, mentions and events, and reads the facts and edges they touch."""
    unread = {*given.changed, *given.removed} - {each.source.uid for each in given.read}
    stored = [*given.read, *await locked.run_one(sources.read(unread))]
    standing = partial(_as_it_stands, Redactor(resources.analyser.redacts))
    current = [standing(each, each.source.uid in given.removed) for each in stored]
    counted = await recount(locked, current, set(given.blocks), given.names)
    entity_of = {key: name.entity for key, name in counted.by_key.items()}
    if others := set(await sources.using(locked, counted.moved)) - {each.uid for each in current}:
        stored += await locked.run_one(sources.read(others))
        current += [standing(each, removed=False) for each in stored[len(current) :]]
        entity_of = await stored_entities(locked, current) | entity_of
    namings, merged_into = counted.entities()

    links = [_links(locked, source, entity_of) for source in current]
    former_groups = {group for each in stored for group in each.groups}
    facts = FactUpdate(locked, at_lock(locked), current, entity_of, former_groups)
    relinked = [
        RelinkedSource(new.source.uid, new.source.learned_at, old.entities, list(new.mentions))
        for old, new in zip(stored, links, strict=True)
    ]
    edges = EdgeUpdate(locked, resources.tuning.edges, relinked, merged_into, given.learns)
    naming = names.write(counted.changed), names.write_entities(namings)
    linking = sources.relink(locked, links)
    found = await locked.run_batch("link_sources", *naming, linking, facts.read, edges.read)
    return KnowledgeWrites(
        facts.write(found[facts.read]), edges.write(found[edges.read]), [*merged_into]
    )


async def write_knowledge(locked: LockedScope, writes: KnowledgeWrites) -> list[NewEvent]:
    """Writes the facts and edges that changed, if any did."""
    written = await locked.run_batch("write_knowledge", writes.facts, writes.edges)
    await names.drop_entities(locked, writes.merged_entities)
    return written[writes.facts] + written[writes.edges]


def _as_it_stands(redactor: Redactor, stored: StoredSource, removed: bool) -> Source:
    """A source with its speaker, and whom "you" means. One that is removed says nothing."""
    if removed:
        return replace(stored.source, reading=Extraction(), given=())
    if stored.asserted:  # It may be older than redaction.
        return replace(stored.source, reading=redactor.assertion(stored.source.reading))
    others = [name for name in stored.speakers if name != stored.speaker]
    party = others[0] if len(stored.speakers) == 2 and len(others) == 1 else None
    return replace(stored.source, speaker=_person(stored.speaker), party=_person(party))


def _person(name: str | None) -> Mention | None:
    return Mention(key_of(name), name, "PERSON") if name else None


def _links(locked: LockedScope, source: Source, entity_of: dict[str, str]) -> SourceLinks:
    usages, mentions, events = source.usages, defaultdict(list), []
    for usage in usages:
        mentions[entity_of[usage.key]].append(locked.hash("name", usage.key))
    for occurrence in source.events:
        people = list(filter(None, map(source.resolve, occurrence.participants)))
        words = " ".join([occurrence.text, *(person.name for person in people)])
        ids = sorted({entity_of[person.key] for person in people})
        events.append(OccurrenceRow(occurrence, ids, terms_of(words)))
    return SourceLinks(source, usages, mentions, events)
