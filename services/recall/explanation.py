"""Why a recall returned what it did: for `explain`, its facts, and those who listen."""

from dataclasses import dataclass
from functools import cached_property

from domain.events.activation import ActivatedEdge, ActivatedNode, Activation, EdgeType, NodeKind
from domain.knowledge.facts import Fact, FactQuery
from domain.memories.memories import Memory
from domain.recall.pool import Found
from domain.recall.ranking import Ranked, Ranking, Signal
from domain.recall.spreading import Link, Lit, Node, Spread
from graph.knowledge import facts
from graph.memories.records import memory_uid
from graph.recall import recall
from graph.recall.recall import Label, Search
from services.recall.candidates import Meaning
from services.resources import Caller

_SHOWN = 30


@dataclass(frozen=True)
class Reasons:
    """The hits of a search, best first. Their reasons are worked out only if somebody asks."""

    indexes: Search
    ranked: list[Ranked]
    rankings: list[Ranking]
    found: Found
    meaning: Meaning
    spread: Spread | None

    def signals(self, memory: Memory) -> list[Signal]:
        uid = memory_uid(memory)
        return next(each.explain(uid) for each in self.rankings if uid in each.pool.rows)

    @cached_property
    def lit(self) -> Spread:
        """What spread, and the best hits with the edges that brought them and their facts."""
        lit = {Node(NodeKind.ENTITY, each.id): Lit(1.0, 0) for each in self.meaning.named}
        lit |= self.spread.lit if self.spread else {}
        scores = {each.match.memory: each.score for each in self.ranked}

        def light(uid: str) -> Lit:
            node = Node(NodeKind.MEMORY, uid)
            if node not in lit:
                lit[node] = Lit(scores.get(uid, 0.0), 0)
                if link := self._brought(node, lit):
                    source = lit.get(link.source) or light(link.source.key)
                    lit[node] = Lit(scores.get(uid, 0.0), source.hop + 1, link)
            return lit[node]

        for each in self.ranked[:_SHOWN]:
            uid = each.match.memory
            hop = light(uid).hop + 1
            for fact in self.rankings[0].pool.facts.get(uid, ()):
                node = Node(NodeKind.FACT, fact.id)
                link = Link(Node(NodeKind.MEMORY, uid), node, EdgeType.FACT, 1.0, 1)
                lit.setdefault(node, Lit(each.score, hop, link))
        return Spread(lit, [])

    def _brought(self, node: Node, lit: dict[Node, Lit]) -> Link | None:
        """The edge that led to a memory: from a question, a turn beside it, or what it replaced."""
        lessons = (each for each in self.found.lessons if each.memory == node.key)
        lesson = max(lessons, key=lambda each: each.likeness * each.weight, default=None)
        if lesson and lesson.weight > 0:
            cue = Node(NodeKind.CUE, lesson.cue)
            lit[cue] = Lit(min(lesson.likeness, 1.0), 0)
            return Link(cue, node, EdgeType.ASSOCIATION, lesson.weight, 1)
        pool = self.rankings[0].pool
        if node.key in self.found.starts or node.key not in pool.rows:
            return None
        row = pool.rows[node.key]
        before, after = pool.previous[row], pool.following[row]
        turns = (before, after, pool.previous[before], pool.following[after])
        near = [pool.candidates[turn].uid for turn in turns if turn < pool.size]
        replaced = [u for u in pool.facts if any(f.replaced_by == node.key for f in pool.facts[u])]
        replaced += [u for u, all in pool.successors.items() if any(s.uid == node.key for s in all)]
        for type, sources in ((EdgeType.FACT, replaced), (EdgeType.CONVERSATION, near)):
            if source := next((uid for uid in sources if uid in self.found.seeds), None):
                return Link(Node(NodeKind.MEMORY, source), node, type, 1.0, 1)
        return None


async def path_to(
    caller: Caller, reasons: Reasons, memory: Memory
) -> list[tuple[Node, Label, EdgeType | None]]:
    """From a seed to the memory: each node, and the type of the edge that reached it."""
    node = Node(NodeKind.MEMORY, memory_uid(memory))
    links = reasons.lit.path_to(node)
    steps: list[tuple[Node, EdgeType | None]] = [(links[0].source if links else node, None)]
    steps += [(link.target, link.type) for link in links]
    labels = await recall.labels(caller.database, reasons.indexes.view, [n for n, _ in steps])
    return [(node, labels[node], via) for node, via in steps if node in labels]


async def activated_facts(caller: Caller, reasons: Reasons, limit: int) -> list[tuple[Fact, float]]:
    """Those that hold, the most activated first."""
    lit, search = reasons.lit.lit, reasons.indexes
    levels = {node.key: each.level for node, each in lit.items() if node.kind is NodeKind.FACT}
    query = FactQuery(as_of=search.at, ids=list(levels))
    found, _ = await facts.find(
        caller.database,
        search.view,
        query,
        "",
        len(levels),
        search.now,
        caller.tuning.consolidation,
    )
    return sorted(((f, levels[f.id]) for f in found), key=lambda pair: -pair[1])[:limit]


async def publish(caller: Caller, query: str, reasons: Reasons) -> None:
    lit, view = reasons.lit.lit, reasons.indexes.view
    labels = await recall.labels(caller.database, view, lit.keys())
    nodes = [
        ActivatedNode(label.id, node.kind, label.scope, label.text, lit[node].level, lit[node].hop)
        for node, label in labels.items()
    ]
    edges = [
        ActivatedEdge(labels[via.source].id, labels[node].id, via.type, lit[node].level)
        for node in labels
        if (via := lit[node].via) and via.source in labels
    ]
    activation = Activation(caller.redactor.text(query), view.scope, caller.now, nodes, edges)
    caller.resources.live.publish(activation)
