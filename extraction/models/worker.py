"""A thread for one model, which keeps inference off the event loop."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

from domain.core.throttling import (
    GLANCE_SECONDS,
    REST_PER_WORK,
    BulkThrottle,
    current_tenant,
    current_throttle,
)

T = TypeVar("T")
R = TypeVar("R")

_SMALL_PIECES_PER_BATCH = 8


class _Job:
    """One caller's items, which a lane takes a piece at a time, by their indexes."""

    def __init__(
        self,
        model: Callable[[Sequence[Any]], Sequence[Any]],
        items: Sequence[Any],
        batch_size: int,
        throttle: BulkThrottle | None,
    ) -> None:
        self._model, self._items, self._batch_size = model, items, batch_size
        self.throttle, self.tenant = throttle, current_tenant.get()
        self.future: Future[list[Any]] = Future()
        self._untried = range(len(items))
        self._suspects: deque[int] = deque()
        self._results: dict[int, Any] = {}

    @property
    def waiting(self) -> int:
        return 0 if self.future.done() else len(self._untried) + len(self._suspects)

    def take(self) -> Sequence[int]:
        if self._suspects:
            return [self._suspects.popleft()]
        size = self._batch_size
        if self.throttle and self.throttle.watchful:
            size = max(1, size // _SMALL_PIECES_PER_BATCH)
        piece, self._untried = self._untried[:size], self._untried[size:]
        return piece

    def run(self, piece: Sequence[int]) -> dict[int, Any] | Exception:
        try:
            return dict(zip(piece, self._model([self._items[n] for n in piece]), strict=True))
        except Exception as error:
            return error

    def record(self, piece: Sequence[int], outcome: dict[int, Any] | Exception) -> None:
        """The items of a piece that failed are tried again, each alone."""
        if not isinstance(outcome, Exception):
            self._results |= outcome
        elif len(piece) == 1:
            self._results[piece[0]] = outcome
        else:
            self._suspects += piece
        if len(self._results) == len(self._items):
            with suppress(InvalidStateError):  # Its caller gave up.
                self.future.set_result([self._results[n] for n in range(len(self._items))])


class _Turns:
    """Tenants take turns, and so do each one's jobs. A dictionary keeps their order."""

    def __init__(self) -> None:
        self.jobs: dict[str | None, dict[_Job, None]] = {}

    def add(self, job: _Job) -> None:
        self.jobs.setdefault(job.tenant, {})[job] = None

    def pop(self, resting: bool) -> _Job | None:
        """Takes the next job.

        While `resting`, bulk work that is in a query's way is passed over.
        """
        queued = (job for jobs in self.jobs.values() for job in jobs)
        job = next(
            (j for j in queued if not (resting and j.throttle and j.throttle.in_the_way)), None
        )
        if job:
            rest = self.jobs.pop(job.tenant)
            del rest[job]
            if rest:
                self.jobs[job.tenant] = rest
        return job


class ModelWorker:
    """Urgent calls go first. A lane that isn't `local` uses no core, so it never gives way."""

    def __init__(self, name: str, threads: int = 1, local: bool = True) -> None:
        self._local = local
        self._urgent, self._bulk = _Turns(), _Turns()
        self._changed = threading.Condition()
        self._rest_until = 0.0
        self._closed = False
        self._threads = [
            threading.Thread(target=self._work, name=name, daemon=True) for _ in range(threads)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def depth(self) -> int:
        """The items that wait."""
        with self._changed:
            queues = [*self._urgent.jobs.values(), *self._bulk.jobs.values()]
            return sum(job.waiting for jobs in queues for job in jobs)

    async def urgent(self, call: Callable[[], R]) -> R:
        job = _Job(lambda _: [call()], [None], 1, None)
        result: R | Exception = (await self._submit(self._urgent, job))[0]
        if isinstance(result, Exception):
            raise result
        return result

    async def bulk(
        self, model: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T], batch_size: int
    ) -> list[R | Exception]:
        """Runs a model on items in batches.

        Each gets a result, or the error that it alone raised.
        """
        job = _Job(model, items, batch_size, current_throttle.get() if self._local else None)
        return await self._submit(self._bulk, job) if items else []

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _submit(self, turns: _Turns, job: _Job) -> asyncio.Future[list[Any]]:
        with self._changed:
            turns.add(job)
            self._changed.notify_all()
        return asyncio.wrap_future(job.future)

    def _work(self) -> None:
        while self._run_a_piece():
            pass

    def _run_a_piece(self) -> bool:
        if not (taken := self._take()):
            return False
        job, piece = taken
        started = time.monotonic()
        outcome = job.run(piece)
        ended = time.monotonic()
        with self._changed:
            job.record(piece, outcome)
            if job.throttle:
                self._rest_until = ended + REST_PER_WORK * (ended - started)
            if job.waiting:
                self._bulk.add(job)
                self._changed.notify_all()
        return True

    def _take(self) -> tuple[_Job, Sequence[int]] | None:
        """Waits for the next piece. None once the lane is closed."""
        with self._changed:
            while not self._closed:
                resting = time.monotonic() < self._rest_until
                if not (job := self._urgent.pop(resting) or self._bulk.pop(resting)):
                    self._changed.wait(GLANCE_SECONDS if self._bulk.jobs else None)
                elif job.waiting:
                    piece = job.take()
                    if job.waiting:
                        self._bulk.add(job)
                    return job, piece
        return None
