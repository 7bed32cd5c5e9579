"""MCP over stdio: a light process for each client, in front of a server that they share."""

import asyncio
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mcp import stdio_server

from domain.core.errors import Unavailable
from synaptome.local import detached
from synaptome.local.background import in_background
from synaptome.local.folder import DataFolder, RunningServer
from synaptome.mcp_api.server import create_server
from synaptome.mcp_api.tool import Api
from synaptome.remote import Remote, connect


async def serve(
    data: Path | None,
    config: Path | None,
    wait_seconds: float,
    choose_scope: Callable[[Remote], str],
) -> None:
    """`choose_scope` is called once, at the first tool call that reaches a server."""
    is_named = bool(os.environ.get("SYNAPTOME_URL", "").strip())
    target = connect(data, config) if is_named else _LocalServer(data, config, wait_seconds)
    scope: str | None = None

    async def reach() -> Api:
        nonlocal scope
        remote = target if isinstance(target, Remote) else await target.find()
        if scope is None:
            scope = await in_background(choose_scope, remote)
        return Api(lambda *request: in_background(remote.execute, *request), scope)

    server = create_server(reach)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


class _LocalServer:
    """The data folder's server. It is started at once, and again if a call finds it gone."""

    def __init__(self, data: Path | None, config: Path | None, wait_seconds: float) -> None:
        from synaptome.settings import load_settings

        settings = load_settings(config, data=data)
        self._folder, self._wait_seconds = DataFolder(settings.data), wait_seconds
        self._start = partial(in_background, detached.ensure_server, settings, config)
        self._boot: asyncio.Future[RunningServer] | None = self._start()
        self._remote: Remote | None = None

    async def find(self) -> Remote:
        """Looks every time, since a restart may change the port."""
        if not self._folder.running():
            await self._await_boot()
        self._boot = None
        found = connect(self._folder.path, None)
        # The earlier one has its connections open.
        if not self._remote or (self._remote.url, self._remote.key) != (found.url, found.key):
            self._remote = found
        return self._remote

    async def _await_boot(self) -> None:
        if self._boot is None or (self._boot.done() and not self._boot.exception()):
            self._boot = self._start()
        boot = self._boot
        await asyncio.wait([boot], timeout=self._wait_seconds)
        if not boot.done():
            raise Unavailable(
                "Synaptome is still starting, so this call did nothing. Its first start fetches "
                "Neo4j and the models, which takes a few minutes. Go on with your work, and repeat "
                f"the call later. The user can follow it in {detached.log_file(self._folder)}"
            )
        # A failure is told once, and the next call tries again.
        self._boot = None
        boot.result()
