"""A thread for one model, which keeps inference off the event loop."""

import asyncio
import itertools
import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_STOP, _URGENT, _BULK = range(3)
_QUEUED_PER_CALLER = 4


class Lane:
    """Urgent calls go first. Bulk callers take turns, so a long one delays nobody for long."""

    def __init__(self, name: str, threads: int = 1) -> None:
        self._calls: queue.PriorityQueue[tuple[int, int, Callable[[], Any], Future[Any]]] = (
            queue.PriorityQueue()
        )
        self._order = itertools.count()
        self._threads = [
            threading.Thread(target=self._work, name=name, daemon=True) for _ in range(threads)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def queued(self) -> int:
        return self._calls.qsize()

    async def urgent(self, call: Callable[[], R]) -> R:
        return await self._submit(_URGENT, call)

    async def bulk(
        self, model: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T], batch_size: int
    ) -> list[R | Exception]:
        """One result per item: the model's, or the error that it raised for that item alone."""
        turn = asyncio.Semaphore(_QUEUED_PER_CALLER)

        async def run(batch: Sequence[T]) -> list[R | Exception]:
            try:
                async with turn:
                    return list(await self._submit(_BULK, lambda: model(batch)))
            except Exception as error:
                if len(batch) == 1:
                    return [error]
            return [result for item in batch for result in await run([item])]

        starts = range(0, len(items), batch_size)
        batches = await asyncio.gather(*(run(items[n : n + batch_size]) for n in starts))
        return [result for batch in batches for result in batch]

    def close(self) -> None:
        for _ in self._threads:
            self._calls.put((_STOP, next(self._order), lambda: None, Future()))
        for thread in self._threads:
            thread.join()

    def _submit(self, priority: int, call: Callable[[], R]) -> asyncio.Future[R]:
        future: Future[R] = Future()
        self._calls.put((priority, next(self._order), call, future))
        return asyncio.wrap_future(future)

    def _work(self) -> None:
        while True:
            priority, _, call, future = self._calls.get()
            if priority == _STOP:
                return
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except Exception as error:
                    future.set_exception(error)
