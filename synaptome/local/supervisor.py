"""Runs Neo4j as a child process, and keeps it running."""

import asyncio
import contextlib
import ctypes
import logging
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable
from functools import partial

import psutil

from domain.core.errors import SetupError
from graph.core.failures import Outage
from graph.core.watchdog import Watchdog
from synaptome.local.neo4j_home import Neo4jHome

_BOOT_SECONDS = 600
_STOP_SECONDS = 60
_LONGEST_PAUSE = 30
_FAILING_SECONDS = 1.5
_TICK = 0.25
_PR_SET_PDEATHSIG = 1

log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, home: Neo4jHome) -> None:
        self._home = home
        self._tending: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[tuple[int, int]]:
        """Yields the Bolt and HTTP ports once Neo4j answers."""
        if not self._home.stopped.exists():
            await asyncio.to_thread(self._stop_leftovers)
        self._ports = ports = await asyncio.to_thread(self._home.prepare)
        self._home.stopped.unlink(missing_ok=True)
        self._spawn()
        try:
            await self._await_port(ports[0])
            yield ports
        finally:
            if self._tending:
                self._tending.cancel()
            await asyncio.to_thread(_stop, self._process)
            if not self._process.is_running():
                with contextlib.suppress(OSError):  # The disk may be full.
                    self._home.stopped.touch()

    def tend(self, watchdog: Watchdog, frozen_seconds: float) -> None:
        """Starts restarting a Neo4j that dies, stays frozen, or has given up on its disk."""
        watchdog.is_busy = self._busy_meter()
        self._keep = partial(self._keep_running, watchdog, frozen_seconds)
        self._tending = asyncio.create_task(self._keep())

    async def restart(self, meanwhile: Callable[[], None]) -> None:
        """Calls `meanwhile` while no Neo4j runs, and boots one whatever came of that."""
        assert self._tending
        self._tending.cancel()
        await asyncio.to_thread(_stop, self._process)
        try:
            meanwhile()
        finally:
            self._home.stopped.unlink(missing_ok=True)
            self._spawn()
            self._tending = asyncio.create_task(self._keep())
        await self._await_port(self._ports[0])

    def _spawn(self) -> None:
        # From the main thread: Linux signals the child when the spawning *thread* ends.
        with self._home.console_log.open("wb") as output:
            self._process = psutil.Popen(
                self._home.command,
                cwd=self._home.path,
                env=self._home.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # Ctrl-C reaches only us, and we stop things in order.
                preexec_fn=_dying_with_parent(),
            )

    async def _await_port(self, port: int) -> None:
        deadline = time.monotonic() + _BOOT_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                _, writer = await asyncio.open_connection("127.0.0.1", port)
            except OSError:
                await asyncio.sleep(0.1)
            else:
                writer.close()
                return
        lines = self._home.console_log.read_text(errors="replace").splitlines()
        causes = "\n".join([line[:300] for line in lines if not line.startswith("\t")][-8:])
        raise SetupError(f"Neo4j didn't start. {self._home.console_log} ends:\n{causes}")

    async def _keep_running(self, watchdog: Watchdog, frozen_seconds: float) -> None:
        pause = 0
        while True:
            served = await self._await_end(watchdog, frozen_seconds)
            pause = 0 if served else min(_LONGEST_PAUSE, max(1, 2 * pause))
            log.error("Neo4j ended with status %s; restarting it", self._process.returncode)
            await watchdog.check()
            await asyncio.sleep(pause)
            try:
                self._spawn()
            except OSError as error:
                log.error("Couldn't restart Neo4j: %s", error)

    async def _await_end(self, watchdog: Watchdog, frozen_seconds: float) -> bool:
        """Kills a Neo4j that won't mend by itself. Returns whether it ever served."""
        is_busy, served, failing, frozen = self._busy_meter(), False, 0.0, 0.0
        while self._process.poll() is None:
            outage = watchdog.outage
            served = served or not outage
            failing = failing + _TICK if outage is Outage.FAILING else 0
            # One that is replaying a long log is away too, but at work.
            frozen = frozen + (0 if is_busy() else _TICK) if outage else 0
            if outage and (failing >= _FAILING_SECONDS or frozen >= frozen_seconds):
                log.error("Killing Neo4j, which %s. See %s", outage.value, self._home.path / "logs")
                failing = frozen = 0
                with contextlib.suppress(psutil.NoSuchProcess):
                    self._process.kill()  # It could write no checkpoint, and its log has it all.
            await asyncio.sleep(_TICK)
        return served

    def _busy_meter(self) -> Callable[[], bool]:
        """Makes a function that says whether Neo4j has used the processor since its last call."""
        used = 0.0

        def is_busy() -> bool:
            nonlocal used
            before = used
            with contextlib.suppress(psutil.Error):
                used = sum(self._process.cpu_times()[:2])
            return used != before

        return is_busy

    def _stop_leftovers(self) -> None:
        """Stops any Neo4j that still runs on our data folder, since it has lost its server."""
        for process in psutil.process_iter(["cmdline"]):
            if self._home.marker in (process.info["cmdline"] or ()):
                log.warning("Stopping a Neo4j that was left behind (process %s)", process.pid)
                _stop(process)


def _dying_with_parent() -> Callable[[], object] | None:
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _stop(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        for end in (process.terminate, process.kill):
            end()
            if process.status() == psutil.STATUS_STOPPED:
                process.resume()
            deadline = time.monotonic() + _STOP_SECONDS
            while time.monotonic() < deadline:
                try:
                    process.wait(0.2)
                    return
                except psutil.TimeoutExpired:
                    # Where nothing reaps orphans, a dead one stays listed, with one thread.
                    if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                        return
