"""Recalls as they happen."""

from collections.abc import AsyncGenerator
from datetime import datetime

import strawberry
from strawberry import ID, field

from domain.events.activation import Delivery, EdgeType, NodeKind
from graphql_api.core.arguments import ScopePath
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import subscription
from graphql_api.core.scalars import expose
from graphql_api.sockets import streamed
from services.events import events

expose(
    NodeKind,
    "What a node of the graph is.",
    MEMORY="A memory.",
    ENTITY="An entity.",
    FACT="A fact.",
    CUE="A part of a query, which feedback has tied to memories.",
)
expose(
    EdgeType,
    "A way for activation to spread.",
    CONVERSATION="Between adjacent turns.",
    MENTION="Between a memory and an entity.",
    FACT="Between a fact that holds, its entities and its memories.",
    ASSOCIATION="Along a Hebbian edge.",
    SIMILARITY="Between similar entities.",
)


@strawberry.type(description="Something that a recall reached.")
class ActivatedNode:
    id: ID = field(description="The memory's, entity's or fact's own.")
    kind: NodeKind = field(description="What it is.")
    scope: str = field(description="Where it is.")
    label: str = field(description="Its name, or some of its text.")
    level: float = field(description="How strongly it was activated.")
    hop: int = field(description="How many edges from a seed it is. 0 for a seed.")


@strawberry.type(description="An edge that activation crossed.")
class ActivatedEdge:
    source: ID = field(description="The id of the node that it left.")
    target: ID = field(description="The id of the node that it reached.")
    type: EdgeType = field(description="What joins them.")
    level: float = field(description="How much activation it carried.")


@strawberry.type(description="What one recall lit up, as far as the subscriber's key may read.")
class Activation:
    query: str = field(description="What was asked.")
    scope: str = field(description="Where it was asked.")
    at: datetime = field(description="When.")
    nodes: list[ActivatedNode] = field(description="All that it reached, the seeds included.")
    edges: list[ActivatedEdge] = field(description="The edges among `nodes` that it crossed.")
    seeds: list[ActivatedNode] = field(description="The nodes that it started from.")
    hops: int = field(description="The deepest hop.")
    missed: int = field(description="How many this subscriber was too slow for, just before it.")

    @staticmethod
    def of(delivery: Delivery) -> "Activation":
        given = delivery.activation
        nodes = [
            copy_as(ActivatedNode, node, level=float(node.level), hop=int(node.hop))
            for node in given.nodes
        ]
        return Activation(
            query=given.query,
            scope=given.scope.path,
            at=given.at,
            nodes=nodes,
            edges=[copy_as(ActivatedEdge, edge, level=float(edge.level)) for edge in given.edges],
            seeds=[node for node in nodes if node.hop == 0],
            hops=max((node.hop for node in nodes), default=0),
            missed=delivery.missed,
        )


@strawberry.type
class ActivationSubscriptions:
    @subscription("One for each recall in the scope or below it.")
    def activation(self, info: Info, scope: ScopePath = None) -> AsyncGenerator[Activation, None]:
        return streamed(info, events.listen(info.context.caller, scope), Activation.of)
