"""Builds failed and missing indexes again. They fail for good if Neo4j restarts on a full disk.

Every server keeps watch, under no lease, since taking one needs a constraint.
"""

from datetime import timedelta

from domain.integrity import broken_among, uniqueness_holds
from graph import indexes, migrations, store
from services.resources import Resources

_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=5), timedelta(minutes=5)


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
                await indexes.mend(database, state, due)
            finally:
                self._next_try = clock() + self._pause
                self._pause = min(2 * self._pause, _LONGEST_PAUSE)
