"""What one recall lit up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum

from domain.core.scopes import Scope, View


class NodeKind(Enum):
    MEMORY = "memory"
    ENTITY = "entity"
    FACT = "fact"
    CUE = "cue"


class EdgeType(Enum):
    CONVERSATION = "conversation"
    MENTION = "mention"
    FACT = "fact"
    ASSOCIATION = "association"
    SIMILARITY = "similarity"


@dataclass(frozen=True)
class ActivatedNode:
    id: str
    kind: NodeKind
    scope: Scope
    label: str
    level: float
    hop: int
    """0 for a seed."""


@dataclass(frozen=True)
class ActivatedEdge:
    source: str
    target: str
    type: EdgeType
    level: float


@dataclass(frozen=True)
class Activation:
    query: str
    scope: Scope
    at: datetime
    nodes: Sequence[ActivatedNode]
    edges: Sequence[ActivatedEdge]

    def within(self, horizon: View) -> "Activation":
        """The part that a subscriber may see, since the recall's key may have seen further."""
        nodes = [node for node in self.nodes if horizon.sees(node.scope)]
        ids = {node.id for node in nodes}
        edges = [edge for edge in self.edges if edge.source in ids and edge.target in ids]
        return replace(self, nodes=nodes, edges=edges)


@dataclass(frozen=True)
class Delivery:
    activation: Activation
    missed: int
    """How many the subscriber lost since the one before."""
