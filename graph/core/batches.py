"""Several named queries in one round trip.

A batch is declared in `cypher/core/batches.cypher`. A `BatchQuery` fills in each of its parts.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from graph.core.database import Database, Row, Runner, Transaction
from graph.core.queries import batches

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
R = TypeVar("R")

_BEFORE_THE_LOCK = ("preview_write", "open_scope")
_OF_A_RECALL = ("search_index",)


@dataclass(frozen=True, eq=False)
class BatchQuery(Generic[T_co]):
    """A query that has yet to run. `result` reads its own columns from a batch's one row."""

    name: str | None
    parameters: Mapping[str, object]
    result: Callable[[Row], T_co]

    def then(self, follow: Callable[[T_co], R]) -> "BatchQuery[R]":
        return BatchQuery(self.name, self.parameters, lambda row: follow(self.result(row)))


def writing(name: str, /, **parameters: object) -> BatchQuery[None]:
    return BatchQuery(name, parameters, lambda _: None)


def no_query(value: T) -> BatchQuery[T]:
    """Stands in where there is nothing to ask."""
    return BatchQuery(None, {}, lambda _: value)


@dataclass(frozen=True)
class BatchResults:
    _results: dict[BatchQuery[Any], object] = field(default_factory=dict)

    def __getitem__(self, step: BatchQuery[T]) -> T:
        return cast(T, self._results[step])


async def send(
    runner: Runner, batch: str, steps: Sequence[BatchQuery[Any]], scope: str, slot: int = 0
) -> list[Row]:
    """The parts run in the batch's order. One that no step fills in does nothing."""
    parts: dict[str, Mapping[str, object]] = {name: {} for name in batches()[batch]}
    for step in steps:
        if step.name:
            if parts.get(step.name) != {}:
                raise ValueError(f"{batch} has no room for {step.name}")
            parts[step.name] = {"scope": scope, **step.parameters}
    return await runner.run(batch, slot, **parts)


class _RollBack(Exception):
    pass


async def plan_batches(database: Database, slot: int) -> None:
    """Has Neo4j plan each batch of a write, by running it with no part filled in."""

    async def run_empty(transaction: Transaction) -> None:
        # Neo4j keeps separate plans for a transaction that has changed something, as all
        # have once they hold a lock.
        for batch in _BEFORE_THE_LOCK:
            await send(transaction, batch, [], "", slot)
        await transaction.run("dirty_transaction")
        for batch in batches():
            if batch not in (*_BEFORE_THE_LOCK, *_OF_A_RECALL):
                await send(transaction, batch, [], "", slot)
        raise _RollBack

    with suppress(_RollBack):
        await database.write(run_empty)
