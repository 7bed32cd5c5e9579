"""Tells those who listen what a recall lit up."""

from collections.abc import Mapping, Sequence

from domain.activation import ActivatedEdge, ActivatedNode, Activation, NodeKind
from domain.ranking import Ranked
from domain.scopes import View
from graph import trace
from services.resources import Caller

_SHOWN = 30
_EACH = 8


async def publish(
    caller: Caller, view: View, query: str, ranked: Sequence[Ranked], lit_by: Mapping[str, str]
) -> None:
    """`lit_by` has the memories that no index found, each with the turn that led to it."""
    levels = {each.memory: each.score for each in ranked[:_SHOWN]}
    found = await trace.touched(caller.database, view, list(levels), _EACH)
    nodes: dict[str, ActivatedNode] = {}
    edges = []
    for uid, (memory, entities, facts) in found.items():
        level, hop = levels[uid], int(uid in lit_by)
        nodes[memory.id] = ActivatedNode(memory.id, NodeKind.MEMORY, *memory[1:], level, hop)
        if source := found.get(lit_by.get(uid, "")):
            edges.append(ActivatedEdge(source.memory.id, memory.id, "NEXT", level))
        for kind, edge, ends in (
            (NodeKind.ENTITY, "MENTIONS", entities),
            (NodeKind.FACT, "STATES", facts),
        ):
            for end in ends:
                nodes.setdefault(end.id, ActivatedNode(end.id, kind, *end[1:], level, hop + 1))
                edges.append(ActivatedEdge(memory.id, end.id, edge, level))
    asked = caller.redacted(query)
    caller.resources.live.publish(
        Activation(asked, view.scope, caller.now, [*nodes.values()], edges)
    )
