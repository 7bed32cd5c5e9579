"""`synaptome graph`: a piece of the graph as a tree in the terminal, or as DOT for Graphviz."""

import textwrap
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from domain.core.errors import InvalidInput
from synaptome.cli import subgraphs
from synaptome.cli.options import Config, Data, HereOption, Json, Scope, locate
from synaptome.cli.output import note, one_line, write, write_json, write_rich
from synaptome.cli.subgraphs import DrawnEdge, DrawnNode, Subgraph
from synaptome.wording import short_id

if TYPE_CHECKING:
    from rich.text import Text
    from rich.tree import Tree

_LONGEST_LABEL = 70
_DOT_COLUMNS = 28
_TERMINAL_STYLES = {"entity": "bold cyan", "memory": "", "value": "green"}
_DOT_STYLES = {
    "entity": 'shape=ellipse, fillcolor="#BFE3F2"',
    "memory": 'shape=note, fillcolor="#FCEFC7"',
    "value": 'shape=box, fillcolor="#D5EDD0"',
}


def graph(
    centre: Annotated[
        list[str] | None,
        typer.Argument(help="An entity's name or a memory's id. Default: the whole scope."),
    ] = None,
    depth: Annotated[int, typer.Option(min=1, max=5, help="How far to go from the centre.")] = 2,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=2, max=200, help="The most nodes.")
    ] = 40,
    dot: Annotated[bool, typer.Option("--dot", help="Print DOT, for Graphviz.")] = False,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Draw a scope, or the neighbourhood of an entity or a memory."""
    if dot and as_json:
        raise InvalidInput("Give --dot or --json, not both")
    remote, path = locate(scope, here, data, config)
    if centre:
        found = subgraphs.around(remote, path, " ".join(centre), depth, limit)
    else:
        found = subgraphs.of_scope(remote, path, limit)
    if as_json:
        nodes = [node._asdict() for node in found.nodes.values()]
        edges = [edge._asdict() for edge in found.edges.values()]
        write_json({"nodes": nodes, "edges": edges, "more": found.truncated})
        return
    if dot:
        write("\n".join(_dot_lines(found)))
    elif found.nodes:
        write_rich(_forest(found))
    else:
        note("This scope is empty.")
    if found.truncated:
        note("There is more. Name an entity to look around, or raise --limit.")


def dot_string(text: str) -> str:
    """Quotes text for DOT as ASCII, in which Graphviz finds no escape or entity but ours."""
    lines = textwrap.wrap(one_line(text, _LONGEST_LABEL), _DOT_COLUMNS)
    escaped = (
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines
    )
    return '"' + "\\n".join(escaped).encode("ascii", "xmlcharrefreplace").decode() + '"'


def _dot_lines(found: Subgraph) -> Iterator[str]:
    names = {id: f"n{number}" for number, id in enumerate(found.nodes)}
    yield "digraph synaptome {"
    yield "  graph [rankdir=LR, overlap=false];"
    yield '  node [style=filled, color="#8A94A0", fontname="Helvetica", fontsize=11];'
    yield '  edge [color="#8A94A0", fontname="Helvetica", fontsize=9];'
    for id, node in found.nodes.items():
        ring = ", penwidth=3" * (id == found.centre)
        yield f"  {names[id]} [label={dot_string(node.label)}, {_DOT_STYLES[node.kind]}{ring}];"
    for edge in found.edges.values():
        yield f"  {names[edge.source]} -> {names[edge.target]} [{_dot_attributes(edge)}];"
    yield "}"


def _dot_attributes(edge: DrawnEdge) -> str:
    if edge.weight is not None:
        width = 1 + 4 * edge.weight
        return f'label="{edge.weight:.2f}", dir=none, penwidth={width:.1f}, color="#E08A3C"'
    return "style=dotted" if edge.kind == "mention" else f"label={dot_string(edge.label)}"


def _forest(found: Subgraph) -> "Tree":
    """Lays the graph out as trees, from its centre or its hubs. Every edge is shown once."""
    from rich.tree import Tree

    between: dict[str, dict[str, list[DrawnEdge]]] = {id: defaultdict(list) for id in found.nodes}
    for edge in found.edges.values():
        for end, other in {(edge.source, edge.target), (edge.target, edge.source)}:
            between[end][other].append(edge)
    forest, placed = Tree("", hide_root=True, guide_style="dim"), set[str]()
    for root in sorted(found.nodes, key=lambda id: (id != found.centre, -len(between[id]))):
        if root in placed:
            continue
        placed.add(root)
        waiting = deque([(root, forest.add(_line(found.nodes[root], [])))])
        while waiting:
            id, branch = waiting.popleft()
            for other, edges in list(between[id].items()):
                between[other].pop(id, None)
                twig = branch.add(_line(found.nodes[other], edges))
                if other not in placed:
                    placed.add(other)
                    waiting.append((other, twig))
    return forest


def _line(node: DrawnNode, edges: list[DrawnEdge]) -> "Text":
    """A node, and how the one above it is joined to it."""
    from rich.text import Text

    id = f"{one_line(short_id(node.id))} " if node.kind == "memory" else ""
    joins = ", ".join(
        f"~{edge.weight:.2f}"
        if edge.weight is not None
        else f"{'->' if edge.target == node.id else '<-'} {one_line(edge.label, _LONGEST_LABEL)}"
        for edge in edges
    )
    label = one_line(node.label, _LONGEST_LABEL)
    return Text.assemble((id, "dim"), (label, _TERMINAL_STYLES[node.kind]), (f"  {joins}", "dim"))
