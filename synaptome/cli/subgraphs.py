"""A bounded piece of the graph, read through the API: a scope, or what surrounds one node."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from domain.core.errors import NotFound
from synaptome.cli.knowledge import predicate_of
from synaptome.cli.output import words_of

if TYPE_CHECKING:
    from synaptome.remote import Remote

_KNOWLEDGE = """
  facts(scope: $scope, entity: $entity, first: $first) {
    nodes { id subject subjectId negated predicate object objectId }
    pageInfo { hasNextPage }
  }
  associations(scope: $scope, entity: $entity, kinds: [ENTITIES], first: $first) {
    nodes { weight source { id label } target { id label } }
    pageInfo { hasNextPage }
  }"""
_SCOPE = f"""query ($scope: String, $entity: String, $first: Int!) {{ {_KNOWLEDGE}
  memories(scope: $scope, first: $first) {{
    nodes {{ id text entities(first: 10) {{ nodes {{ id name }} }} }}
    pageInfo {{ hasNextPage }}
  }}
}}"""
_AROUND_ENTITY = f"query ($scope: String, $entity: String, $first: Int!) {{ {_KNOWLEDGE} }}"
_ENTITY = """query ($scope: String, $name: String) {
  entities(scope: $scope, name: $name, first: 1) {
    nodes { id name memories(first: 5) { nodes { id text } } }
  }
}"""
_MEMORY = "query ($id: ID!) { memory(id: $id) { id scope text } }"
_AROUND_MEMORY = """query ($scope: String, $id: ID!, $first: Int!) {
  memory(id: $id) { entities(first: $first) { nodes { id name } pageInfo { hasNextPage } } }
  lineage(id: $id, depth: 1, limit: $first) {
    links { relation source { id text } target { id text } }
  }
  associations(scope: $scope, memoryId: $id, kinds: [MEMORIES], first: $first) {
    nodes { weight source { id label } target { id label } }
    pageInfo { hasNextPage }
  }
}"""
_LONGEST_LABEL = 200

NodeKind = Literal["entity", "memory", "value"]


class DrawnNode(NamedTuple):
    id: str
    kind: NodeKind
    label: str


class DrawnEdge(NamedTuple):
    source: str
    target: str
    kind: Literal["fact", "association", "mention", "lineage"]
    label: str = ""
    weight: float | None = None


class EdgeWithEnds(NamedTuple):
    """An edge with its ends."""

    edge: DrawnEdge
    ends: tuple[DrawnNode, DrawnNode]


@dataclass
class Subgraph:
    most_nodes: int
    centre: str | None = None
    nodes: dict[str, DrawnNode] = field(default_factory=dict)
    edges: dict[tuple[object, ...], DrawnEdge] = field(default_factory=dict)
    truncated: bool = False

    def admit(self, *nodes: DrawnNode) -> bool:
        """Adds all of these nodes if there is room, or else none."""
        new = {node.id: node for node in nodes if node.id not in self.nodes}
        if len(self.nodes) + len(new) > self.most_nodes:
            self.truncated = True
            return False
        self.nodes |= new
        return True

    def join(self, *lists: Iterator[EdgeWithEnds]) -> None:
        """The lists take turns, so that none fills the room alone."""
        for link in filter(None, chain.from_iterable(zip_longest(*lists))):
            if self.admit(*link.ends):
                # Without the weight, which fades from one request to the next.
                self.edges.setdefault(link.edge[:-1], link.edge)

    def page(self, connection: dict[str, Any]) -> list[Any]:
        self.truncated |= connection["pageInfo"]["hasNextPage"]
        return list(connection["nodes"])


def of_scope(remote: "Remote", scope: str | None, most_nodes: int) -> Subgraph:
    """Facts and the strongest associations, and in the room that is left the latest memories."""
    graph = Subgraph(most_nodes)
    found = remote.fields(_SCOPE, scope=scope, first=most_nodes)
    _join_knowledge(graph, found)
    for memory in graph.page(found["memories"]):
        if graph.admit(_memory(memory)):
            graph.join(_mention(memory, entity) for entity in memory["entities"]["nodes"])
    return graph


def around(remote: "Remote", scope: str | None, name: str, depth: int, most_nodes: int) -> Subgraph:
    """Breadth first from the entity with that name, or else the memory with that id."""
    if entities := remote(_ENTITY, scope=scope, name=name)["nodes"]:
        centre = _entity(entities[0])
        mentions = [_mention(each, entities[0]) for each in entities[0]["memories"]["nodes"]]
    elif memory := remote(_MEMORY, id=name):
        centre, mentions, scope = _memory(memory), [], memory["scope"]
    else:
        raise NotFound(f"No entity in this scope is called {name!r}, and no memory has that id")
    graph = Subgraph(most_nodes, centre.id, {centre.id: centre})
    visited: set[str] = set()
    for _ in range(depth):
        for node in [node for node in graph.nodes.values() if node.id not in visited]:
            visited.add(node.id)
            if not (graph.truncated and len(graph.nodes) == most_nodes):
                _expand(graph, remote, scope, node)
    graph.join(iter(mentions))
    return graph


def _expand(graph: Subgraph, remote: "Remote", scope: str | None, node: DrawnNode) -> None:
    first = graph.most_nodes
    if node.kind == "entity":
        _join_knowledge(
            graph, remote.fields(_AROUND_ENTITY, scope=scope, entity=node.label, first=first)
        )
    elif node.kind == "memory":
        found = remote.fields(_AROUND_MEMORY, scope=scope, id=node.id, first=first)
        entities = graph.page(found["memory"]["entities"]) if found["memory"] else []
        graph.join(
            (_link(node, _entity(entity), "mention", "mentions") for entity in entities),
            map(_lineage, found["lineage"]["links"]),
            (_association(each, "memory") for each in graph.page(found["associations"])),
        )


def _join_knowledge(graph: Subgraph, found: dict[str, Any]) -> None:
    graph.join(
        (_association(each, "entity") for each in graph.page(found["associations"])),
        map(_fact, graph.page(found["facts"])),
    )


def _entity(entity: dict[str, Any]) -> DrawnNode:
    return DrawnNode(entity["id"], "entity", entity["name"])


def _memory(memory: dict[str, Any]) -> DrawnNode:
    return DrawnNode(memory["id"], "memory", memory["text"].strip()[:_LONGEST_LABEL])


def _link(source: DrawnNode, target: DrawnNode, *about: Any) -> EdgeWithEnds:
    return EdgeWithEnds(DrawnEdge(source.id, target.id, *about), (source, target))


def _mention(memory: dict[str, Any], entity: dict[str, Any]) -> EdgeWithEnds:
    return _link(_memory(memory), _entity(entity), "mention", "mentions")


def _lineage(link: dict[str, Any]) -> EdgeWithEnds:
    source, target = _memory(link["source"]), _memory(link["target"])
    return _link(source, target, "lineage", words_of(link["relation"]))


def _association(edge: dict[str, Any], kind: NodeKind) -> EdgeWithEnds:
    source, target = (
        DrawnNode(edge[end]["id"], kind, edge[end]["label"]) for end in ("source", "target")
    )
    return _link(source, target, "association", "", edge["weight"])


def _fact(fact: dict[str, Any]) -> EdgeWithEnds:
    kind: NodeKind = "entity" if fact["objectId"] else "value"
    target = DrawnNode(fact["objectId"] or fact["id"], kind, fact["object"])
    return _link(
        DrawnNode(fact["subjectId"], "entity", fact["subject"]), target, "fact", predicate_of(fact)
    )
