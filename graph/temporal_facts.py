"""Reading temporal facts."""

from datetime import datetime
from typing import Any

from domain.dates import DateSpan, TemporalFactType
from domain.facts import TemporalFact, TemporalQuery
from domain.scopes import View
from domain.torn_reads import mapping_rows
from graph import lucene
from graph.database import Database, Row
from graph.parameters import LAST, UNLIMITED, seen_by, uids_in
from graph.records import memory_from


async def page(
    database: Database, view: View, query: TemporalQuery, after: str, limit: int, now: datetime
) -> list[TemporalFact]:
    # Only a scope's events come in order, which lets a read stop at the end of the page.
    most = limit if query.entities is None and query.memories is None else UNLIMITED
    (row,) = await database.run(
        "find_temporal_facts", **_matching(view, query, now), after=after, most=most, limit=limit
    )
    return [_temporal_fact(each) for each in row["items"]]


async def count(database: Database, view: View, query: TemporalQuery, now: datetime) -> int:
    (row,) = await database.run(
        "find_temporal_facts", **_matching(view, query, now), after="", most=UNLIMITED, limit=0
    )
    return int(row["count"])


def _matching(view: View, query: TemporalQuery, now: datetime) -> dict[str, Any]:
    return seen_by(view) | {
        "entities": query.entities,
        "memories": None if query.memories is None else uids_in(view, query.memories),
        "terms": [lucene.padded([term]) for term in query.terms],
        "types": None if query.types is None else [each.value for each in query.types],
        "since": query.since,
        "high": query.before.isoformat() if query.before else LAST,
        "now": now,
    }


@mapping_rows()
def _temporal_fact(row: Row) -> TemporalFact:
    return TemporalFact(
        id=row["id"],
        position=row["position"],
        text=row["text"],
        type=TemporalFactType(row["type"]),
        when=DateSpan(row["start"].to_native(), row["end"].to_native()),
        dated=row["dated"],
        participants=sorted(row["participants"]),
        terms=frozenset(row["terms"].split()),
        source=memory_from(row["source"]),
    )
