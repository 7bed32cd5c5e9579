"""The searches behind recall."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from neo4j.exceptions import ClientError

from domain.analysis import Vector
from domain.candidates import Candidate, Excerpt, Match, Matches, Stated
from domain.filters import MemoryFilter
from domain.hebbian import Curve
from domain.memories import Memory
from domain.reputation import FeedbackSettings, Lesson, Tally
from domain.scopes import View
from graph import lucene
from graph.database import Database, Row
from graph.feedback import REPUTATION, summed
from graph.parameters import matching, native, seen_by
from graph.records import memory_from
from graph.store import Slot

_IDS_PER_SEARCH = 2_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Search:
    """One recall's way into the indexes."""

    database: Database
    slot: Slot
    view: View
    filter: MemoryFilter
    now: datetime

    async def by_keywords(self, terms: Mapping[str, float], limit: int) -> Matches:
        if not terms:
            return Matches([], exhausted=True)
        search = lucene.search(self.view, terms)
        rows = await self.database.run(
            "keyword_passages", **self._matching, search=search, limit=limit
        )
        return _matches(rows[0], limit)

    async def by_vector(self, vector: Vector, limit: int) -> Matches:
        """The nearest `limit` passages in the view, less those that fail the filter."""
        return await self._nearest(
            "nearest_passages", vector, limit, **self._matching, ranges=self._ranges
        )

    async def by_vector_among(self, uids: Sequence[str], vector: Vector, limit: int) -> Matches:
        chunks = [uids[n : n + _IDS_PER_SEARCH] for n in range(0, len(uids), _IDS_PER_SEARCH)]
        return await self._nearest("nearest_passages_among", vector, limit, chunks=chunks)

    async def lessons(
        self, vector: Vector, terms: Iterable[str], settings: FeedbackSettings
    ) -> tuple[list[Lesson], Tally]:
        """What feedback taught about questions like this one, and about the scope."""
        row = await self._by_index(
            "nearest_cues",
            vector,
            settings.cues,
            **seen_by(self.view),
            ranges=self._ranges,
            terms=list(terms),
            unlike=min(settings.cue_unlike, settings.warning_unlike),
            now=self.now,
        )
        if row is None:
            return [], {}
        lessons = []
        for cue, memory, likeness, warns, weight, anchor, rate, slow_rate, until in row["lessons"]:
            weight = Curve(weight, native(anchor), rate, slow_rate, native(until)).at(self.now)
            lessons.append(Lesson(cue, memory, likeness, -weight if warns else weight))
        return lessons, summed(row["tallies"])

    async def matching_uids(self) -> list[str]:
        rows = await self.database.run("matching_memories", **self._matching, named=True)
        return list(rows[0]["uids"])

    async def describe(
        self,
        matches: Sequence[Match],
        seeds: Sequence[str],
        terms: Iterable[str],
        vector: Vector | None,
    ) -> list[Candidate]:
        passages: dict[str, list[str]] = {}
        for match in matches:
            passages.setdefault(match.memory, []).append(match.passage)
        rows = await self.database.run(
            "describe_candidates",
            slot=self.slot.number,
            **self._matching,
            uids=list(passages),
            passages=passages,
            seeds=seeds,
            terms=[lucene.padded([term]) for term in terms],
            vector=None if vector is None else vector.tolist(),
        )
        return [_candidate(*row) for row in rows[0]["candidates"]]

    async def read(self, passages: Sequence[str]) -> dict[str, tuple[str, Memory]]:
        """Each passage's text and memory, unless it has gone since it was found."""
        rows = await self.database.run("read_hits", **seen_by(self.view), passages=passages)
        return {uid: (text, memory_from(memory)) for uid, text, memory in rows[0]["hits"]}

    @property
    def _matching(self) -> Row:
        return matching(self.view, self.filter, self.now)

    @property
    def _ranges(self) -> list[list[str]]:
        key = self.view.scope.key
        # "0" follows "/", so this range is every longer key that starts with ours.
        return [[key, key[:-1] + "0"]] if self.view.subtree else []

    async def _nearest(self, name: str, vector: Vector, limit: int, **where: object) -> Matches:
        row = await self._by_index(name, vector, limit, **where)
        return _matches(row, limit) if row else Matches([], exhausted=True)

    async def _by_index(self, name: str, vector: Vector, limit: int, **where: object) -> Row | None:
        try:
            rows = await self.database.run(
                name, slot=self.slot.number, vector=vector.tolist(), limit=limit, **where
            )
        except ClientError as error:
            # A server with another embedder has replaced our index.
            if "_vectors" not in (error.message or ""):
                raise
            log.warning("The vector index is unusable (%s); recalling by keyword", error.code)
            return None
        return rows[0]


def _matches(row: Row, limit: int) -> Matches:
    return Matches([Match(*found) for found in row["found"]], exhausted=row["seen"] < limit)


def _candidate(
    uid: str,
    excerpts: list[list[Any]],
    session: str | None,
    previous: str | None,
    opens: bool,
    speaker: str | None,
    position: str,
    offset: int,
    length: int,
    passages: int,
    asks: bool,
    personal: bool,
    facts: list[list[Any]],
    importance: float,
    salience: float,
    reputations: list[str],
) -> Candidate:
    said = datetime.fromisoformat(position.partition(" ")[0])
    return Candidate(
        uid=uid,
        excerpts=[Excerpt(*each) for each in excerpts],
        session=session,
        previous=previous,
        opens=opens,
        speaker=speaker,
        position=position,
        said_at=said.replace(tzinfo=UTC),
        said_on=(said + timedelta(seconds=offset)).date(),
        length=length,
        passages=passages,
        asks=asks,
        personal=personal,
        facts=[Stated(*each) for each in facts],
        importance=importance,
        salience=salience,
        reputations=[REPUTATION.validate_json(each) for each in reputations],
    )
