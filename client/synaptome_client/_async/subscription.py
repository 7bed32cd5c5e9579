"""Subscriptions over graphql-transport-ws that outlast their connections."""

import json
import logging
import time
from asyncio import sleep, wait_for
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Any, Generic, Self, TypeVar

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from synaptome_client._async.transport import AsyncTransport
from synaptome_client._requests import Request, as_json
from synaptome_client._retries import as_asked, pause
from synaptome_client.errors import (
    Forbidden,
    SynaptomeError,
    TurnedAway,
    Unauthenticated,
    Unavailable,
    from_graphql,
)

T = TypeVar("T")

_HANDSHAKE_SECONDS = 10
_KEY_REFUSED = 4403
_END_OF_THE_LOG = Request("query", "eventCursor", str, {})

log = logging.getLogger("synaptome_client")


class AsyncSubscription(Generic[T]):
    """It starts when it is entered or first read, and then reconnects for as long as it takes."""

    cursor: str | None
    """For events, the place after the last one read. Pass it as `after` to resume elsewhere."""

    def __init__(self, transport: AsyncTransport, request: Request) -> None:
        self._transport, self._request = transport, request
        self.cursor = request.arguments.get("after")
        self._stack = AsyncExitStack()
        self._socket: ClientConnection | None = None
        self._started = self._entered = self._closed = False
        self._failures = 0

    async def __aenter__(self) -> Self:
        await self._start()
        self._entered = True
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def __aiter__(self) -> AsyncIterator[T]:
        try:
            while (item := await self.receive()) is not None:
                yield item
        finally:
            if not self._entered:
                await self.aclose()

    async def receive(self, seconds: float | None = None) -> T | None:
        """The next item, or None if there is none within `seconds` or the subscription is over."""
        deadline = None if seconds is None else time.monotonic() + seconds
        await self._start()
        while not self._closed:
            try:
                if (item := await self._read(deadline)) is not None:
                    return item
            except TimeoutError:
                break
            except (TurnedAway, Unavailable, ConnectionClosed) as error:
                await self._recover(error, deadline)
                if deadline and time.monotonic() >= deadline:
                    break
            except SynaptomeError:
                await self.aclose()
                raise
        return None

    async def aclose(self) -> None:
        """It also ends a loop that is waiting for an item."""
        self._closed = True
        await self._disconnect()

    async def _start(self) -> None:
        if "after" in self._request.types and self.cursor is None and not self._closed:
            # Without a cursor, a connection lost before the first event would leave a gap.
            self.cursor = await self._transport.run(_END_OF_THE_LOG)
        while not (self._started or self._closed):
            try:
                await self._connect()
                self._started = True
            except Unavailable as error:
                if self._failures >= self._transport.retries:
                    raise
                await self._recover(error, None)

    async def _read(self, deadline: float | None) -> T | None:
        """None after a step that brought no item."""
        if (socket := self._socket) is None:
            await self._connect()
            return None
        match json.loads(await wait_for(socket.recv(), _left(deadline))):
            case {"type": "error", "payload": [error, *_]} | {"payload": {"errors": [error, *_]}}:
                raise from_graphql(error)
            case {"type": "next", "payload": {"data": data}}:
                item: T = self._request.result(data)
                self.cursor, self._failures = getattr(item, "cursor", None), 0
                return item
            case {"type": "ping"}:
                await _send(socket, type="pong")
            case {"type": "complete"}:
                await self.aclose()
        return None

    async def _connect(self) -> None:
        address = self._transport.address
        try:
            self._socket = await self._subscribed()
        except (OSError, WebSocketException) as error:
            await self._disconnect()
            closing = error.rcvd if isinstance(error, ConnectionClosed) else None
            if closing and closing.code == _KEY_REFUSED:
                raise Unauthenticated("The key is unknown, revoked or expired") from None
            if isinstance(error, InvalidStatus) and error.response.status_code == 403:
                raise Forbidden(f"{address.url} refused a WebSocket for this host") from None
            raise Unavailable(f"No WebSocket at {address.endpoint}: {error}") from error
        if self._closed:
            await self._disconnect()

    async def _subscribed(self) -> ClientConnection:
        address = self._transport.address
        request = self._request.given(after=self.cursor) if self.cursor else self._request
        operation = {"query": request.document, "variables": request.arguments}
        connecting = connect(
            address.endpoint.replace("http", "ws", 1),
            subprotocols=[Subprotocol("graphql-transport-ws")],
            proxy=None if address.on_loopback else True,
            open_timeout=_HANDSHAKE_SECONDS,
            close_timeout=1,
            max_size=None,
        )
        socket: ClientConnection = await self._stack.enter_async_context(connecting)
        credentials = {"authorization": address.authorization}
        await _send(socket, type="connection_init", payload=credentials)
        await wait_for(socket.recv(), _HANDSHAKE_SECONDS)
        await _send(socket, type="subscribe", id="1", payload=operation)
        return socket

    async def _recover(self, error: Exception, deadline: float | None) -> None:
        await self._disconnect()
        if not self._closed:
            self._failures += 1
            log.warning("Subscribing to %s again: %s", self._request.field, error)
            asked = as_asked(error.retry_after) if isinstance(error, TurnedAway) else 0
            wait, left = asked or pause(self._failures), _left(deadline)
            await sleep(wait if left is None else min(wait, left))

    async def _disconnect(self) -> None:
        self._socket = None
        await self._stack.aclose()


async def _send(socket: ClientConnection, **message: Any) -> None:
    await socket.send(as_json(message).decode())


def _left(deadline: float | None) -> float | None:
    """Never 0, at which asyncio wouldn't even look for a message that has arrived."""
    return None if deadline is None else max(0.001, deadline - time.monotonic())
