"""The state of the whole installation, for its metrics."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

from domain.errors import SetupError, Unavailable
from domain.jobs import Job
from graph import census, jobs
from services.jobs import CHORES
from services.resources import Resources

_SHELF_LIFE = timedelta(seconds=10)
_PATIENCE_SECONDS = 2


@dataclass(frozen=True)
class Census:
    taken_at: datetime
    items: dict[str, int]
    pending: int
    jobs: list[Job]


class CensusTaker:
    """However often it is asked, it seldom asks Neo4j."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._latest: Census | None = None
        self._taking = asyncio.Lock()

    async def recent(self) -> Census | None:
        """None if Neo4j doesn't answer in good time."""
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS), self._taking:
                now = self._resources.clock()
                if self._latest is None or abs(now - self._latest.taken_at) >= _SHELF_LIFE:
                    self._latest = await self._take(now)
        except (Unavailable, SetupError, TimeoutError):
            return None
        return self._latest

    async def _take(self, now: datetime) -> Census:
        database = self._resources.database
        items, pending = await census.count(database)
        return Census(now, items, pending, await jobs.list_jobs(database, list(CHORES), now))
