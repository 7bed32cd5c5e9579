"""`synaptome serve`: brings everything up, serves until a signal, and takes it down in order."""

import asyncio
import contextlib
import gc
import importlib
import os
import signal
import socket
import sys
from typing import TYPE_CHECKING

import psutil
import uvicorn

from domain.core.clock import system_clock
from domain.core.errors import SetupError
from synaptome.local.assets import prefetch_assets
from synaptome.local.background import in_background
from synaptome.local.detached import note_process
from synaptome.local.folder import DataFolder, RunningServer
from synaptome.logs import set_up_logging
from synaptome.operations.backend import Backend, backend_for
from synaptome.settings import Settings

if TYPE_CHECKING:
    from extraction.analyser import Analyser
    from synaptome.http.draining import DrainingServer

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_GIL_SECONDS = 0.001
_POLL_SECONDS = 0.5


def serve(settings: Settings, demo: bool) -> None:
    set_up_logging(settings)
    # The event loop waits this long for the GIL after each read and write of a socket.
    sys.setswitchinterval(_GIL_SECONDS)
    gc.disable()  # Until the models are loaded, since nearly all that they make stays.
    folder = DataFolder(settings.data)
    with (
        folder.claimed(),
        _bind(settings) as listener,
        contextlib.suppress(asyncio.CancelledError),
        asyncio.Runner(loop_factory=uvicorn.Config(app="").get_loop_factory()) as runner,
    ):
        note_process(folder, os.getpid())
        runner.run(_Lifetime(settings, folder, listener, demo).run())


def _bind(settings: Settings) -> socket.socket:
    """Binds the port before the slow parts of a start, so that a taken port fails at once."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        try:
            # Without reuse if possible, or another starting server could bind the same port.
            listener.bind((settings.host, settings.port))
        except OSError:
            _allow_reuse(listener)
            listener.bind((settings.host, settings.port))
    except OSError as error:
        listener.close()
        raise SetupError(
            f"Can't listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Pass another --port or --host."
        ) from None
    return listener


def _allow_reuse(listener: socket.socket) -> None:
    """Lets a restart take a port whose last connections are still closing."""
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)


class _Lifetime:
    def __init__(
        self, settings: Settings, folder: DataFolder, listener: socket.socket, demo: bool
    ) -> None:
        self._settings, self._folder, self._listener, self._demo = settings, folder, listener, demo
        self._server: DrainingServer | None = None
        self._stopping = False

    async def run(self) -> None:
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            # One that is ignored, as under nohup, stays so.
            if (number := getattr(signal, name, None)) and signal.getsignal(
                number
            ) != signal.SIG_IGN:
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stop, task))
        # The models load while Neo4j boots.
        loading = in_background(self._load_models)
        fetching = in_background(prefetch_assets, self._settings.fetch)
        listening = asyncio.create_task(self._await_stop_file(task))
        try:
            async with backend_for(self._settings, self._folder) as backend:
                with contextlib.closing(await loading) as analyser:
                    await self._serve(backend, analyser)
        finally:
            listening.cancel()
            loading.cancel()
            fetching.cancel()
            for export in psutil.Process().children():
                with contextlib.suppress(psutil.NoSuchProcess):
                    export.terminate()

    async def _await_stop_file(self, task: "asyncio.Task[None] | None") -> None:
        while not self._folder.stop_file.exists():  # noqa: ASYNC110 (another process writes it)
            await asyncio.sleep(_POLL_SECONDS)
        self._stop(task)

    def _stop(self, task: "asyncio.Task[None] | None") -> None:
        if self._server:
            self._server.force_exit = self._stopping
            self._server.should_exit = True
        elif task and not self._stopping:
            task.cancel()
        self._stopping = True

    def _load_models(self) -> "Analyser":
        from synaptome.local.models import load_analyser

        importlib.import_module("synaptome.http.app")  # Slow too, so it shares the wait for Neo4j.
        settings = self._settings
        return load_analyser(settings.embedder, settings.extraction, settings.fetch)

    async def _serve(self, backend: Backend, analyser: "Analyser") -> None:
        from jobs.scheduler import scheduled
        from services.operations.health import plan_queries
        from services.resources import open_resources
        from synaptome.http.app import create_app
        from synaptome.http.draining import DrainingServer
        from synaptome.operations.scrubber import Scrubber
        from synaptome.welcome import welcome

        # The models' objects stay for good, and a recall makes thousands that don't.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        settings = self._settings
        resources = await open_resources(
            backend.database, analyser, settings.limits, settings.tuning, system_clock
        )
        running = self._describe(backend)
        greeting = await welcome(resources, self._folder, running, self._demo)
        server = DrainingServer(create_app(resources, settings), settings.limits.body_bytes)
        async with scheduled(resources, settings.jobs) as pause_jobs:
            _allow_reuse(self._listener)
            self._listener.listen()
            self._folder.announce(running)
            print(greeting, flush=True)
            self._server = server
            if analyser.judge:
                analyser.judge.models.start()
            beside = [asyncio.create_task(plan_queries(resources))]
            if backend.supervisor and settings.erasures.rewrite and settings.jobs.enabled:
                parts = (resources, backend.supervisor, pause_jobs, server.holding_requests)
                beside.append(asyncio.create_task(Scrubber(settings, self._folder, *parts).watch()))
            try:
                await server.serve([self._listener])
            finally:
                for task in beside:
                    task.cancel()
                await asyncio.wait(beside)
                await resources.judging_queue.stop()

    def _describe(self, backend: Backend) -> RunningServer:
        host, port = self._listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        connection = backend.database.settings
        return RunningServer(
            pid=os.getpid(),
            url=f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}",
            neo4j_uri=connection.uri or "",
            neo4j_user=connection.user,
            neo4j_password=connection.password.get_secret_value(),
            neo4j_database=connection.database,
            browser_url=backend.browser_url,
        )
