"""Reading facts, in pages and counts that read as few of the matches as they can.

Facts sort by how many of the query's terms they have, and then by position. The few with the most
terms come from Lucene. Where many have equally many, they are so common that walking the
positions' index soon fills a page.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from domain.core.paging import Count
from domain.core.scopes import View
from domain.core.torn_reads import mapping_rows, repeated_if_torn
from domain.knowledge.claims import FactType
from domain.knowledge.consolidation import ConsolidationSettings, decayed
from domain.knowledge.facts import Fact, FactQuery, FactStatistics
from domain.memories.memories import Memory, position_at
from graph.core.database import Database, Row, Runner
from graph.core.parameters import LAST, UNLIMITED, native, seen_by, to_utc, uids_in
from graph.core.rows import from_row
from graph.memories.records import memory_pages
from graph.recall import lucene

SORTED_MATCHES = 500


@dataclass(frozen=True)
class FactSearch:
    runner: Runner
    view: View
    query: FactQuery
    now: datetime

    async def page(self, after: str, limit: int) -> list[Row]:
        start, terms = self._start, self.query.terms
        if start == "search":
            return await self._by_terms(after, limit)
        if start in ("scopes", "subjects") and terms is None:
            return await self._in_order(start, None, after, limit)
        return list((await self._find(start, after=after, limit=limit))["items"])

    async def count(self) -> int:
        query, start = self.query, self._start
        narrowed = (query.predicates, query.types, query.known_at) != (None, None, None)
        if start not in ("scopes", "search") or narrowed or self.view.ancestors:
            return int((await self._find(start))["count"])
        settled_by = position_at(query.as_of or self.now)
        (settled,) = await self.runner.run(
            "count_settled_facts",
            **seen_by(self.view),
            search=self._search,
            terms=self._terms,
            settledBy=settled_by,
        )
        others = await self._find("unsettled", settledBy=settled_by)
        return int(settled["count"] + others["count"])

    async def _by_terms(self, after: str, limit: int) -> list[Row]:
        (best,) = await self.runner.run(
            "best_fact_matches", search=self._search, limit=SORTED_MATCHES
        )
        common = best["fewest"] if best["count"] == SORTED_MATCHES else 0
        rare = await self._find(
            "search", above=common, searching={"limit": SORTED_MATCHES}, after=after, limit=limit
        )
        found = list(rare["items"])
        for matches in range(common, 0, -1):
            if len(found) < limit:
                found += await self._in_order("scopes", matches, after, limit - len(found))
        return found

    async def _in_order(self, start: str, matches: int | None, after: str, limit: int) -> list[Row]:
        """Reads, in order, the facts that have exactly `matches` of the terms."""
        lead = str(999 - (matches or 0))
        if after[: len(lead)] > lead:
            return []
        since = {"from": after.removeprefix(lead) if after.startswith(lead) else ""}
        row = await self._find(start, **since, matches=matches, most=limit, limit=limit)
        return list(row["items"])

    async def _find(self, start: str, /, **given: object) -> Row:
        query = self.query
        parameters = {
            **seen_by(self.view),
            "from": "",
            "most": UNLIMITED,
            "matches": None,
            "settledBy": "",
            "search": self._search,
            "searching": {},
            "above": 0,
            "after": "",
            "limit": 0,
            "start": start,
            "ids": query.ids,
            "subjects": query.subjects and list(set(query.subjects)),
            "entities": query.entities,
            "terms": self._terms,
            "predicates": query.predicates,
            "types": None if query.types is None else [each.value for each in query.types],
            "asOf": to_utc(query.as_of),
            "knownAt": to_utc(query.known_at),
            "now": self.now,
        }
        return (await self.runner.run("find_facts", 0, **parameters | given))[0]

    @property
    def _start(self) -> str:
        query = self.query
        if query.ids is not None:
            return "ids"
        if query.subjects is not None:
            return "subjects"
        if query.entities is not None:
            return "entities"
        if query.terms is None:
            return "scopes"
        return "search" if query.terms else "nowhere"

    @property
    def _search(self) -> str | None:
        return lucene.counting(self.view, set(self.query.terms)) if self.query.terms else None

    @property
    def _terms(self) -> list[str] | None:
        terms = self.query.terms
        return None if terms is None else [lucene.padded([term]) for term in set(terms)]


@repeated_if_torn
async def find(
    runner: Runner,
    view: View,
    query: FactQuery,
    after: str,
    limit: int,
    now: datetime,
    decay: ConsolidationSettings,
) -> tuple[list[Fact], Count]:
    """A page of facts, and a function that counts all that match."""
    search = FactSearch(runner, view, query, now)
    return [_fact(each, now, decay) for each in await search.page(after, limit)], search.count


async def of_memories(
    database: Database,
    view: View,
    ids: Sequence[str],
    after: str,
    limit: int,
    now: datetime,
    decay: ConsolidationSettings,
) -> dict[str, tuple[list[Fact], int]]:
    uids = uids_in(view, ids)
    rows = await database.run(
        "facts_of_memories", **seen_by(view), uids=uids, after=after, limit=limit
    )
    return {
        row["id"]: ([_fact(each, now, decay) for each in row["items"]], row["count"])
        for row in rows
    }


async def sources(
    database: Database, view: View, ids: Sequence[str], after: str | None, limit: int, now: datetime
) -> dict[str, tuple[list[Memory], int]]:
    rows = await database.run(
        "sources_of_facts", **seen_by(view), ids=ids, before=after or LAST, limit=limit, now=now
    )
    return memory_pages(rows)


async def statistics(
    database: Database, view: View, now: datetime, decay: ConsolidationSettings
) -> FactStatistics:
    rows = await database.run("fact_statistics", **seen_by(view), now=now)
    states: Counter[str] = Counter()
    for row in rows:
        states[row["state"]] += row["count"]
    holding = sorted((row for row in rows if row["state"] == "holding"), key=lambda r: r["type"])
    confidences = [
        _confidence(stored, support, asserted, datetime.fromtimestamp(at / 1e3, UTC), now, decay)
        for row in holding
        for stored, support, asserted, at in row["confidences"]
    ]
    return FactStatistics(
        holding=states["holding"],
        closed=states["closed"],
        retracted=states["retracted"],
        mean_confidence=sum(confidences) / len(confidences) if holding else None,
        types={FactType(row["type"]): row["count"] for row in holding},
    )


def _confidence(
    stored: float,
    support: int,
    asserted: bool,
    stated_at: datetime,
    now: datetime,
    decay: ConsolidationSettings,
) -> float:
    return stored if asserted else decayed(stored, support, now - stated_at, decay)


@mapping_rows()
def _fact(row: Row, now: datetime, decay: ConsolidationSettings) -> Fact:
    return from_row(
        Fact,
        row,
        confidence=_confidence(
            row["confidence"], row["support"], row["asserted"], native(row["statedAt"]), now, decay
        ),
    )
