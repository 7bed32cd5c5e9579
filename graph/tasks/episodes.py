"""Reading in bulk what episodes keep for statistics and learning."""

import asyncio
from datetime import datetime

from domain.core.scopes import View
from domain.memories.filters import MemoryFilter
from domain.tasks.attempts import Attempt
from graph.core.database import Database
from graph.memories.records import ATTEMPT, matching

_PER_QUERY = 2_500


async def newest_attempts(
    database: Database, view: View, filter: MemoryFilter, limit: int, now: datetime
) -> list[Attempt]:
    """Reads the newest episodes in pieces, none of which holds up the event loop for long."""
    parameters, stored = matching(view, filter, now), list[str]()
    while len(stored) < limit:
        size = min(_PER_QUERY, limit - len(stored))
        (row,) = await database.run("newest_attempts", **parameters, limit=size)
        stored += row["attempts"]
        if len(row["attempts"]) < size:
            break
        parameters["high"] = row["last"]
    return await asyncio.to_thread(lambda: list(map(ATTEMPT.validate_json, stored)))
