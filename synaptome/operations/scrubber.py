"""Has a running server rewrite its local Neo4j, so that erased text leaves the files.

The copy is built beside the store, which goes on serving. A write gives the attempt up, until the
erasure is so old that writes must wait instead.
"""

import asyncio
import logging
import shutil
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from domain.core.errors import Overloaded, SetupError, SynaptomeError, Unavailable
from graph.core.database import Database
from graph.erasure import erasure_list
from graph.operations.migrations import await_server
from services.operations.installation import Installation
from services.resources import Resources
from services.transfer.backup import fingerprint
from synaptome.local import rewriting
from synaptome.local.folder import DataFolder
from synaptome.local.supervisor import Supervisor
from synaptome.settings import Settings

QUIET = timedelta(minutes=10)
BETWEEN_REWRITES = timedelta(days=1)
OVERDUE = timedelta(days=6)
_AFTER_A_FAILURE = timedelta(hours=1)
_LOOK_SECONDS = 30
_BOOT_SECONDS = 300
_ROOM_FOR_COPIES = 2
"""Times the store's size: the copy's file, and the new store."""
_SPARE_BYTES = 2**28
_RETRY_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass
class Scrubber:
    settings: Settings
    folder: DataFolder
    resources: Resources
    supervisor: Supervisor
    without_jobs: Callable[[], AbstractAsyncContextManager[object]]
    holding_requests: Callable[[], AbstractAsyncContextManager[object]]
    _not_before: datetime | None = field(default=None, init=False)

    async def watch(self) -> None:
        starting = True
        while True:
            with suppress(Unavailable):
                await self.look(starting)
            starting = False
            await asyncio.sleep(_LOOK_SECONDS)

    async def look(self, starting: bool = False) -> bool:
        """Rewrites the store if it is time. Returns whether it did."""
        now, last = self.resources.clock(), rewriting.last_rewritten(self.folder)
        if self._not_before and now < self._not_before:
            return False
        if not (erased_at := await erasure_list.first_since(self.resources.database, last)):
            return False
        overdue = now - erased_at >= OVERDUE
        rested = last is None or now - last >= BETWEEN_REWRITES
        quiet = now - self.resources.admission.last_write >= QUIET
        if not (overdue or starting or (rested and quiet)):
            return False
        try:
            return await self._attempt(overdue)
        except Exception as error:
            self._not_before = self.resources.clock() + _AFTER_A_FAILURE
            ours = isinstance(error, SetupError | SynaptomeError | OSError)
            cause = error if ours else type(error).__name__
            log.error("Erased text is still in Neo4j's files, as rewriting them failed: %s", cause)
            return False

    async def _attempt(self, overdue: bool) -> bool:
        rewriting.check_replaceable(self.folder)
        needed = _ROOM_FOR_COPIES * rewriting.size_of(self.folder) + _SPARE_BYTES
        if shutil.disk_usage(self.folder.path).free < needed:
            raise SetupError(f"it needs {needed // 2**20:,} MB of free disk")
        admission = self.resources.admission
        async with self.without_jobs():
            building = asyncio.create_task(self._build())

            def before_write() -> None:
                if overdue or building.done():
                    raise Overloaded("Erased text is being cleared from the files", _RETRY_SECONDS)
                building.cancel()

            admission.before_write = before_write
            try:
                with self.folder.rewriting():
                    await asyncio.wait([building])
                    if building.cancelled():
                        admission.before_write = None
                        return False
                    building.result()
                    await self._swap()
                    return True
            finally:
                building.cancel()
                await asyncio.wait([building])
                admission.before_write = None
                await asyncio.to_thread(self.folder.settle_rewrite)

    async def _build(self) -> None:
        resources = self.resources
        await resources.admission.writes_ended()
        await resources.judging_queue.stop()
        patience = {"timeout_seconds": rewriting.patient(self.settings).neo4j.timeout_seconds}
        async with aclosing(
            Database(resources.database.settings.model_copy(update=patience))
        ) as old:
            now = resources.clock()
            expected = await rewriting.copy_out(old, self.folder, now)
            await rewriting.build(self.settings, self.folder, expected, now, self._installation)
            if await fingerprint(old) != expected:
                raise SetupError("something else wrote to the database meanwhile")

    async def _swap(self) -> None:
        async with self.holding_requests():
            await self.supervisor.restart(self.folder.adopt_rewrite)
            await await_server(self.resources.database, _BOOT_SECONDS)

    def _installation(self, database: Database) -> Installation:
        own = self.resources
        return Installation(database, own.limits, own.tuning, own.clock, lambda: own.analyser)
