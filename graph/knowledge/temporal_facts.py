"""Reading temporal facts, and the people that have them."""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

from domain.core.scopes import View
from domain.core.torn_reads import mapping_rows
from domain.knowledge.dates import DateSpan
from domain.knowledge.facts import TemporalFact, TemporalQuery
from graph.core.database import Database, Row
from graph.core.parameters import LAST, UNLIMITED, seen_by, uids_in
from graph.core.rows import from_row
from graph.memories.records import memory_from
from graph.recall import lucene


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
    return from_row(
        TemporalFact,
        row,
        when=DateSpan(row["start"].to_native(), row["end"].to_native()),
        time=time.fromisoformat(row["time"]) if row.get("time") else None,
        participants=sorted(row["participants"]),
        terms=frozenset(row["terms"].split()),
        source=memory_from(row["source"]),
    )


async def people(
    database: Database, view: View, after: str, limit: int, now: datetime
) -> list[str]:
    (row,) = await database.run("list_people", **seen_by(view), after=after, limit=limit, now=now)
    return list(row["names"])


async def latest_events(
    database: Database, view: View, entities: Sequence[str], limit: int, now: datetime
) -> list[TemporalFact]:
    (row,) = await database.run("start_of_latest_events", entities=entities, limit=limit, now=now)
    query = TemporalQuery(entities=entities)
    found = await page(database, view, query, row["position"], limit, now)
    return found[::-1]


async def doubted(database: Database, ids: Sequence[str], confidence: float) -> set[str]:
    """The ids of those of these facts that another of them may have replaced."""
    (row,) = await database.run("doubted_facts", ids=dict.fromkeys(ids, True), least=confidence)
    return set(row["ids"])
