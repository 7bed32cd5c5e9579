"""Reading facts."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from domain.claims import FactType
from domain.consolidation import ConsolidationSettings, decayed
from domain.facts import Fact, FactQuery, FactStatistics
from domain.memories import Memory
from domain.paging import Count
from domain.scopes import Scope, View
from domain.torn_reads import mapping_rows, repeated_if_torn
from graph.database import Database, Row, Runner
from graph.fact_search import FactSearch
from graph.parameters import LAST, native, seen_by, uids_in
from graph.records import memory_pages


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
    """A page, and what counts all that match."""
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
    return Fact(
        id=row["id"],
        scope=Scope.from_key(row["scope"]),
        position=row["position"],
        subject_id=row["subjectId"],
        subject=row["subject"],
        predicate=row["predicate"],
        object_id=row.get("objectId"),
        object=row["object"],
        negated=row["negated"],
        type=FactType(row["type"]),
        confidence=_confidence(
            row["confidence"], row["support"], row["asserted"], native(row["statedAt"]), now, decay
        ),
        support=row["support"],
        valid_from=native(row.get("validFrom")),
        valid_to=native(row.get("validTo")),
        learned_at=native(row["learnedAt"]),
        closed_at=native(row.get("closedAt")),
        retracted_at=native(row.get("retractedAt")),
        asserted=row["asserted"],
        authoritative=row["authoritative"],
        distilled=row.get("distilled", False),
        by_llm=bool(row.get("byLlm")),
        statement=row.get("statement"),
        article=row.get("article"),
    )
