"""One subscription's state. It is handed only what its key was seen to outlast."""

import asyncio
from collections import deque

from domain.activation import Activation, Delivery
from domain.clock import Clock
from domain.errors import Unauthenticated
from domain.events import Position
from domain.keys import Key
from domain.scopes import Scope


class Subscriber:
    def __init__(self, key: Key, clock: Clock) -> None:
        self.key = key
        self._clock = clock
        self._ended: Exception | None = None
        self._changed = asyncio.Event()

    @property
    def expired(self) -> bool:
        expiry = self.key.grant.expires_at
        return expiry is not None and expiry <= self._clock()

    def end(self, error: Exception) -> None:
        self._ended = self._ended or error
        self._changed.set()

    def check(self) -> None:
        """Raises whatever has ended the subscription."""
        if self._ended:
            raise self._ended
        if self.expired:
            raise Unauthenticated("This key has expired")

    async def _change(self) -> None:
        await self._changed.wait()
        self._changed.clear()
        self.check()


class Reader(Subscriber):
    """Tails the log. It holds only a position, however far it falls behind."""

    def __init__(self, key: Key, clock: Clock) -> None:
        super().__init__(key, clock)
        self._head: Position | None = None

    def allow(self, head: Position) -> None:
        if head != self._head:
            self._head = head
            self._changed.set()

    async def beyond(self, position: Position) -> Position:
        """Waits until it may read past `position`, and says how far."""
        self.check()
        while self._head is None or self._head.number <= position.number:
            await self._change()
        return self._head


class Listener(Subscriber):
    """Hears the recalls in a subtree, and loses the oldest when it falls behind."""

    def __init__(self, key: Key, clock: Clock, scope: Scope, backlog: int) -> None:
        super().__init__(key, clock)
        self.scope = scope
        self.heard = 0
        self._waiting: deque[Activation] = deque(maxlen=backlog)
        self._allowed = 0
        self._passed = 0

    def hear(self, activation: Activation) -> None:
        if self.scope.contains(activation.scope):
            self._waiting.append(activation)
            self.heard += 1

    def allow(self, heard: int) -> None:
        if heard > self._allowed:
            self._allowed = heard
            self._changed.set()

    async def next(self) -> Delivery:
        self.check()
        while (oldest := self.heard - len(self._waiting)) >= self._allowed:
            await self._change()
        missed, self._passed = oldest - self._passed, oldest + 1
        return Delivery(self._waiting.popleft().within(self.key.horizon), missed)
