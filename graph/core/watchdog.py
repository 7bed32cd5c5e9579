"""Notices that Neo4j is away, fails calls at once while it is, and notices its return."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager

from graph.core.failures import Outage, suggested_outage, translated
from graph.core.settings import ConnectionSettings

# Time is counted in ticks, so that a stall of this process isn't held against Neo4j.
_TICK = 0.25
_OVERDUE_SECONDS = 0.5
# A Neo4j that has just started logs in slowly, and would never finish a probe that is cut short.
_PATIENCE_WHILE_AWAY = 4

log = logging.getLogger(__name__)

Probe = Callable[[bool], Coroutine[None, None, None]]
"""Reads, or if told to commits a write, on a connection of its own."""


class Watchdog:
    """It asks Neo4j nothing while calls are being answered."""

    def __init__(self, settings: ConnectionSettings, probe: Probe) -> None:
        self._settings, self._probe = settings, probe
        self.outage: Outage | None = None
        self.is_busy: Callable[[], bool] = lambda: False
        """Whether Neo4j has worked since this was last asked, if its process can be seen."""
        self._calls: set[asyncio.Timeout] = set()
        self._answers = 0
        self._probing = asyncio.Lock()
        self._watching: asyncio.Task[None] | None = None

    async def aclose(self) -> None:
        if self._watching:
            self._watching.cancel()
            await asyncio.wait([self._watching])

    @asynccontextmanager
    async def guarding(self) -> AsyncIterator[None]:
        """Guards a call: ends it if Neo4j goes away, and translates its errors."""
        if self.outage:
            raise self.outage.refusal()
        self._keep_watch()
        try:
            async with asyncio.timeout(self._settings.longest_call) as call:
                self._calls.add(call)
                try:
                    yield
                finally:
                    self._calls.remove(call)
        except Exception as error:
            if not call.expired() and (suggested := suggested_outage(error)):
                await self.check(writing=suggested is Outage.FAILING)
            if translation := translated(error, self.outage):
                raise translation from error
            raise
        self._answers += 1

    async def check(self, *, writing: bool = False) -> None:
        """Finds out now whether Neo4j is away."""
        async with self._probing:
            if not self.outage:
                self._declare(await self._diagnose(writing))

    def _keep_watch(self) -> None:
        if self._watching is None or self._watching.done():
            self._watching = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        # Calls that are waiting out a cluster's election aren't overdue.
        overdue, quiet = max(_OVERDUE_SECONDS, self._settings.retry_seconds), 0.0
        while self._calls or self.outage:
            answers = self._answers
            await asyncio.sleep(_TICK)
            quiet = quiet + _TICK if answers == self._answers else 0
            if self.outage:
                # Only a commit shows that the disk works. A stranger's database is left untouched.
                self._declare(await self._diagnose(writing=self._answers > 0))
            elif self._calls and quiet >= overdue:
                await self.check()
                quiet = 0

    async def _diagnose(self, writing: bool) -> Outage | None:
        answers, silent = self._answers, 0.0
        patience = self._settings.silence_seconds * (_PATIENCE_WHILE_AWAY if self.outage else 1)
        probe = asyncio.create_task(self._probe(writing))
        try:
            while silent < patience:
                if (await asyncio.wait([probe], timeout=_TICK))[0]:
                    error = probe.exception()
                    return suggested_outage(error) if error else None
                silent += 0 if self.is_busy() else _TICK
        finally:
            probe.cancel()
        return Outage.SILENT if answers == self._answers else None

    def _declare(self, outage: Outage | None) -> None:
        if self._answers and outage is not self.outage:
            log.warning("Neo4j %s", outage.value if outage else "is back")
        self.outage = outage
        if outage:
            self._keep_watch()
            for call in self._calls:
                if not call.expired():
                    call.reschedule(0)
