"""Keeps a server ready: its indexes whole, and its queries planned.

Every server keeps watch, under no lease, since taking one needs a constraint.
"""

from contextlib import suppress
from datetime import timedelta

from domain.core.errors import SetupError, Unavailable
from domain.core.scopes import Scope, View
from domain.memories.filters import MemoryFilter
from domain.operations.integrity import broken_among, uniqueness_holds
from domain.recall.pool import Candidates, Match
from graph.core.batches import plan_batches
from graph.memories import store
from graph.operations import indexes, migrations
from graph.recall.recall import Lookup, SearchIndexes
from services.operations.integrity import index_health
from services.resources import Resources

_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=5), timedelta(minutes=5)


async def is_ready(resources: Resources) -> bool:
    """Whether Neo4j answers and takes writes. It waits for a busy one."""
    try:
        health = await index_health(resources.database)
    except (Unavailable, SetupError):
        return False
    return uniqueness_holds(health) and resources.database.takes_writes


class IndexKeeper:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._broken: set[str] = set()
        self._pause, self._next_try = _FIRST_PAUSE, resources.clock()

    async def look(self) -> None:
        """Mends what two looks in a row found broken.

        By then the other servers refuse writes too, and `reindex` has replaced what it dropped.
        """
        database, clock = self._resources.database, self._resources.clock
        state = await store.read_state(database)
        if state.format != migrations.FORMAT:
            return
        health = await indexes.health(database, state)
        database.takes_writes = uniqueness_holds(health)
        before, self._broken = self._broken, broken_among(health)
        if not self._broken:
            self._pause, self._next_try = _FIRST_PAUSE, clock()
        elif (due := before & self._broken) and clock() >= self._next_try:
            try:
                await indexes.repair(database, state, due)
            finally:
                self._next_try = clock() + self._pause
                self._pause = min(2 * self._pause, _LONGEST_PAUSE)


async def plan_queries(resources: Resources) -> None:
    """Has Neo4j plan the common queries. If it is away, the first callers wait instead."""
    now, nowhere = resources.clock(), View(Scope("", ""))
    search = SearchIndexes(
        resources.database, resources.slot, nowhere, MemoryFilter(archived=False), now, now
    )
    with suppress(Unavailable):
        await search.look_up(Lookup(), Candidates())
        await search.read([Match("", 0)])
        await plan_batches(resources.database, resources.slot.number)
