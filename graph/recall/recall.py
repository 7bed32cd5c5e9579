"""The searches behind recall, and the edges that activation follows."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from neo4j.exceptions import ClientError

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows
from domain.events.activation import EdgeType, NodeKind
from domain.knowledge.dates import DateSpan
from domain.learning.feedback import FeedbackEffect, FeedbackSettings, TraitCounts
from domain.memories.analysis import Vector
from domain.memories.filters import MemoryFilter
from domain.memories.memories import Memory
from domain.recall.pool import (
    Candidate,
    CandidateData,
    CandidateFact,
    Candidates,
    Match,
    Matches,
    Successor,
)
from domain.recall.questions import NamedEntity
from domain.recall.recall import ShownPassage
from domain.recall.signals import TOLD_WITHIN_DAYS
from domain.recall.spreading import SpreadLink, SpreadNode
from graph.core.database import Database, Row
from graph.core.parameters import below, seen_by
from graph.learning.associations import curve_from
from graph.learning.feedback import REPUTATION, summed
from graph.memories.records import matching, memory_from
from graph.memories.store import VectorIndex
from graph.recall import lucene

_NAMES_IN_A_SUBTREE = 20
_CHUNK = 2_000
_LATEST_OF_A_CHAIN = 3
_DEEP = 5_000
"""A candidate's passages that start within so many characters are all weighed, matched or not."""

log = logging.getLogger(__name__)

_LISTS = {
    NodeKind.MEMORY: "memories",
    NodeKind.ENTITY: "entities",
    NodeKind.FACT: "facts",
    NodeKind.CUE: "cues",
}


class Excerpt(NamedTuple):
    speaker: str | None
    text: str
    heading: str | None
    previous: str | None


@dataclass(frozen=True, kw_only=True)
class Lookup:
    """One round trip. It takes `limit` passages by `words` or by `vector`, and describes the first
    `pool` memories that they are of, and the surroundings of the first `seeds`.

    `keys` are looked up as names beside it. `among` are the uids that the vector is confined to.
    """

    terms: Iterable[str] = ()
    with_turns: bool = False
    pool: int = 0
    seeds: int = 0
    limit: int = 1
    keys: Sequence[str] = ()
    words: Mapping[str, float] | None = None
    vector: Vector | None = None
    among: Sequence[str] | None = None


class LookupResult(NamedTuple):
    """The tally is empty if the scope and its ancestors have had no feedback."""

    matches: Matches
    described: CandidateData
    named: list[NamedEntity]
    tally: TraitCounts
    judging: list[list[str]]
    """Each server that is judging a short write to the scopes, and since when."""


@dataclass(frozen=True)
class SearchIndexes:
    """One recall's way into the indexes. `at` is when facts must hold."""

    database: Database
    slot: VectorIndex
    view: View
    filter: MemoryFilter
    now: datetime
    at: datetime

    async def look_up(self, lookup: Lookup, found: Candidates) -> LookupResult:
        """Searches, and describes both its matches and whatever else has been `found`."""
        known, view = found.described, seen_by(self.view) | {"ranges": below(self.view)}
        names = {**view, "keys": lookup.keys, "limit": _NAMES_IN_A_SUBTREE}
        candidates = {
            **self.filter_parameters,
            **self._index_parameters(lookup),
            "narrows": self.filter.narrows,
            "pool": lookup.pool,
            "seeding": lookup.seeds,
            "uids": found.undescribed,
            "seeds": found.new_seeds,
            "deep": [[uid, at] for uid, each in found.starts.items() for at in each if at >= _DEEP],
            "known": dict.fromkeys(known.candidates, True),
            "seeded": dict.fromkeys(known.seeds, True),
            "reach": lookup.with_turns,
            "opening": _DEEP,
            "terms": [lucene.padded([term]) for term in lookup.terms],
            "at": self.at,
            "successors": _LATEST_OF_A_CHAIN,
        }
        (row,) = await self.database.run(
            "search_index", self.slot.number, names_and_tallies=names, find_candidates=candidates
        )
        matches = Matches([Match(*each) for each in row["found"]], row["seen"] < lookup.limit)
        best = list(matches.best)
        seeds, asked = [*found.seeds, *best[: lookup.seeds]], [*found.starts, *best[: lookup.pool]]
        named = [NamedEntity(*each) for each in row["named"]]
        described = _described(known, row, seeds, asked)
        return LookupResult(matches, described, named, summed(row["tallies"]), row["judging"])

    async def matching_uids(self) -> list[str]:
        rows = await self.database.run("matching_memories", **self.filter_parameters, named=True)
        return list(rows[0]["uids"])

    async def by_dates(self, spans: Sequence[DateSpan], offset: timedelta, limit: int) -> list[str]:
        """Uids, unfiltered. The days are those at this `offset` from UTC."""

        def bounds(span: DateSpan) -> list[str]:
            after = span.end + min(timedelta(days=TOLD_WITHIN_DAYS), date.max - span.end)
            dawn = datetime.combine(max(span.start, date(2, 1, 1)), time()) - offset
            return [each.isoformat() for each in (span.start, span.end, after, dawn)]

        (row,) = await self.database.run(
            "memories_then", **seen_by(self.view), spans=list(map(bounds, spans)), limit=limit
        )
        return list(row["uids"])

    async def lessons(
        self, vector: Vector, terms: Iterable[str], settings: FeedbackSettings
    ) -> list[FeedbackEffect]:
        """What feedback taught about questions like this one."""
        try:
            (row,) = await self.database.run(
                "nearest_cues",
                self.slot.number,
                vector=vector.tolist(),
                limit=settings.cues,
                **seen_by(self.view),
                ranges=below(self.view),
                terms=list(terms),
                unlike=min(settings.cue_unlike, settings.warning_unlike),
                now=self.now,
            )
        except ClientError as error:
            # A server with another embedder has replaced our index.
            if "_vectors" not in (error.message or ""):
                raise
            log.warning("The index of cues is unusable (%s); recalling without them", error.code)
            return []
        with mapping_rows():
            return [
                FeedbackEffect(
                    cue, memory, likeness, curve_from(curve).at(self.now) * (-1 if warns else 1)
                )
                for cue, memory, likeness, warns, curve in row["lessons"]
            ]

    async def read(self, hits: Sequence[Match]) -> dict[str, tuple[ShownPassage, Memory]]:
        """Each hit's passage and memory by uid, unless it has gone since it was found."""
        (row,) = await self.database.run("read_hits", **seen_by(self.view), hits=_lists(hits))
        with mapping_rows():
            return {
                memory["uid"]: (ShownPassage(*passage), memory_from(memory))
                for *passage, memory in row["hits"]
            }

    async def excerpts(self, hits: Sequence[Match], before: int) -> dict[Match, Excerpt]:
        """Each hit's text, in their order, with `before` characters of the previous turn."""
        (row,) = await self.database.run(
            "read_excerpts", **seen_by(self.view), hits=_lists(hits), before=before, now=self.now
        )
        found = {Match(*hit): Excerpt(*excerpt) for hit, *excerpt in row["excerpts"]}
        return {hit: found[hit] for hit in hits if hit in found}

    @cached_property
    def filter_parameters(self) -> Row:
        return matching(self.view, self.filter, self.now)

    def _index_parameters(self, lookup: Lookup) -> Row:
        words, vector, among = lookup.words, lookup.vector, lookup.among or ()
        anywhere = vector is not None and lookup.among is None
        return {
            "limit": lookup.limit,
            "searches": [lucene.search(self.view, words, self.filter.kinds)] if words else [],
            "vector": None if vector is None else vector.tolist(),
            "chains": [self.filter_parameters["scopes"]] if anywhere else [],
            "ranges": below(self.view) if anywhere else [],
            "chunks": [among[n : n + _CHUNK] for n in range(0, len(among), _CHUNK)],
        }


