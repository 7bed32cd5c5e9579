"""Reading from any member of a cluster, once it has caught up with a bookmark."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import neo4j

from graph.core.settings import ConnectionSettings


@dataclass
class _Permission:
    bookmarks: neo4j.Bookmarks
    stands: bool = True


_permission: ContextVar[_Permission | None] = ContextVar("permission", default=None)


@contextmanager
def reading_after(bookmarks: Sequence[str]) -> Iterator[None]:
    """Lets the reads within it go to a follower that has these commits."""
    permission = _Permission(neo4j.Bookmarks.from_raw_values(bookmarks))
    token = _permission.set(permission)
    try:
        yield
    finally:
        permission.stands = False  # For tasks that were started within it, and outlive it.
        _permission.reset(token)


async def read(
    driver: neo4j.AsyncDriver,
    settings: ConnectionSettings,
    statement: str,
    parameters: dict[str, object],
) -> list[Mapping[str, Any]] | None:
    """Reads from a follower. None if there is no bookmark, or the follower lags or fails."""
    permission = _permission.get()
    if not (permission and permission.stands):
        return None
    try:
        async with driver.session(
            database=settings.database,
            default_access_mode=neo4j.READ_ACCESS,
            bookmarks=permission.bookmarks,
            fetch_size=-1,
        ) as session:
            async with asyncio.timeout(settings.catch_up_seconds):
                transaction = await session.begin_transaction(timeout=settings.timeout_seconds)
            return [dict(record) async for record in await transaction.run(statement, parameters)]
    except (TimeoutError, neo4j.exceptions.GqlError, OSError):
        permission.stands = False
        return None
