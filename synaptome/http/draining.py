"""The HTTP server, which stops without cutting off a request."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from domain.core.errors import Unavailable
from graphql_api.core.errors import refusal

_DRAIN_SECONDS = 30
_CLOSE_SECONDS = 2


class DrainingServer(uvicorn.Server):
    """Once told to exit, it turns new requests away, finishes the rest, and closes its sockets."""

    def __init__(self, app: ASGIApp, message_bytes: int) -> None:
        super().__init__(
            uvicorn.Config(
                self._admit,
                interface="asgi3",
                lifespan="off",
                log_level="warning",
                log_config=None,
                access_log=False,
                server_header=False,
                ws_max_size=message_bytes,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=_CLOSE_SECONDS,
            )
        )
        self._app = app
        self._in_flight = 0
        self._open = asyncio.Event()
        self._open.set()

    @asynccontextmanager
    async def holding_requests(self) -> AsyncIterator[None]:
        """Lets the requests under way finish, and makes new ones wait."""
        self._open.clear()
        try:
            await self._drain()
            yield
        finally:
            self._open.set()

    async def _drain(self) -> None:
        deadline = time.monotonic() + _DRAIN_SECONDS
        while self._in_flight and not self.force_exit and time.monotonic() < deadline:  # noqa: ASYNC110 (uvicorn's flags offer no event)
            await asyncio.sleep(0.05)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Handles signals without raising them again, as uvicorn would before Neo4j stops."""
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._open.set()
        await self._drain()
        # uvicorn would wait for a subscriber that has stopped reading to take what was sent.
        for connection in list(self.server_state.connections):
            is_socket = type(connection) is self.config.ws_protocol_class
            if is_socket and connection.transport.get_write_buffer_size():
                connection.transport.abort()
        await asyncio.sleep(0)
        await super().shutdown(sockets)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == "/healthz":
            return await self._app(scope, receive, send)
        await self._open.wait()
        if self.should_exit:
            return await _turned_away(scope["path"])(scope, receive, send)
        self._in_flight += 1
        try:
            await self._app(scope, receive, send)
        except asyncio.CancelledError:
            # Out of time, and uvicorn would answer 500. It refuses this if a reply has begun.
            cut = Unavailable("The server stopped during this request, which may have taken effect")
            with suppress(RuntimeError):
                await refusal(cut, 503)(scope, receive, send)
        finally:
            self._in_flight -= 1


def _turned_away(path: str) -> Response:
    if path == "/readyz":
        return JSONResponse({"ready": False}, 503)
    return refusal(Unavailable("This server is stopping. Try again shortly"), 503)
