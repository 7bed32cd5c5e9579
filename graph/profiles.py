"""People, and their latest events."""

from collections.abc import Sequence
from datetime import datetime

from domain.facts import TemporalFact, TemporalQuery
from domain.scopes import View
from graph import temporal_facts
from graph.database import Database
from graph.parameters import seen_by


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
    found = await temporal_facts.page(database, view, query, row["position"], limit, now)
    return found[::-1]


async def doubted(database: Database, ids: Sequence[str], confidence: float) -> set[str]:
    """Those of these facts that another of them may have replaced."""
    (row,) = await database.run("doubted_facts", ids=dict.fromkeys(ids, True), least=confidence)
    return set(row["ids"])
