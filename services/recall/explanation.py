"""Why a recall returned what it did: for `explain`, its facts, and those who listen."""

from dataclasses import dataclass
from functools import cached_property

from domain.events.activation import ActivatedEdge, ActivatedNode, Activation, EdgeType, NodeKind
from domain.knowledge.facts import Fact, FactQuery
from domain.memories.memories import Memory
from domain.recall.pool import Candidates, CandidateTable, Match
from domain.recall.ranking import RankedMatch, Ranking, Signal
from domain.recall.spreading import NodeActivation, Spread, SpreadLink, SpreadNode
from graph.knowledge import facts
from graph.memories.records import memory_uid
from graph.recall import recall
from graph.recall.recall import NodeLabel, SearchIndexes
from services.recall.candidates import ResolvedQuery
from services.resources import Caller

_SHOWN = 30


@dataclass(frozen=True)
class SearchResult:
    """The hits of a search, best first. Their reasons are worked out only if somebody asks."""

    indexes: SearchIndexes
    ranked: list[RankedMatch]
    rankings: list[Ranking]
    found: Candidates
    resolved: ResolvedQuery
    spread: Spread | None

    def signals(self, memory: Memory) -> list[Signal]:
        uid = memory_uid(memory)
        return self._ranking_of(uid).explain(uid)

    def pool_of(self, match: Match) -> CandidateTable:
        return self._ranking_of(match.memory).pool

    def distinctness_of(self, match: Match) -> float:
        fit = self._ranking_of(match.memory).fit
        return float(fit.distinctness[fit.pool.rows[match.memory]])

    def _ranking_of(self, uid: str) -> Ranking:
        return next(each for each in self.rankings if uid in each.pool.rows)

    @cached_property
    def lit(self) -> Spread:
        """What spread, and the best hits with the edges that brought them and their facts."""
        lit = {
            SpreadNode(NodeKind.ENTITY, each.id): NodeActivation(1.0, 0)
            for each in self.resolved.named
        }
        lit |= self.spread.lit if self.spread else {}
        scores = {each.match.memory: each.score for each in self.ranked}

        def light(uid: str) -> NodeActivation:
            node = SpreadNode(NodeKind.MEMORY, uid)
            if node not in lit:
                lit[node] = NodeActivation(scores.get(uid, 0.0), 0)
                if link := self._brought(node, lit):
                    source = lit.get(link.source) or light(link.source.key)
                    lit[node] = NodeActivation(scores.get(uid, 0.0), source.hop + 1, link)
            return lit[node]

        for each in self.ranked[:_SHOWN]:
            uid = each.match.memory
            hop = light(uid).hop + 1
            for fact in self.rankings[0].pool.facts.get(uid, ()):
                node = SpreadNode(NodeKind.FACT, fact.id)
                link = SpreadLink(SpreadNode(NodeKind.MEMORY, uid), node, EdgeType.FACT, 1.0, 1)
                lit.setdefault(node, NodeActivation(each.score, hop, link))
        return Spread(lit, [])

    def _brought(
        self, node: SpreadNode, lit: dict[SpreadNode, NodeActivation]
    ) -> SpreadLink | None:
        """The edge that led to a memory: from a question, a turn beside it, or what it replaced."""
        lessons = (each for each in self.found.lessons if each.memory == node.key)
        lesson = max(lessons, key=lambda each: each.likeness * each.weight, default=None)
        if lesson and lesson.weight > 0:
            cue = SpreadNode(NodeKind.CUE, lesson.cue)
            lit[cue] = NodeActivation(min(lesson.likeness, 1.0), 0)
            return SpreadLink(cue, node, EdgeType.ASSOCIATION, lesson.weight, 1)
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
                return SpreadLink(SpreadNode(NodeKind.MEMORY, source), node, type, 1.0, 1)
        return None


async def path_to(
    caller: Caller, result: SearchResult, memory: Memory
) -> list[tuple[SpreadNode, NodeLabel, EdgeType | None]]:
    """The path from a seed to the memory: each node, and the type of the edge that reached it."""
    node = SpreadNode(NodeKind.MEMORY, memory_uid(memory))
    links = result.lit.path_to(node)
    steps: list[tuple[SpreadNode, EdgeType | None]] = [(links[0].source if links else node, None)]
    steps += [(link.target, link.type) for link in links]
    labels = await recall.labels(caller.database, result.indexes.view, [n for n, _ in steps])
    return [(node, labels[node], via) for node, via in steps if node in labels]


async def activated_facts(
    caller: Caller, result: SearchResult, limit: int
) -> list[tuple[Fact, float]]:
    """The facts that hold and were activated, the most activated first."""
    lit, search = result.lit.lit, result.indexes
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


async def publish(caller: Caller, query: str, result: SearchResult) -> None:
    lit, view = result.lit.lit, result.indexes.view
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
    caller.resources.hub.publish(activation)
