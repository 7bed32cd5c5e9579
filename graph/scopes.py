"""Scopes: their lock, their list and their counts."""

from dataclasses import dataclass
from datetime import datetime

from domain.memories import MemoryKind
from domain.scopes import Scope, ScopeSummary, View
from domain.statistics import MemoryStatistics
from graph.database import Database, Transaction
from graph.parameters import native, seen_by


@dataclass(frozen=True)
class LockedScope:
    """A transaction that holds a scope's lock. Every write takes one."""

    transaction: Transaction
    scope: Scope
    now: datetime
    arrivals: int
    salt: str


async def lock_scope(transaction: Transaction, scope: Scope, now: datetime) -> LockedScope:
    (row,) = await transaction.run(
        "lock_scope", tenant=scope.tenant, scope=scope.key, path=scope.path, now=now
    )
    return LockedScope(transaction, scope, now, row["arrivals"], row["salt"])


async def list_scopes(
    database: Database, view: View, after: str | None, limit: int, now: datetime
) -> list[ScopeSummary]:
    after_key = "" if after is None else Scope(view.scope.tenant, after).key
    rows = await database.run("list_scopes", **seen_by(view), after=after_key, limit=limit, now=now)
    return [
        ScopeSummary(
            Scope.from_key(row["key"]),
            row["memories"],
            native(row["createdAt"]),
            native(row["writtenAt"]),
        )
        for row in rows
    ]


async def count_scopes(database: Database, view: View) -> int:
    return int((await database.run("count_scopes", **seen_by(view)))[0]["count"])


async def memory_statistics(database: Database, view: View, now: datetime) -> MemoryStatistics:
    (row,) = await database.run("scope_statistics", **seen_by(view), now=now)
    return MemoryStatistics(
        kinds={MemoryKind(kind): count for kind, count in sorted(row["kinds"])},
        pending=row["pending"],
        passages=row["passages"],
        sessions=row["sessions"],
        earliest=native(row["earliest"]),
        latest=native(row["latest"]),
    )
