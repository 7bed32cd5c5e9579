"""The connection to Neo4j, and its transactions."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import neo4j

from domain.core.errors import SetupError
from graph.core import followers
from graph.core.failures import CommitInDoubt, index_not_ready, lost_a_race, may_pass, was_refused
from graph.core.queries import only_reads, query_text
from graph.core.settings import ConnectionSettings
from graph.core.watchdog import Watchdog

T = TypeVar("T")
Row = Mapping[str, Any]

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0


class Transaction:
    def __init__(self, transaction: neo4j.AsyncTransaction) -> None:
        self._transaction = transaction

    async def run(self, name: str, /, slot: int = 0, **parameters: object) -> list[Row]:
        return await _rows(await self._transaction.run(query_text(name, slot), parameters))

    async def stream(self, name: str, /, **parameters: object) -> AsyncIterator[Row]:
        """Yields a result row by row, since it may not fit in memory."""
        async for record in await self._transaction.run(query_text(name), parameters):
            yield dict(record)


class Database:
    """A write that may have landed is never sent again."""

    def __init__(self, settings: ConnectionSettings) -> None:
        self.settings = settings
        self.on_commit: list[Callable[[str], None]] = []
        """Each is called with the tenant after this process has written to one of its scopes."""
        self.takes_writes = True
        """False while a constraint is known not to hold."""
        self.watchdog = Watchdog(settings, self._probe)
        self._driver = _driver(settings, connection_acquisition_timeout=15)
        # Its own, so that a probe waits behind no call, and inherits no broken connection.
        self._prober = _driver(
            settings, connection_acquisition_timeout=settings.longest_call, liveness_check_timeout=0
        )

    async def aclose(self) -> None:
        await self.watchdog.aclose()
        await self._prober.close()
        await self._driver.close()

    def check_takes_writes(self) -> None:
        if not self.takes_writes:
            raise index_not_ready()

    async def run(self, name: str, /, slot: int = 0, **parameters: object) -> list[Row]:
        """Runs one named query in a transaction of its own."""
        send = self._read if only_reads(name) else self._auto_commit_write
        return await self._retried(partial(send, query_text(name, slot), parameters))

    async def run_once(self, name: str, /, **parameters: object) -> list[Row]:
        """Runs a write that is never repeated.

        It gives no rows if it lost a race and rolled back.
        """
        async with self.watchdog.guarding():
            try:
                return await self._auto_commit_write(query_text(name), parameters)
            except neo4j.exceptions.Neo4jError as error:
                if not lost_a_race(error):
                    raise
                return []

    async def run_text(self, statement: str, /, **parameters: object) -> list[Row]:
        return await self._retried(partial(self._auto_commit_write, statement, parameters))

    async def bookmarks(self) -> list[str]:
        """The bookmarks of all that the leader has committed."""
        async with self.watchdog.guarding(), self._session(self._driver) as session:
            await (await session.run(query_text("read_store"))).consume()
            return sorted((await session.last_bookmarks()).raw_values)

    async def plan(self, name: str) -> Row:
        explained = query_text(name).replace("CYPHER 25", "CYPHER 25 EXPLAIN", 1)
        async with self.watchdog.guarding(), self._session(self._driver) as session:
            return (await (await session.run(explained)).consume()).plan or {}

    async def write(self, work: Callable[[Transaction], Awaitable[T]]) -> T:
        """Runs `work` in a transaction, perhaps more than once, so it must have no other effect."""

        async def attempt() -> T:
            async with self._session(self._driver) as session:
                transaction = await session.begin_transaction(timeout=self.settings.timeout_seconds)
                result = await work(Transaction(transaction))
                with _committing():
                    await transaction.commit()
                return result

        return await self._retried(attempt)

    async def _retried(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """The driver's own retries would also repeat a commit that failed in an unknown way."""
        deadline, pause = None, _FIRST_PAUSE
        async with self.watchdog.guarding():
            while True:
                try:
                    return await attempt()
                except Exception as error:
                    if not may_pass(error) or (deadline and time.monotonic() > deadline):
                        raise
                deadline = deadline or time.monotonic() + self.settings.retry_seconds
                await asyncio.sleep(pause * random.uniform(0.5, 1))
                pause = min(2 * pause, _LONGEST_PAUSE)

    async def _read(self, statement: str, parameters: dict[str, object]) -> list[Row]:
        rows = await followers.read(self._driver, self.settings, statement, parameters)
        return await self._auto_commit(statement, parameters) if rows is None else rows

    async def _auto_commit(self, statement: str, parameters: dict[str, object]) -> list[Row]:
        async with self._session(self._driver) as session:
            query = neo4j.Query(statement, timeout=self.settings.timeout_seconds)
            return await _rows(await session.run(query, parameters))

    async def _auto_commit_write(self, statement: str, parameters: dict[str, object]) -> list[Row]:
        with _committing():
            return await self._auto_commit(statement, parameters)

    async def _probe(self, writing: bool) -> None:
        async with asyncio.timeout(self.settings.longest_call), self._session(self._prober) as own:
            await _rows(await own.run(query_text("probe_disk" if writing else "ping")))

    def _session(self, driver: neo4j.AsyncDriver) -> neo4j.AsyncSession:
        return driver.session(database=self.settings.database, fetch_size=-1)


Runner = Database | Transaction


def _driver(settings: ConnectionSettings, **options: Any) -> neo4j.AsyncDriver:
    try:
        return neo4j.AsyncGraphDatabase.driver(
            settings.uri or "",
            auth=(settings.user, settings.password.get_secret_value()),
            connection_timeout=5,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
            **options,
        )
    except (neo4j.exceptions.ConfigurationError, ValueError) as error:
        raise SetupError(
            f"{settings.uri!r} is no Neo4j address; write it like neo4j://host:7687."
        ) from error


async def _rows(result: neo4j.AsyncResult) -> list[Row]:
    return [dict(record) async for record in result]


@contextmanager
def _committing() -> Iterator[None]:
    try:
        yield
    except (neo4j.exceptions.GqlError, OSError) as error:
        if was_refused(error):
            raise
        raise CommitInDoubt from error
