"""The searches behind recall."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from neo4j.exceptions import ClientError

from domain.analysis import Vector
from domain.candidates import Candidate, Excerpt, Match, Matches, Stated
from domain.filters import MemoryFilter
from domain.memories import Memory
from domain.scopes import View
from graph import lucene
from graph.database import Database, Row
from graph.parameters import matching, seen_by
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
        key = self.view.scope.key
        # "0" follows "/", so this range is every longer key that starts with ours.
        ranges = [[key, key[:-1] + "0"]] if self.view.subtree else []
        return await self._nearest(
            "nearest_passages", vector, limit, **self._matching, ranges=ranges
        )

    async def by_vector_among(self, uids: Sequence[str], vector: Vector, limit: int) -> Matches:
        chunks = [uids[n : n + _IDS_PER_SEARCH] for n in range(0, len(uids), _IDS_PER_SEARCH)]
        return await self._nearest("nearest_passages_among", vector, limit, chunks=chunks)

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

    async def _nearest(self, name: str, vector: Vector, limit: int, **where: object) -> Matches:
        try:
            rows = await self.database.run(
                name, slot=self.slot.number, vector=vector.tolist(), limit=limit, **where
            )
        except ClientError as error:
            # A server with another embedder has replaced our index.
            if "passage_vectors" not in (error.message or ""):
                raise
            log.warning("The vector index is unusable (%s); recalling by keyword", error.code)
            return Matches([], exhausted=True)
        return _matches(rows[0], limit)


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
) -> Candidate:
    said = datetime.fromisoformat(position.partition(" ")[0]) + timedelta(seconds=offset)
    return Candidate(
        uid=uid,
        excerpts=[Excerpt(*each) for each in excerpts],
        session=session,
        previous=previous,
        opens=opens,
        speaker=speaker,
        position=position,
        said_on=said.date(),
        length=length,
        passages=passages,
        asks=asks,
        personal=personal,
        facts=[Stated(*each) for each in facts],
    )
