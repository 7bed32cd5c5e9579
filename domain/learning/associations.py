"""Hebbian edges: what they join, and the communities that they form."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum
from typing import NamedTuple

from domain.core.scopes import Scope
from domain.events.events import EventType, NewEvent
from domain.learning.hebbian import (
    ActivationCause,
    EdgeActivation,
    EdgeSettings,
    EdgeState,
    EdgeTier,
    Potentiation,
    state_of,
    thinned,
)

WeightedPair = tuple[str, str, float]
"""Two entities' ids, and a weight."""

SMALLEST = 2
_LARGEST = 10**9


class AssociationKind(Enum):
    ENTITIES = "entities"
    MEMORIES = "memories"
    CUE = "cue"
    WARNING = "warning"


class NodePair(NamedTuple):
    """An edge's ends: an entity's or a cue's id, or a memory's uid."""

    kind: AssociationKind
    source: str
    target: str

    @classmethod
    def mutual(cls, kind: AssociationKind, one: str, other: str) -> "NodePair":
        return cls(kind, *sorted((one, other)))


@dataclass(frozen=True)
class AssociationEdge:
    """`tier`, `potentiation` and `faded` are as a job last logged them."""

    id: str
    pair: NodePair
    pulses: tuple[EdgeActivation, ...] = ()
    tier: EdgeTier = EdgeTier.L1
    potentiation: Potentiation = Potentiation.NONE
    faded: bool = False

    def lives(self, now: datetime, settings: EdgeSettings) -> bool:
        trace = state_of(self.pulses, settings)
        return trace is not None and now < trace.fades_at

    def due_at(self, trace: EdgeState, now: datetime, settings: EdgeSettings) -> datetime:
        """When a job next has something to write down."""
        held = trace.potentiation(now)
        if trace.tier > self.tier or held != self.potentiation:
            return now
        lower = max(trace.curve.at(now) * (1 - settings.rewrite_loss), settings.floor)
        due = min(trace.curve.reaches(lower), trace.fades_at)
        return min(due, trace.curve.slow_until) if held else due

    def reviewed(self, trace: EdgeState, now: datetime) -> tuple["AssociationEdge", list[NewEvent]]:
        """The edge after a job's review, and the events that this causes."""
        faded = trace.curve.at(now) <= trace.curve.weight / 2
        alive = now < trace.fades_at
        news = {
            EventType.EDGE_PROMOTED: trace.tier > self.tier,
            EventType.EDGE_POTENTIATED: trace.potentiation(now) > self.potentiation,
            EventType.EDGE_FADED: alive and faded and not self.faded,
            EventType.EDGE_PRUNED: not alive,
        }
        edge = replace(self, tier=trace.tier, potentiation=trace.potentiation(now), faded=faded)
        return edge, [(type, self.id) for type, new_events in news.items() if new_events]


@dataclass(frozen=True)
class AssociationEnd:
    id: str
    label: str


@dataclass(frozen=True)
class Association:
    """An edge as it is read."""

    id: str
    scope: Scope
    kind: AssociationKind
    source: AssociationEnd
    target: AssociationEnd
    trace: EdgeState
    position: str


@dataclass(frozen=True)
class AssociationGroup:
    kind: AssociationKind
    tier: EdgeTier
    potentiation: Potentiation
    count: int
    mean_weight: float