def _lists(hits: Sequence[Match]) -> list[list[object]]:
    return [list(hit) for hit in hits]


@mapping_rows()
def _described(known: CandidateData, row: Row, seeds: list[str], asked: list[str]) -> CandidateData:
    facts, reputations, successors = defaultdict(list), defaultdict(list), defaultdict(list)
    for uid, *successor in row["successors"]:
        successors[uid].append(Successor(*successor))
    for uid, *fact in row["facts"]:
        facts[uid].append(CandidateFact(*fact))
    for uid, record in row["reputations"]:
        reputations[uid].append(REPUTATION.validate_json(record))
    # One that is unindexed, or being revised just now, shows no passage.
    candidates = {each[0]: _candidate(*each) for each in row["candidates"] if each[-1]}
    return CandidateData(
        known.candidates | candidates,
        known.facts | facts,
        known.reputations | reputations,
        known.successors | successors,
        known.seeds.union(seeds),
        known.asked.union(asked),
    )


def _candidate(
    uid: str,
    position: str,
    session: str | None,
    card: bytes,
    worth: bytes,
    before: list[list[Any]],
    passages: list[Any],
) -> Candidate:
    previous, deep = before[0] if before else (None, False)
    opens = session is not None and not deep
    return Candidate(uid, position, session, previous, opens, card, worth, passages)


class NodeLabel(NamedTuple):
    id: str
    scope: Scope
    text: str


async def links_from(
    database: Database,
    view: View,
    nodes: Collection[SpreadNode],
    types: Iterable[EdgeType],
    *,
    limit: int,
    before: str,
    at: datetime,
    now: datetime,
) -> list[SpreadLink]:
    """The edges that leave these nodes, to memories `before` a position and facts true `at`."""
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
            SpreadLink(
                SpreadNode(NodeKind(kind), key),
                SpreadNode(NodeKind(other_kind), other),
                EdgeType(type),
                curve_from(edge).at(now) if edge else 1.0,
                degree,
            )
            for kind, key, other_kind, other, type, degree, edge in row["links"]
        ]


async def labels(
    database: Database, view: View, nodes: Collection[SpreadNode]
) -> dict[SpreadNode, NodeLabel]:
    (row,) = await database.run("label_nodes", **seen_by(view), **_by_kind(nodes))
    with mapping_rows():
        found = {
            key: NodeLabel(id, Scope.from_key(scope), text)
            for key, id, scope, text in row["labels"]
        }
        return {node: found[node.key] for node in nodes if node.key in found}


def _by_kind(nodes: Collection[SpreadNode]) -> Row:
    return {name: [n.key for n in nodes if n.kind is kind] for kind, name in _LISTS.items()}
