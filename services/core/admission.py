"""Who gets in. Work is refused here or not at all, so a refusal has changed nothing.

An admitted operation has a bounded number of jobs in the models' lanes and the commits' queues,
so the bounds here are theirs too.
"""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager

from domain.core.clock import Clock
from domain.core.errors import Overloaded, Unavailable
from domain.core.keys import Key, Rates
from domain.core.limits import Limits
from domain.core.throttling import ActiveQueries, current_tenant

_LONGEST_RETRY_AFTER = 30
_WEIGHT_OF_A_STAY = 0.1


class ConcurrencyLimit:
    """Places, of which no one owner gets more than a share. Both are names of limits."""

    def __init__(self, what: str, size: str, share: str, limits: Limits, clock: Clock) -> None:
        self._what, self._size, self._share = what, size, share
        self._limits, self._clock = limits, clock
        self.taken = 0
        self.waiting = 0
        """Those who have a place, and wait for their turn."""
        self._by_owner: Counter[str] = Counter()
        self._turns: dict[str, asyncio.Semaphore] = {}
        self._usual_stay = 0.0

    @contextmanager
    def held(self, owner: str, places: int = 1) -> Iterator[None]:
        if self._by_owner[owner] + places > getattr(self._limits, self._share):
            raise self._full(f"This tenant has too many {self._what}", self._share)
        if self.taken + places > getattr(self._limits, self._size):
            raise self._full(f"The server has too many {self._what}", self._size)
        self._by_owner[owner] += places
        self.taken += places
        came = self._clock()
        try:
            yield
        finally:
            stay = min((self._clock() - came).total_seconds(), _LONGEST_RETRY_AFTER)
            self._usual_stay += _WEIGHT_OF_A_STAY * (max(0, stay) - self._usual_stay)
            self.taken -= places
            self._by_owner[owner] -= places
            if not self._by_owner[owner]:
                del self._by_owner[owner]
                self._turns.pop(owner, None)

    @asynccontextmanager
    async def turn(self, owner: str) -> AsyncIterator[None]:
        """A place, and one of the few turns that keep an owner from using every connection."""
        with self.held(owner):
            if owner not in self._turns:
                self._turns[owner] = asyncio.Semaphore(self._limits.tenant_concurrency)
            turns = self._turns[owner]
            self.waiting += 1
            try:
                async with asyncio.timeout(self._limits.queue_seconds):
                    await turns.acquire()
            except TimeoutError:
                raise self._full("This waited too long for its turn", "queue_seconds") from None
            finally:
                self.waiting -= 1
            try:
                yield
            finally:
                turns.release()

    def _full(self, reason: str, limit: str) -> Overloaded:
        return Overloaded(f"{reason} (limits.{limit})", max(1, math.ceil(self._usual_stay)))


class Admission:
    def __init__(self, limits: Limits, clock: Clock) -> None:
        self.limits, self.clock = limits, clock
        sizes = ("operations", "tenant_operations", limits, clock)
        self.key_checks = ConcurrencyLimit("requests arriving", *sizes)
        self.operations = ConcurrencyLimit("operations under way", *sizes)
        self.subscribers = ConcurrencyLimit(
            "subscriptions", "subscriptions", "tenant_subscriptions", limits, clock
        )
        self.rates = Rates()
        self.active_queries = ActiveQueries()
        self.last_write = clock()
        self.before_write: Callable[[], None] | None = None
        """Is told of each write as it begins, and may refuse it."""
        self._writers = 0
        self._no_writers = asyncio.Event()
        self._no_writers.set()

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self.before_write:
            self.before_write()
        self._writers += 1
        self._no_writers.clear()
        try:
            yield
        finally:
            self._writers -= 1
            self.last_write = self.clock()
            if not self._writers:
                self._no_writers.set()

    async def writes_ended(self) -> None:
        await self._no_writers.wait()

    @asynccontextmanager
    async def checking(self, credential: object) -> AsyncIterator[None]:
        """Limits the look-ups of keys.

        The tenant isn't known yet, so each credential has a share.
        """
        self.active_queries.arriving += 1
        try:
            async with self.key_checks.turn(credential if isinstance(credential, str) else ""):
                yield
        finally:
            self.active_queries.arriving -= 1

    @asynccontextmanager
    async def admitted(self, key: Key) -> AsyncIterator["AdmittedRequest"]:
        """Admits one call by this key, and gives a query its deadline."""
        self.rates.spend(key.allowances, 1, self.clock())
        async with self.operations.turn(key.tenant):
            deadline = asyncio.timeout(self.limits.query_seconds)
            with ExitStack() as held:
                held.callback(current_tenant.reset, current_tenant.set(key.tenant))
                admitted = AdmittedRequest(self, key, deadline, held)
                try:
                    async with deadline:
                        yield admitted
                except TimeoutError:
                    if not deadline.expired():
                        raise
                    raise admitted.lateness from None


class AdmittedRequest:
    """An admitted request, which says more of itself once it has been read."""

    def __init__(
        self, admission: Admission, key: Key, deadline: asyncio.Timeout, held: ExitStack
    ) -> None:
        self._admission, self._key, self._deadline, self._held = admission, key, deadline, held
        self._calls = 1
        self._writes = False

    @property
    def lateness(self) -> Unavailable:
        if self._writes:
            return Unavailable(
                "This took longer than limits.write_seconds, and may have been stored"
            )
        return Unavailable("This took longer than limits.query_seconds")

    def count(self, calls: int) -> None:
        """Charges the request for this many calls in all."""
        admission, key = self._admission, self._key
        if calls > self._calls:
            for limit in ("tenant_operations", "operations"):
                admission.limits.check(limit, calls, "The number of top-level fields")
            self._held.enter_context(admission.operations.held(key.tenant, calls - self._calls))
            admission.rates.spend(key.allowances, calls, admission.clock(), refund=self._calls)
            self._calls = calls

    def will_write(self) -> None:
        if not self._writes:
            self._held.enter_context(self._admission.writing())
        self._writes = True
        self.renew()

    def renew(self) -> None:
        """Starts the time to its deadline again."""
        limits = self._admission.limits
        seconds = limits.write_seconds if self._writes else limits.query_seconds
        if not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + seconds)
