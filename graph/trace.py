"""What a recall's strongest memories touch."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.scopes import Scope, View
from graph.database import Database
from graph.parameters import seen_by


class Named(NamedTuple):
    id: str
    scope: Scope
    label: str


class Touched(NamedTuple):
    memory: Named
    entities: list[Named]
    facts: list[Named]


async def touched(
    database: Database, view: View, uids: Sequence[str], limit: int
) -> dict[str, Touched]:
    rows = await database.run("trace_memories", **seen_by(view), uids=uids, limit=limit)
    return {
        row["uid"]: Touched(
            _named(row["memory"]), [*map(_named, row["entities"])], [*map(_named, row["facts"])]
        )
        for row in rows
    }


def _named(row: list[str]) -> Named:
    return Named(row[0], Scope.from_key(row[1]), row[2])
