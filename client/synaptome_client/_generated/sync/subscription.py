# Written by scripts/write_client.py from _async/subscription.py. Don't edit it.
"""Subscriptions over graphql-transport-ws that outlast their connections."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack
from time import sleep
from typing import Any, Generic, Self, TypeVar

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

from synaptome_client._generated.sync.transport import Transport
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


class Subscription(Generic[T]):
    """It starts when it is entered or first read, and then reconnects for as long as it takes."""

    cursor: str | None
    """For events, the place after the last one read. Pass it as `after` to resume elsewhere."""

    def __init__(self, transport: Transport, request: Request) -> None:
        self._transport, self._request = transport, request
        self.cursor = request.arguments.get("after")
        self._stack = ExitStack()
        self._socket: ClientConnection | None = None
        self._started = self._entered = self._closed = False
        self._failures = 0

    def __enter__(self) -> Self:
        self._start()
        self._entered = True
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[T]:
        try:
            while (item := self.receive()) is not None:
                yield item
        finally:
            if not self._entered:
                self.close()

    def receive(self, seconds: float | None = None) -> T | None:
        """The next item, or None if there is none within `seconds` or the subscription is over."""
        deadline = None if seconds is None else time.monotonic() + seconds
        self._start()
        while not self._closed:
            try:
                if (item := self._read(deadline)) is not None:
                    return item
            except TimeoutError:
                break
            except (TurnedAway, Unavailable, ConnectionClosed) as error:
                self._recover(error, deadline)
                if deadline and time.monotonic() >= deadline:
                    break
            except SynaptomeError:
                self.close()
                raise
        return None

    def close(self) -> None:
        """It also ends a loop that is waiting for an item."""
        self._closed = True
        self._disconnect()

    def _start(self) -> None:
        if "after" in self._request.types and self.cursor is None and not self._closed:
            # Without a cursor, a connection lost before the first event would leave a gap.
            self.cursor = self._transport.run(_END_OF_THE_LOG)
        while not (self._started or self._closed):
            try:
                self._connect()
                self._started = True
            except Unavailable as error:
                if self._failures >= self._transport.retries:
                    raise
                self._recover(error, None)

    def _read(self, deadline: float | None) -> T | None:
        """None after a step that brought no item."""
        if (socket := self._socket) is None:
            self._connect()
            return None
        match json.loads(socket.recv(_left(deadline))):
            case {"type": "error", "payload": [error, *_]} | {"payload": {"errors": [error, *_]}}:
                raise from_graphql(error)
            case {"type": "next", "payload": {"data": data}}:
                item: T = self._request.result(data)
                self.cursor, self._failures = getattr(item, "cursor", None), 0
                return item
            case {"type": "ping"}:
                _send(socket, type="pong")
            case {"type": "complete"}:
                self.close()
        return None

    def _connect(self) -> None:
        address = self._transport.address
        try:
            self._socket = self._subscribed()
        except (OSError, WebSocketException) as error:
            self._disconnect()
            closing = error.rcvd if isinstance(error, ConnectionClosed) else None
            if closing and closing.code == _KEY_REFUSED:
                raise Unauthenticated("The key is unknown, revoked or expired") from None
            if isinstance(error, InvalidStatus) and error.response.status_code == 403:
                raise Forbidden(f"{address.url} refused a WebSocket for this host") from None
            raise Unavailable(f"No WebSocket at {address.endpoint}: {error}") from error
        if self._closed:
            self._disconnect()

    def _subscribed(self) -> ClientConnection:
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
        socket: ClientConnection = self._stack.enter_context(connecting)
        credentials = {"authorization": address.authorization}
        _send(socket, type="connection_init", payload=credentials)
        socket.recv(_HANDSHAKE_SECONDS)
        _send(socket, type="subscribe", id="1", payload=operation)
        return socket

    def _recover(self, error: Exception, deadline: float | None) -> None:
        self._disconnect()
        if not self._closed:
            self._failures += 1
            log.warning("Subscribing to %s again: %s", self._request.field, error)
            asked = as_asked(error.retry_after) if isinstance(error, TurnedAway) else 0
            wait, left = asked or pause(self._failures), _left(deadline)
            sleep(wait if left is None else min(wait, left))

    def _disconnect(self) -> None:
        self._socket = None
        self._stack.close()


def _send(socket: ClientConnection, **message: Any) -> None:
    socket.send(as_json(message).decode())


def _left(deadline: float | None) -> float | None:
    """Never 0, at which asyncio wouldn't even look for a message that has arrived."""
    return None if deadline is None else max(0.001, deadline - time.monotonic())
