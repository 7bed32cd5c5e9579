"""Reading what a context needs besides its hits."""

from collections.abc import Container, Sequence
from datetime import datetime

from domain.core.scopes import View
from domain.core.torn_reads import mapping_rows
from domain.knowledge.changes import MOST_SUCCESSORS
from domain.memories.filters import MemoryFilter
from domain.memories.memories import SHORTEST_PREFIX, Memory
from domain.recall.context import (
    ContextFact,
    ContextMemory,
    FactWording,
    OutdatedFact,
    SupersededText,
)
from domain.recall.context_packing import needs_next, needs_previous
from graph.core.database import Database, Row
from graph.core.parameters import native, uid
from graph.memories.records import matching, memory_from, memory_uid

_FACTS_PER_MEMORY = 20


async def instructions_and_corrections(
    database: Database, view: View, filter: MemoryFilter, limit: int, now: datetime
) -> tuple[list[Memory], bool]:
    """The standing instructions, the latest first, and whether a correction meets the filter.

    Instructions hold whatever is asked, so of the filter only the kinds apply to them.
    """
    (row,) = await database.run(
        "instructions_and_corrections", **matching(view, filter, now), limit=limit
    )
    return [memory_from(each) for each in row["instructions"]], row["corrected"]


async def surroundings(
    database: Database,
    view: View,
    filter: MemoryFilter,
    standing: Sequence[Memory],
    hits: Sequence[Memory],
    now: datetime,
) -> dict[str, ContextMemory]:
    """Reads the standing instructions, the hits, and the memories that those need, by id."""
    wanted: list[Row] = [{"uid": memory_uid(each), "standing": True} for each in standing]
    wanted += [
        {"uid": memory_uid(hit), "previous": needs_previous(hit), "next": needs_next(hit)}
        for hit in hits
    ]
    if not wanted:
        return {}
    (row,) = await database.run(
        "surroundings_of_hits",
        **matching(view, filter, now),
        hits=wanted,
        prefix=len(uid(view.scope.tenant, "")) + SHORTEST_PREFIX,
        facts=_FACTS_PER_MEMORY,
        successors=MOST_SUCCESSORS,
    )
    with mapping_rows():
        found = {each["memory"]["id"]: each for each in row["found"]}
        around = {(hit, role): id for id, each in found.items() for hit, role in each["roles"]}
        return {id: _placed(each, around, found) for id, each in found.items()}


@mapping_rows()
def _placed(
    row: Row, around: dict[tuple[str, str], str], available: Container[str]
) -> ContextMemory:
    memory = memory_from(row["memory"])
    facts, outdated = [], []
    for id, subject, negated, predicate, object, since, over, rival in row["facts"]:
        statement = FactWording(subject, negated, predicate, object)
        instead = rival and statement._replace(negated=rival[0], object=rival[1])
        # What ended may hold again, and another scope may only say the same.
        confirmed = instead and instead.sentence.casefold() == statement.sentence.casefold()
        if (over or instead) and not confirmed:
            outdated.append(OutdatedFact(statement, instead))
        elif not over:
            facts.append(ContextFact(id, statement, memory.scope.path, native(since)))
    return ContextMemory(
        memory=memory,
        text=memory.content.text.strip(),
        prefix_is_unique=row["unique"],
        replaced=[
            SupersededText(whole, clauses, id, now, id in available)
            for whole, clauses, id, now in row["replaced"]
        ],
        previous=around.get((memory.id, "previous")),
        next=around.get((memory.id, "next")),
        facts=facts,
        outdated=outdated,
    )
