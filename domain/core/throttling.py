"""Bulk work gives way to other tenants' queries, with which it shares the cores and the GIL."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

REST_PER_WORK = 4
"""However many queries come, bulk work rests at most this long for each second that it worked."""
GLANCE_SECONDS = 0.004
"""How often resting work looks whether the way is clear."""

_PIECE_SECONDS = 0.008
_POLL_SECONDS = 0.001
_WATCHFUL_SECONDS = 60
_LINGER_SECONDS = 0.01
"""A query's reply has yet to be sent when it ends."""
_LONGEST_REST = 1
_MOST_REST = 20
"""In all, for one write, whose transaction must end within its timeout."""

current_tenant: ContextVar[str | None] = ContextVar("current_tenant", default=None)
current_throttle: ContextVar["BulkThrottle | None"] = ContextVar("current_pace", default=None)


class ActiveQueries:
    """The queries under way in this process. The event loop writes it, and any thread reads."""

    def __init__(self, timer: Callable[[], float] = time.monotonic) -> None:
        self.timer = timer
        self.arriving = 0
        """Requests whose tenant isn't known yet."""
        self._queries = 0
        self._by_tenant: Counter[str] = Counter()
        # Of two tenants, so that one of them is always another.
        self._last_ends: tuple[tuple[str, float], ...] = ()

    @contextmanager
    def query(self, tenant: str) -> Iterator[None]:
        self._by_tenant[tenant] += 1
        self._queries += 1
        try:
            yield
        finally:
            others = [each for each in self._last_ends if each[0] != tenant]
            self._last_ends = ((tenant, self.timer()), *others[:1])
            self._queries -= 1
            self._by_tenant[tenant] -= 1
            if not self._by_tenant[tenant]:
                del self._by_tenant[tenant]

    @contextmanager
    def bulk(self, tenant: str, most_rest: float = _MOST_REST) -> Iterator[None]:
        """Marks what runs inside, with the tasks and threads that it starts, as bulk work."""
        named, paced = (
            current_tenant.set(tenant),
            current_throttle.set(BulkThrottle(self, tenant, most_rest)),
        )
        try:
            yield
        finally:
            current_throttle.reset(paced)
            current_tenant.reset(named)

    def quiet_seconds(self, tenant: str) -> float:
        """The seconds since any other tenant had a query under way."""
        if self._queries > self._by_tenant[tenant]:
            return 0
        ends = (end for other, end in self._last_ends if other != tenant)
        return self.timer() - next(ends, -math.inf)


class BulkThrottle:
    """One tenant's bulk work, as it looks out for the others."""

    def __init__(
        self, active_queries: ActiveQueries, tenant: str, most_rest: float = _MOST_REST
    ) -> None:
        self._traffic, self._tenant = active_queries, tenant
        self._resumed = active_queries.timer()
        self._rest_left = most_rest

    @property
    def watchful(self) -> bool:
        """Whether to work in small pieces, since a query may come at any moment."""
        return self._traffic.quiet_seconds(self._tenant) < _WATCHFUL_SECONDS

    @property
    def in_the_way(self) -> bool:
        quiet = self._traffic.quiet_seconds(self._tenant)
        return quiet < (_WATCHFUL_SECONDS if self._traffic.arriving else _LINGER_SECONDS)

    def pauses(self) -> Iterator[float]:
        """The sleeps that are due between two pieces. The first lets a waiting request in."""
        timer = self._traffic.timer
        began = timer()
        if (worked := began - self._resumed) < _PIECE_SECONDS:
            return
        if self.watchful:
            yield _POLL_SECONDS
            rest = min(REST_PER_WORK * worked, _LONGEST_REST, self._rest_left)
            while self.in_the_way and timer() < began + rest:
                yield GLANCE_SECONDS
        self._resumed = timer()
        self._rest_left -= self._resumed - began


async def yield_to_queries() -> None:
    """Pauses bulk work for other tenants' queries. Outside bulk work it does nothing."""
    if throttle := current_throttle.get():
        for seconds in throttle.pauses():
            await asyncio.sleep(seconds)


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """Yields items, and lets other work onto the event loop during a long loop."""
    for item in items:
        await yield_to_queries()
        yield item


def paced_in_thread(items: Iterable[T]) -> Iterator[T]:
    throttle = current_throttle.get()
    for item in items:
        for seconds in throttle.pauses() if throttle else ():
            time.sleep(seconds)
        yield item
