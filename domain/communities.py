"""Groups of entities that are associated more with each other than with the rest."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from domain.scopes import Scope

Association = tuple[str, str, float]
"""Two entities' ids, and a weight."""

SMALLEST = 2
_LARGEST = 10**9


@dataclass(frozen=True)
class Community:
    id: str
    scope: Scope
    size: int

    @property
    def position(self) -> str:
        """The largest first."""
        return f"{_LARGEST - self.size:010d}{self.id}"


def partition(associations: Iterable[Association], resolution: float) -> list[list[str]]:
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
