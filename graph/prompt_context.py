"""Reading what surrounds a context's hits."""

from collections.abc import Sequence
from datetime import datetime

from domain.filters import MemoryFilter
from domain.memories import SHORTEST_PREFIX, Memory
from domain.prompt_context import Known, Outdated, Placed, Statement
from domain.prompt_packing import needs_next, needs_previous
from domain.scopes import View
from graph.database import Database, Row
from graph.parameters import matching, native, uid
from graph.records import memory_from, memory_uid

_FACTS_PER_MEMORY = 20


async def surroundings(
    database: Database, view: View, filter: MemoryFilter, hits: Sequence[Memory], now: datetime
) -> dict[str, Placed]:
    """By id: the hits, and the other memories that they need."""
    (row,) = await database.run(
        "surroundings_of_hits",
        **matching(view, filter, now),
        hits=[
            {"uid": memory_uid(hit), "previous": needs_previous(hit), "next": needs_next(hit)}
            for hit in hits
        ],
        prefix=len(uid(view.scope.tenant, "")) + SHORTEST_PREFIX,
        facts=_FACTS_PER_MEMORY,
    )
    found = {each["memory"]["id"]: each for each in row["found"]}
    around = {(hit, role): id for id, each in found.items() for hit, role in each["roles"]}
    return {id: _placed(each, around) for id, each in found.items()}


def _placed(row: Row, around: dict[tuple[str, str], str]) -> Placed:
    memory = memory_from(row["memory"])
    facts, outdated = [], []
    for id, subject, negated, predicate, object, since, over, rival in row["facts"]:
        statement = Statement(subject, negated, predicate, object)
        instead = rival and statement._replace(negated=rival[0], object=rival[1])
        # What ended may hold again, and another scope may only say the same.
        confirmed = instead and instead.sentence.casefold() == statement.sentence.casefold()
        if (over or instead) and not confirmed:
            outdated.append(Outdated(statement, instead))
        elif not over:
            facts.append(Known(id, statement, memory.scope.path, native(since)))
    return Placed(
        memory=memory,
        prefix_is_unique=row["unique"],
        superseded=row["superseded"],
        previous=around.get((memory.id, "previous")),
        next=around.get((memory.id, "next")),
        successor=around.get((memory.id, "successor")),
        facts=facts,
        outdated=outdated,
    )
