"""Pages and counts of facts, which read as few of the matches as they can.

Facts sort by how many of the query's terms they have, and then by position. The few with the most
terms come from Lucene. Where many have equally many, they are so common that walking the
positions' index soon fills a page.
"""

from dataclasses import dataclass
from datetime import datetime

from domain.facts import FactQuery
from domain.memories import position_at
from domain.scopes import View
from graph import lucene
from graph.database import Row, Runner
from graph.parameters import UNLIMITED, seen_by, to_utc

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
        """Only facts with exactly `matches` of the terms, which lead their sort key."""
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
