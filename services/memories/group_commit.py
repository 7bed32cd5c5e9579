"""Group commit: what arrives while one transaction is under way shares the next."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, TypeVar

from domain.core.errors import Unavailable

T = TypeVar("T")
R = TypeVar("R")

Commit = Callable[[Sequence[T]], Awaitable[Sequence[R]]]
"""Gives a result for each item, or raises and changes nothing."""

_Waiting = tuple[Any, asyncio.Future[Any]]
_LARGEST = 32


class GroupCommitter:
    """Nobody waits for company: an item that finds its queue idle is committed at once."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, tuple[deque[_Waiting], asyncio.Task[None]]] = {}

    @property
    def queued(self) -> int:
        return sum(len(queue) for queue, _ in self._queues.values())

    async def join(self, key: Hashable, item: T, commit: Commit[T, R]) -> R:
        """Adds an item to the key's next commit. All who use a key must pass the same `commit`."""
        if key not in self._queues:
            # A task of its own, so that a caller who hangs up takes nobody else along.
            self._queues[key] = deque(), asyncio.create_task(self._drain(key, commit))
        future: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._queues[key][0].append((item, future))
        return await future

    async def _drain(self, key: Hashable, commit: Commit[Any, Any]) -> None:
        queue, _ = self._queues[key]
        group: list[_Waiting] = []
        try:
            while queue:
                group = [queue.popleft() for _ in range(min(len(queue), _LARGEST))]
                await _settle(group, commit)
        finally:
            del self._queues[key]
            for _, future in (*group, *queue):
                future.cancel()


async def _settle(group: Sequence[_Waiting], commit: Commit[Any, Any]) -> None:
    if not (group := [(item, future) for item, future in group if not future.done()]):
        return
    try:
        results = await commit([item for item, _ in group])
    except Exception as error:
        # When Neo4j goes away the commit may have landed, and a second try would store it twice.
        if len(group) > 1 and not isinstance(error, Unavailable):
            for each in group:
                await _settle([each], commit)
        for _, future in group:
            if not future.done():
                future.set_exception(error)
    else:
        for (_, future), result in zip(group, results, strict=True):
            if not future.done():
                future.set_result(result)
