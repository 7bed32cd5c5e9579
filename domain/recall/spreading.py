"""Spreading activation: one hop at a time, over the edges of whatever the last hop lit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt

from domain.core.settings import Fraction, OpenFraction, SettingsSection
from domain.events.activation import EdgeType, NodeKind


class SpreadingSettings(SettingsSection):
    seeds: PositiveInt = Field(8, description="The best memories from which activation spreads.")
    width: PositiveInt = Field(30, description="The most nodes that one hop may light.")
    fan_out: PositiveInt = Field(50, description="The most edges of one type followed from a node.")
    hop_decay: OpenFraction = Field(0.8, description="The share of a level that crosses an edge.")
    hub_damping: Fraction = Field(
        0.5, description="What a node passes on is divided by its degree to this power."
    )
    inhibition: Fraction = Field(
        0.15, description="The share of its gap to a hop's strongest node that a node loses."
    )
    threshold: OpenFraction = Field(0.02, description="A level below this lights nothing.")
    conversation_weight: Fraction = Field(0.5, description="Of the edges between turns.")
    mention_weight: Fraction = Field(0.9, description="Of those between memories and entities.")
    fact_weight: Fraction = Field(1, description="Of those to and from facts.")
    association_weight: Fraction = Field(1, description="Of Hebbian edges, times their own weight.")
    similarity_weight: Fraction = Field(0.7, description="Of those between similar entities.")
    ranking_weight: NonNegativeFloat = Field(3, description="Of a memory's level, in ranking.")


class SpreadNode(NamedTuple):
    """`key` is a memory's uid, or another node's id."""

    kind: NodeKind
    key: str


class SpreadLink(NamedTuple):
    """`degree` is how many edges of this type its source has."""

    source: SpreadNode
    target: SpreadNode
    type: EdgeType
    weight: float
    degree: int


class NodeActivation(NamedTuple):
    """`via` is the edge that brought the most. A seed has none."""

    level: float
    hop: int
    via: SpreadLink | None = None


@dataclass
class Spread:
    lit: dict[SpreadNode, NodeActivation]
    frontier: list[SpreadNode]
    received: dict[SpreadNode, float] = field(default_factory=dict)
    """The most that each node got from others in one hop, seeds included."""

    @classmethod
    def seeded(cls, levels: Mapping[SpreadNode, float]) -> "Spread":
        return cls({node: NodeActivation(level, 0) for node, level in levels.items()}, list(levels))

    def advance(self, links: Sequence[SpreadLink], settings: SpreadingSettings) -> None:
        """Takes one hop over the edges that leave the frontier. Nothing flows back."""
        links = [link for link in links if not self._returns(link)]
        hop, self.frontier = max((self.lit[n].hop for n in self.frontier), default=0) + 1, []
        if not links:
            return
        flows = settings.hop_decay * np.array(
            [
                self.lit[link.source].level
                * getattr(settings, f"{link.type.value}_weight")
                * link.weight
                / link.degree**settings.hub_damping
                for link in links
            ]
        )
        rows = {node: row for row, node in enumerate({link.target: None for link in links})}
        levels = np.minimum(np.bincount([rows[link.target] for link in links], flows), 1)
        levels -= settings.inhibition * (levels.max() - levels)
        strongest = {links[index].target: links[index] for index in np.argsort(flows).tolist()}
        for node in sorted(rows, key=lambda node: (-levels[rows[node]], node.key)):
            if (level := float(levels[rows[node]])) < settings.threshold:
                break
            if node not in self.lit:
                if len(self.frontier) == settings.width:
                    continue
                self.lit[node] = NodeActivation(level, hop, strongest[node])
                self.frontier.append(node)
            self.received[node] = max(level, self.received.get(node, 0.0))

    def path_to(self, node: SpreadNode) -> list[SpreadLink]:
        """The path from a node's seed. Empty for a seed, and for what wasn't reached."""
        path: list[SpreadLink] = []
        while (lit := self.lit.get(node)) and lit.via:
            path.insert(0, lit.via)
            node = lit.via.source
        return path

    def _returns(self, link: SpreadLink) -> bool:
        via = self.lit[link.source].via
        return via is not None and via.source == link.target
