"""One poll of Neo4j for all of a tenant's subscribers in this process, and each one's state."""

import asyncio
from bisect import bisect_right
from collections import deque
from contextlib import suppress
from datetime import datetime, timedelta

from domain.core.clock import Clock
from domain.core.errors import Unauthenticated, Unavailable
from domain.core.keys import Key
from domain.core.scopes import Scope, View
from domain.events.activation import Activation, Delivery
from domain.events.events import Event, EventFilter, EventSettings, LogPosition
from graph.core.database import Database
from graph.events import activation, events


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


class EventReader(Subscriber):
    """Tails the log. It holds only a position, however far it falls behind."""

    def __init__(self, key: Key, clock: Clock) -> None:
        super().__init__(key, clock)
        self._head: LogPosition | None = None

    def allow(self, head: LogPosition) -> None:
        if head != self._head:
            self._head = head
            self._changed.set()

    async def beyond(self, position: LogPosition) -> LogPosition:
        """Waits until it may read past `position`, and says how far."""
        self.check()
        while self._head is None or self._head.number <= position.number:
            await self._change()
        return self._head


class ActivationListener(Subscriber):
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


class TenantPoller:
    def __init__(
        self, database: Database, settings: EventSettings, clock: Clock, replica: str, tenant: str
    ) -> None:
        self._database, self._settings, self._clock = database, settings, clock
        self._replica, self._tenant = replica, tenant
        self.subscribers: set[Subscriber] = set()
        self._nudged = asyncio.Event()
        self._head: LogPosition | None = None
        # Every event of the tenant after the number `_floor`, up to the head.
        self._recent: list[Event] = []
        self._floor = 0
        self._announced: set[Scope] = set()
        self._renew_at = clock()

    @property
    def listeners(self) -> list[ActivationListener]:
        return [each for each in self.subscribers if isinstance(each, ActivationListener)]

    def nudge(self) -> None:
        """Polls now, and doesn't wait for the next poll."""
        self._nudged.set()

    def recent(self, after: LogPosition, head: LogPosition) -> list[Event] | None:
        """The tenant's events between two positions, if they are all still in memory."""
        if after.number < self._floor:
            return None
        start, end = (
            bisect_right(self._recent, each.number, key=lambda event: event.position.number)
            for each in (after, head)
        )
        return self._recent[start:end]

    async def run(self) -> None:
        """Polls until the last subscriber has left."""
        settings = self._settings
        failing_since: datetime | None = None
        while self.subscribers:
            self._nudged.clear()
            try:
                await self._step()
                failing_since = None
            except Unavailable as error:
                failing_since = failing_since or self._clock()
                if (self._clock() - failing_since).total_seconds() >= settings.outage_seconds:
                    self._end_all(error)
            except Exception as error:
                self._end_all(error)
            await asyncio.sleep(settings.gather_seconds)
            with suppress(TimeoutError):
                async with asyncio.timeout(settings.poll_seconds):
                    await self._nudged.wait()
            if not self.subscribers:
                # Neo4j may be closed or away by now, and the records expire by themselves.
                with suppress(Exception):
                    await self._exchange()

    async def _step(self) -> None:
        await self._exchange()
        # Whoever joins, and whatever is heard, while the keys are read waits for the next step.
        subscribers = list(self.subscribers)
        heard = {listener: listener.heard for listener in self.listeners}
        keys = {each.key.id for each in subscribers}
        head, standing = await events.head(self._database, self._tenant, keys)
        await self._follow(head, wanted=len(heard) < len(subscribers))
        for each in subscribers:
            if each.key.id not in standing:
                each.end(Unauthenticated("This key was revoked"))
            elif each.expired:
                each.end(Unauthenticated("This key has expired"))
            elif isinstance(each, EventReader):
                each.allow(head)
            elif isinstance(each, ActivationListener):
                each.allow(heard[each])

    async def _follow(self, head: LogPosition, wanted: bool) -> None:
        fresh = await self._since_last_step(head) if wanted else None
        self._head = head
        if fresh is None:
            self._recent, self._floor = [], head.number
            return
        self._recent += fresh
        if (excess := len(self._recent) - self._settings.shared_events) > 0:
            self._floor = self._recent[excess - 1].position.number
            del self._recent[:excess]

    async def _since_last_step(self, head: LogPosition) -> list[Event] | None:
        """The events since the last poll, or None if there are too many or some are gone."""
        last = self._head
        if last is None or (due := head.number - last.number) > self._settings.shared_events:
            return None
        if due <= 0:
            return []
        everything = View(Scope(self._tenant, ""), subtree=True)
        fresh = await events.between(
            self._database, everything, EventFilter(), last.number, head, due, tailing=True
        )
        return fresh if len(fresh) == due else None

    async def _exchange(self) -> None:
        """Tells other replicas what is listened to here, and takes what they have sent."""
        scopes, now = {listener.scope for listener in self.listeners}, self._clock()
        if not scopes and not self._announced:
            return
        if scopes != self._announced or now >= self._renew_at:
            life = timedelta(seconds=self._settings.relay_seconds)
            await activation.announce(
                self._database, self._replica, self._tenant, scopes, now + life
            )
            self._announced, self._renew_at = scopes, now + life / 3
        for relayed in await activation.take(self._database, self._replica, self._tenant):
            for listener in self.listeners:
                listener.hear(relayed)

    def _end_all(self, error: Exception) -> None:
        for each in self.subscribers:
            each.end(error)
