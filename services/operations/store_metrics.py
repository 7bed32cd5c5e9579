"""The state of the whole installation, for its metrics."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from domain.core.errors import SetupError, Unavailable
from domain.operations.jobs import Job
from graph.operations import jobs
from services.operations.jobs import JOBS
from services.resources import Resources

_SHELF_LIFE = timedelta(seconds=10)
_PATIENCE_SECONDS = 2


@dataclass(frozen=True)
class StoreCounts:
    taken_at: datetime
    items: dict[str, int]
    pending: int
    jobs: list[Job]


class StoreCounter:
    """However often it is asked, it seldom asks Neo4j."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._latest: StoreCounts | None = None
        self._taking: asyncio.Task[None] | None = None

    async def recent(self) -> StoreCounts | None:
        """The one before if Neo4j is slow. The new one goes on, for the next who asks."""
        now = self._resources.clock()
        if self._latest is None or abs(now - self._latest.taken_at) >= _SHELF_LIFE:
            if self._taking is None or self._taking.done():
                self._taking = asyncio.create_task(self._take(now))
            await asyncio.wait([self._taking], timeout=_PATIENCE_SECONDS)
        return self._latest

    async def _take(self, now: datetime) -> None:
        database = self._resources.database
        with suppress(Unavailable, SetupError):
            items, pending = await jobs.count_everything(database)
            listed = await jobs.list_jobs(database, list(JOBS), now)
            self._latest = StoreCounts(now, items, pending, listed)
