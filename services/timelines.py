"""Recomputes the facts of each group that some sources were in, or are in now."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from domain.events import EventType, Happened
from domain.gists import earns_gists, is_plain
from domain.sources import Source
from domain.timeline import Evidence, Run, timeline
from domain.vocabulary import Vocabulary
from extraction.terms import terms_of
from graph import timelines
from graph.batches import Step, settled
from graph.scopes import LockedScope
from graph.timelines import StoredFact


def recompute_facts(
    locked: LockedScope,
    vocabulary: Vocabulary,
    sources: Sequence[Source],
    entity_of: Mapping[str, str],
    former_groups: Collection[str],
) -> Step[Step[list[Happened]]]:
    """A read, whose result is the write."""
    fresh = [
        each
        for source in sources
        for each in source.evidence(entity_of, vocabulary, locked.hash, locked.shared_hash)
    ]
    if not (former_groups or fresh):
        return settled(settled([]))
    gained, replaced = _by_group(fresh), {source.uid for source in sources}
    repeats = {
        group: evidence
        for group, evidence in gained.items()
        if group not in former_groups and all(map(is_plain, evidence))
    }

    def write(stored: dict[str, StoredFact]) -> Step[list[Happened]]:
        kept = [e for fact in stored.values() for e in fact.edges if e.source not in replaced]
        return _write(locked, vocabulary, stored, _by_group([*kept, *fresh]))

    return timelines.read_groups({*former_groups, *gained}, repeats).then(write)


def _write(
    locked: LockedScope,
    vocabulary: Vocabulary,
    stored: Mapping[str, StoredFact],
    by_group: Mapping[str, list[Evidence]],
) -> Step[list[Happened]]:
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
) -> Iterator[tuple[str, Run]]:
    for id, fact in stored.items():
        if fact.gist:
            stance = fact.gist.evidence[0].stance
            if own := [each for each in by_group[fact.group] if each.stance == stance]:
                yield id, fact.gist.repeated(own)


def _events(before: Mapping[str, StoredFact], after: Mapping[str, Run]) -> list[Happened]:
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


def _terms(run: Run, vocabulary: Vocabulary) -> list[str]:
    known = vocabulary.predicate(run.first.predicate)
    words = {run.first.predicate.replace("_", " "), *(known.phrases if known else ())}
    words |= {name for each in run.evidence for name in (each.subject, each.object)}
    return sorted({term for word in words for term in terms_of(word)})
