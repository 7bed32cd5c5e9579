"""The transaction that every write takes, under its scope's lock."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from domain.core.clock import Clock
from domain.core.digests import digest
from domain.core.errors import Unauthenticated, Unavailable
from domain.core.scopes import Scope
from domain.core.throttling import yield_to_queries
from graph.core.batches import BatchQuery, BatchResults, send, writing
from graph.core.database import Database, Row, Transaction

T = TypeVar("T")


@dataclass(frozen=True)
class LockedScope:
    """A transaction that holds a scope's lock. Every write takes one."""

    transaction: Transaction
    scope: Scope
    now: datetime
    arrivals: int
    salt: str
    shared_salt: str
    erasing: bool
    created: bool
    opening: Row
    """What was read in the round trip that took the lock."""

    def hash(self, *parts: object) -> str:
        """An id for derived content, which can't be guessed from outside the scope.

        It depends on neither the tenant nor the path, so it survives an export and an import.
        """
        return digest(self.salt, *parts)

    def shared_hash(self, *parts: object) -> str:
        """An id for derived content that is equal in all scopes of the tenant."""
        return digest(self.shared_salt, *parts)

    async def run(self, name: str, /, slot: int = 0, **parameters: object) -> list[Row]:
        await yield_to_queries()
        return await self.transaction.run(name, slot, scope=self.scope.key, **parameters)

    async def run_batch(
        self, batch: str, /, *steps: BatchQuery[Any], slot: int = 0
    ) -> BatchResults:
        """Runs queries in one round trip, or in none if there is nothing to ask."""
        row: Row = {}
        if any(step.name for step in steps):
            await yield_to_queries()
            (row,) = await send(self.transaction, batch, steps, self.scope.key, slot)
        return BatchResults({step: step.result(row) for step in steps})

    async def run_one(self, step: BatchQuery[T], slot: int = 0) -> T:
        rows = await self.run(step.name, slot, **step.parameters) if step.name else []
        return step.result(rows[0] if rows else {})


async def write_scope(
    database: Database,
    scope: Scope,
    clock: Clock,
    work: Callable[[LockedScope], Awaitable[T]],
    *,
    erasing: bool = False,
    also_read: BatchQuery[Any] | None = None,
) -> T:
    """Runs `work` under the scope's lock. Only an `erasing` one enters a scope being erased.

    `also_read` runs once the lock is held, and leaves its columns in `opening`.
    """
    database.check_takes_writes()
    terms = writing("read_terms", scopes=[each.key for each in (*scope.ancestors, scope)])

    async def locking(transaction: Transaction) -> T:
        lock = writing("lock_scope", tenant=scope.tenant, path=scope.path, now=clock())
        steps = [lock, terms, also_read] if also_read else [lock, terms]
        rows = await send(transaction, "open_scope", steps, scope.key)
        # If the scope was erased during the wait, Neo4j may drop the lock's writes in silence.
        while rows and rows[0]["arrivals"] is None:
            rows = await send(transaction, "open_scope", steps, scope.key)
        if not rows:
            raise Unauthenticated("This key's tenant was erased")
        row = rows[0]
        if row["erasing"] and not erasing:
            raise Unavailable("This scope is being erased; try again shortly")
        return await work(
            LockedScope(
                transaction,
                scope,
                clock(),
                row["arrivals"],
                row["salt"],
                row["sharedSalt"],
                bool(row["erasing"]),
                row["created"],
                row,
            )
        )

    result = await database.write(locking)
    for notify in database.on_commit:
        notify(scope.tenant)
    return result
