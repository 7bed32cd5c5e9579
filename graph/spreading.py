"""The edges that activation follows, and the names of what it lit."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from domain.activation import EdgeType, NodeKind
from domain.scopes import Scope, View
from domain.spreading import Link, Node
from domain.torn_reads import mapping_rows
from graph.associations import curve_from
from graph.database import Database, Row
from graph.parameters import seen_by

_LISTS = {
    NodeKind.MEMORY: "memories",
    NodeKind.ENTITY: "entities",
    NodeKind.FACT: "facts",
    NodeKind.CUE: "cues",
}


class Label(NamedTuple):
    id: str
    scope: Scope
    text: str


async def links_from(
    database: Database,
    view: View,
    nodes: Collection[Node],
    types: Iterable[EdgeType],
    *,
    limit: int,
    before: str,
    at: datetime,
    now: datetime,
) -> list[Link]:
    """`before` is the position that memories must precede, and `at` when facts must hold."""
    (row,) = await database.run(
        "links_from",
        **seen_by(view),
        **_by_kind(nodes),
        types=[type.value for type in types],
        limit=limit,
        high=before,
        at=at,
        now=now,
    )
    with mapping_rows():
        return [
            Link(
                Node(NodeKind(kind), key),
                Node(NodeKind(other_kind), other),
                EdgeType(type),
                curve_from(edge).at(now) if edge else 1.0,
                degree,
            )
            for kind, key, other_kind, other, type, degree, edge in row["links"]
        ]


async def labels(database: Database, view: View, nodes: Collection[Node]) -> dict[Node, Label]:
    (row,) = await database.run("label_nodes", **seen_by(view), **_by_kind(nodes))
    with mapping_rows():
        found = {
            key: Label(id, Scope.from_key(scope), text) for key, id, scope, text in row["labels"]
        }
        return {node: found[node.key] for node in nodes if node.key in found}


def _by_kind(nodes: Collection[Node]) -> Row:
    return {name: [n.key for n in nodes if n.kind is kind] for kind, name in _LISTS.items()}