class EdgeChanges:
    """Changes to some of one scope's edges. One that has faded counts as absent, pruned or not."""

    def __init__(
        self,
        stored: Iterable[AssociationEdge],
        id_of: Callable[[NodePair], str],
        now: datetime,
        settings: EdgeSettings,
    ) -> None:
        self.stored = {edge.pair: edge for edge in stored}
        self._id_of, self._now, self._settings = id_of, now, settings
        self._alive = {pair for pair, edge in self.stored.items() if edge.lives(now, settings)}
        self._pulses: dict[NodePair, list[EdgeActivation]] = {}
        self._grown: set[NodePair] = set()

    def add(self, pair: NodePair, pulse: EdgeActivation) -> None:
        if pulse.cause is not ActivationCause.CONTRADICTED:
            self._grown.add(pair)
        elif not self._current(pair):
            return
        self._pulses[pair] = self._current(pair)
        self._pulses[pair].append(pulse)

    def withdraw(self, lost: Collection[tuple[str, str]]) -> None:
        """Takes each lost source's activations off the edges of the entity that it came with."""

        def stays(pair: NodePair, pulse: EdgeActivation) -> bool:
            return not any((pulse.source, end) in lost for end in (pair.source, pair.target))

        for pair in self._pairs:
            every = self._pulses[pair] if pair in self._pulses else self.stored[pair].pulses
            if not all(stays(pair, pulse) for pulse in every):
                self._pulses[pair] = [p for p in self._current(pair) if stays(pair, p)]

    def hand_over(self, merged_into: dict[str, str | None]) -> None:
        """Moves the edges of entities that are gone to those that took their names, if any."""
        for pair in self._pairs:
            if pair.source in merged_into or pair.target in merged_into:
                pulses, self._pulses[pair] = self._current(pair), []
                one, other = (merged_into.get(end, end) for end in (pair.source, pair.target))
                if one and other and one != other:
                    heir = NodePair.mutual(pair.kind, one, other)
                    known = set(self._current(heir))
                    for pulse in (pulse for pulse in pulses if pulse not in known):
                        self.add(heir, pulse)

    def outcome(
        self,
    ) -> tuple[list[tuple[AssociationEdge, EdgeState]], list[AssociationEdge], list[NewEvent]]:
        """The edges to write, those to delete, and the events."""
        written, dropped, events = [], [], []
        for pair, pulses in self._pulses.items():
            trace = state_of(thinned(pulses, self._settings), self._settings)
            old = self.stored[pair] if pair in self._alive else None
            if trace and (old or self._now < trace.fades_at):
                edge = replace(old or AssociationEdge(self._id_of(pair), pair), pulses=trace.pulses)
                written.append((replace(edge, faded=False), trace))
                grown = EventType.EDGE_STRENGTHENED if old else EventType.EDGE_FORMED
                events.append((grown if pair in self._grown else EventType.EDGE_WEAKENED, edge.id))
            elif pair in self.stored:
                dropped.append(self.stored[pair])
                events.append((EventType.EDGE_PRUNED, self.stored[pair].id))
        return written, dropped, events

    @property
    def _pairs(self) -> list[NodePair]:
        return list({**self.stored, **self._pulses})

    def _current(self, pair: NodePair) -> list[EdgeActivation]:
        if pair in self._pulses:
            return self._pulses[pair]
        return list(self.stored[pair].pulses) if pair in self._alive else []


@dataclass(frozen=True)
class Community:
    id: str
    scope: Scope
    size: int

    @property
    def position(self) -> str:
        """The largest first."""
        return f"{_LARGEST - self.size:010d}{self.id}"


def partition(associations: Iterable[WeightedPair], resolution: float) -> list[list[str]]:
    """The largest first. The same edges give the same groups, whatever their order."""
    import networkx  # Slow, and a start doesn't need it.

    edges = sorted((min(a, b), max(a, b), weight) for a, b, weight in associations if weight > 0)
    if not edges:
        return []
    graph: networkx.Graph[int] = networkx.Graph()
    # Numbers, since the order of a set of strings differs from one process to the next.
    ids = sorted({id for edge in edges for id in edge[:2]})
    number = {id: index for index, id in enumerate(ids)}
    graph.add_weighted_edges_from((number[a], number[b], weight) for a, b, weight in edges)
    found = networkx.community.louvain_communities(graph, resolution=resolution, seed=0)
    groups = [[ids[index] for index in sorted(group)] for group in found if len(group) >= SMALLEST]
    return sorted(groups, key=lambda group: (-len(group), group))


def membership(
    groups: Sequence[Sequence[str]], before: Mapping[str, str], new_id: Callable[[str], str]
) -> dict[str, str]:
    """Each entity's community. A group that has most of a former one's members keeps its id."""
    sizes, after = Counter(before.values()), dict[str, str]()
    for group in groups:
        former = Counter(before[id] for id in group if id in before)
        kept = (id for id, count in former.most_common() if 2 * count > sizes[id])
        after |= dict.fromkeys(group, next(kept, None) or new_id(group[0]))
    return after
