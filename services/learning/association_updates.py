"""Changing Hebbian edges: for entities that occur together, and for any other pulses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import combinations

from domain.events.events import EventType, NewEvent
from domain.learning.associations import AssociationEdge, AssociationKind, EdgeChanges, NodePair
from domain.learning.hebbian import ActivationCause, EdgeActivation, EdgeSettings, beyond_chance
from graph.core.batches import BatchQuery, no_query
from graph.core.transactions import LockedScope
from graph.learning import associations
from graph.learning.associations import StoredEdges


@dataclass(frozen=True)
class RelinkedSource:
    """The entities that a source mentioned, and those that it mentions now, in its own order."""

    source: str
    learned_at: datetime
    before: Sequence[str]
    after: Sequence[str]


class EdgeUpdate:
    """The changes to Hebbian edges that follow from new mentions.

    `read` runs once those are written. `merged_into` has each entity that is about to go.
    """

    def __init__(
        self,
        locked: LockedScope,
        settings: EdgeSettings,
        sources: Sequence[RelinkedSource],
        merged_into: dict[str, str | None],
        learns: bool,
    ) -> None:
        self._locked, self._settings, self._heirs = locked, settings, merged_into
        self._gained: list[tuple[NodePair, EdgeActivation]] = []
        self._lost: dict[str, list[str]] = defaultdict(list)
        for each in sources:
            before = {merged_into.get(entity) or entity for entity in each.before}
            for entity in before.difference(each.after):
                self._lost[entity].append(each.source)
            self._gained += [
                (pair, EdgeActivation(each.learned_at, ActivationCause.REPEATED, each.source))
                for pair in pairs_among(AssociationKind.ENTITIES, each.after, settings)
                if learns and not {pair.source, pair.target} <= before
            ]
        self._pairs = {pair for pair, _ in self._gained}
        self.read: BatchQuery[StoredEdges | None] = (
            self._reading() if self._gained or self._lost or merged_into else no_query(None)
        )

    def _reading(self) -> BatchQuery[StoredEdges]:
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

    def write(self, found: StoredEdges | None) -> BatchQuery[list[NewEvent]]:
        if found is None:
            return no_query([])
        edge_changes = _rewiring(self._locked, self._settings, found.edges)
        edge_changes.hand_over(self._heirs)
        edge_changes.withdraw(
            {(each, entity) for entity, lost in self._lost.items() for each in lost}
        )
        surprising = {pair for pair in self._pairs if _surprising(pair, found, self._settings)}
        for pair, pulse in self._gained:
            if pair in surprising:
                edge_changes.add(pair, pulse)
        return _write(self._locked, self._settings, edge_changes)


async def activate(
    locked: LockedScope, settings: EdgeSettings, pulses: dict[NodePair, EdgeActivation]
) -> list[NewEvent]:
    if not pulses:
        return []
    found = await locked.run_one(associations.read(locked, pulses))
    edge_changes = _rewiring(locked, settings, found.edges)
    for pair, pulse in pulses.items():
        edge_changes.add(pair, pulse)
    return await locked.run_one(_write(locked, settings, edge_changes))


def pairs_among(
    kind: AssociationKind, nodes: Sequence[str], settings: EdgeSettings
) -> list[NodePair]:
    first = list(dict.fromkeys(nodes))[: settings.per_memory]
    return [NodePair.mutual(kind, *two) for two in combinations(first, 2)]


def _surprising(pair: NodePair, found: StoredEdges, settings: EdgeSettings) -> bool:
    """The rarer entity's sample covers more of its mentions."""
    rare, common = sorted((pair.source, pair.target), key=lambda id: found.samples[id].mentions)
    sample = found.samples[rare]
    scale = max(1.0, sample.mentions / settings.sample)
    together = sample.together.get(common, 0) * scale
    return beyond_chance(
        together, sample.mentions, found.samples[common].mentions, found.memories, settings
    )


def _rewiring(
    locked: LockedScope, settings: EdgeSettings, edges: Iterable[AssociationEdge]
) -> EdgeChanges:
    return EdgeChanges(edges, partial(associations.id_of, locked), locked.now, settings)


def _write(
    locked: LockedScope, settings: EdgeSettings, edge_changes: EdgeChanges
) -> BatchQuery[list[NewEvent]]:
    written, dropped, events = edge_changes.outcome()
    if not events:
        return no_query([])
    formed = {id for type, id in events if type is EventType.EDGE_FORMED}
    stored = {edge.id for edge in edge_changes.stored.values()}

    def new_events(evicted: set[str]) -> list[NewEvent]:
        # One that formed and found no room never was.
        kept = [(type, id) for type, id in events if id not in evicted]
        return kept + [(EventType.EDGE_PRUNED, id) for id in sorted(evicted - formed)]

    step = associations.write(
        locked, written, dropped, settings, stored=stored, formed=sorted(formed)
    )
    return step.then(lambda evicted: new_events(set(evicted)))
