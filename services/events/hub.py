"""Where this process's subscribers meet its writes and recalls."""

import asyncio
import logging
import secrets
from collections import deque
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

from domain.core.clock import Clock
from domain.core.scopes import Scope
from domain.events.activation import Activation
from domain.events.events import EventSettings
from graph.core.database import Database
from graph.events import activation as relays
from services.events.poller import Subscriber, TenantPoller

log = logging.getLogger(__name__)


class SubscriptionHub:
    """It runs no task and no query while nobody subscribes."""

    def __init__(self, database: Database, settings: EventSettings, clock: Clock) -> None:
        self._database, self._settings, self._clock = database, settings, clock
        self.replica = secrets.token_hex(8)
        self.watches: dict[str, TenantPoller] = {}
        self._elsewhere: dict[str, tuple[str, ...]] = {}
        self._outbox: deque[tuple[int, Activation]] = deque(maxlen=settings.activation_backlog)
        self._sequence = count()
        self._relaying = False
        self._tasks: set[asyncio.Task[None]] = set()
        database.on_commit.append(self._committed)

    def listening(self, scope: Scope) -> bool:
        """Whether a recall in `scope` has a listener, on any replica."""
        return self._heard_here(scope) or self._heard_elsewhere(scope)

    def publish(self, activation: Activation) -> None:
        if self._heard_here(activation.scope):
            watch = self.watches[activation.scope.tenant]
            for listener in watch.listeners:
                listener.hear(activation)
            watch.nudge()
        if self._heard_elsewhere(activation.scope):
            self._outbox.append((next(self._sequence), activation))
            if not self._relaying:
                self._relaying = True
                self._start(self._relay())

    def heard_elsewhere(self, tenant: str, scope_keys: Sequence[str]) -> None:
        """Notes what other replicas listen to, as each operation's key check finds it."""
        if scope_keys:
            self._elsewhere[tenant] = tuple(scope_keys)
        else:
            self._elsewhere.pop(tenant, None)

    @contextmanager
    def joined(self, subscriber: Subscriber) -> Iterator[TenantPoller]:
        tenant = subscriber.key.tenant
        if tenant not in self.watches:
            self.watches[tenant] = TenantPoller(
                self._database, self._settings, self._clock, self.replica, tenant
            )
            self._start(self._watch(tenant))
        watch = self.watches[tenant]
        watch.subscribers.add(subscriber)
        watch.nudge()
        try:
            yield watch
        finally:
            watch.subscribers.remove(subscriber)
            watch.nudge()

    def _heard_here(self, scope: Scope) -> bool:
        watch = self.watches.get(scope.tenant)
        return watch is not None and any(each.scope.contains(scope) for each in watch.listeners)

    def _heard_elsewhere(self, scope: Scope) -> bool:
        return scope.key.startswith(self._elsewhere.get(scope.tenant, ()))

    def _committed(self, tenant: str) -> None:
        if watch := self.watches.get(tenant):
            watch.nudge()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _watch(self, tenant: str) -> None:
        try:
            await self.watches[tenant].run()
        finally:
            del self.watches[tenant]

    async def _relay(self) -> None:
        life = timedelta(seconds=self._settings.relay_seconds)
        try:
            while self._outbox:
                batch, now = list(self._outbox), self._clock()
                self._outbox.clear()
                await relays.relay(self._database, self.replica, batch, now, now + life)
        except Exception as error:
            # Only the kind: a message might quote a query.
            log.warning("Activations for other servers were lost: %s", type(error).__name__)
            self._outbox.clear()
        finally:
            self._relaying = False
