"""Changing Hebbian edges: for entities that occur together, and for any other pulses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import combinations

from domain.events.events import EventType, Happened
from domain.learning.associations import AssociationKind, Edge, Pair, Rewiring
from domain.learning.hebbian import Cause, EdgeSettings, Pulse, beyond_chance
from graph.core.batches import Step, settled
from graph.core.transactions import LockedScope
from graph.learning import associations
from graph.learning.associations import StoredEdges


@dataclass(frozen=True)
class Relinked:
    """The entities that a source mentioned, and those that it mentions now, in its own order."""

    source: str
    learned_at: datetime
    before: Sequence[str]
    after: Sequence[str]


class EdgeUpdate:
    """The changes to Hebbian edges that follow from new mentions.

    `read` runs once those are written. `heirs` has each entity that is about to go.
    """

    def __init__(
        self,
        locked: LockedScope,
        settings: EdgeSettings,
        sources: Sequence[Relinked],
        heirs: dict[str, str | None],
        learns: bool,
    ) -> None:
        self._locked, self._settings, self._heirs = locked, settings, heirs
        self._gained: list[tuple[Pair, Pulse]] = []
        self._lost: dict[str, list[str]] = defaultdict(list)
        for each in sources:
            before = {heirs.get(entity) or entity for entity in each.before}
            for entity in before.difference(each.after):
                self._lost[entity].append(each.source)
            self._gained += [
                (pair, Pulse(each.learned_at, Cause.REPEATED, each.source))
                for pair in pairs_among(AssociationKind.ENTITIES, each.after, settings)
                if learns and not {pair.source, pair.target} <= before
            ]
        self._pairs = {pair for pair, _ in self._gained}
        self.read: Step[StoredEdges | None] = (
            self._reading() if self._gained or self._lost or heirs else settled(None)
        )

    def _reading(self) -> Step[StoredEdges]:
        partners = defaultdict(list)
        for pair in self._pairs:
            partners[pair.source].append(pair.target)
            partners[pair.target].append(pair.source)
        return associations.read(
            self._locked,
            self._pairs,
            around=[*self._heirs, *filter(None, self._heirs.values())],
            withdrawn=self._lost,
            sampled=partners,
            sample=self._settings.sample,
        )

    def write(self, found: StoredEdges | None) -> Step[list[Happened]]:
        if found is None:
            return settled([])
        rewiring = _rewiring(self._locked, self._settings, found.edges)
        rewiring.hand_over(self._heirs)
        rewiring.withdraw({(each, entity) for entity, lost in self._lost.items() for each in lost})
        surprising = {pair for pair in self._pairs if _surprising(pair, found, self._settings)}
        for pair, pulse in self._gained:
            if pair in surprising:
                rewiring.add(pair, pulse)
        return _write(self._locked, self._settings, rewiring)


async def activate(
    locked: LockedScope, settings: EdgeSettings, pulses: dict[Pair, Pulse]
) -> list[Happened]:
    if not pulses:
        return []
    found = await locked.alone(associations.read(locked, pulses))
    rewiring = _rewiring(locked, settings, found.edges)
    for pair, pulse in pulses.items():
        rewiring.add(pair, pulse)
    return await locked.alone(_write(locked, settings, rewiring))


def pairs_among(kind: AssociationKind, nodes: Sequence[str], settings: EdgeSettings) -> list[Pair]:
    first = list(dict.fromkeys(nodes))[: settings.per_memory]
    return [Pair.mutual(kind, *two) for two in combinations(first, 2)]


def _surprising(pair: Pair, found: StoredEdges, settings: EdgeSettings) -> bool:
    """The rarer entity's sample covers more of its mentions."""
    rare, common = sorted((pair.source, pair.target), key=lambda id: found.samples[id].mentions)
    sample = found.samples[rare]
    scale = max(1.0, sample.mentions / settings.sample)
    together = sample.together.get(common, 0) * scale
    return beyond_chance(
        together, sample.mentions, found.samples[common].mentions, found.memories, settings
    )


def _rewiring(locked: LockedScope, settings: EdgeSettings, edges: Iterable[Edge]) -> Rewiring:
    return Rewiring(edges, partial(associations.id_of, locked), locked.now, settings)


def _write(locked: LockedScope, settings: EdgeSettings, rewiring: Rewiring) -> Step[list[Happened]]:
    written, dropped, events = rewiring.outcome()
    if not events:
        return settled([])
    formed = {id for type, id in events if type is EventType.EDGE_FORMED}
    stored = {edge.id for edge in rewiring.stored.values()}

    def happened(evicted: set[str]) -> list[Happened]:
        # One that formed and found no room never was.
        kept = [(type, id) for type, id in events if id not in evicted]
        return kept + [(EventType.EDGE_PRUNED, id) for id in sorted(evicted - formed)]

    step = associations.write(
        locked, written, dropped, settings, stored=stored, formed=sorted(formed)
    )
    return step.then(lambda evicted: happened(set(evicted)))
