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

import psutil

from domain.errors import SetupError
from synaptome.local.neo4j_home import Neo4jHome

_BOOT_SECONDS = 600
_STOP_SECONDS = 60
_LONGEST_PAUSE = 30
_PR_SET_PDEATHSIG = 1

log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, home: Neo4jHome) -> None:
        self._home = home

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[tuple[int, int]]:
        """Yields the Bolt and HTTP ports once Neo4j answers."""
        await asyncio.to_thread(self._stop_leftovers)
        ports = await asyncio.to_thread(self._home.prepare)
        self._spawn()
        watcher = None
        try:
            await self._await_port(ports[0])
            watcher = asyncio.create_task(self._restart_when_dead())
            yield ports
        finally:
            if watcher:
                watcher.cancel()
            await asyncio.to_thread(_stop, self._process)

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

    async def _restart_when_dead(self) -> None:
        pause = 0
        while True:
            started = time.monotonic()
            while self._process.poll() is None:  # noqa: ASYNC110 (Popen offers no event)
                await asyncio.sleep(0.25)
            lasted = time.monotonic() - started > 2 * _LONGEST_PAUSE
            pause = 0 if lasted else min(_LONGEST_PAUSE, max(1, 2 * pause))
            log.error("Neo4j ended with status %s; restarting it", self._process.returncode)
            await asyncio.sleep(pause)
            try:
                self._spawn()
            except OSError as error:
                log.error("Couldn't restart Neo4j: %s", error)

    def _stop_leftovers(self) -> None:
        """We hold the data folder, so any Neo4j on it has lost its server."""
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
