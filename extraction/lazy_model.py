"""A model that is fetched and loaded when it is first wanted."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from domain.errors import Unavailable

T = TypeVar("T")

log = logging.getLogger(__name__)


class LazyModel(Generic[T]):
    """Callers share one attempt, and after a failure and a pause the next starts another."""

    def __init__(
        self, name: str, load: Callable[[], T], advice: str, pause_seconds: float = 0
    ) -> None:
        self._name, self._load, self._advice = name, load, advice
        self._loading: Future[T] | None = None
        self._pause_seconds, self._retry_at = pause_seconds, 0.0
        self.has_failed = False
        """Whether the last attempt to end was a failure."""

    async def get(self) -> T:
        return await asyncio.wrap_future(self.start())

    def start(self) -> Future[T]:
        may_retry = self.has_failed and time.monotonic() >= self._retry_at
        if self._loading is None or (may_retry and self._loading.done()):
            self._loading = Future()
            # Marked as running, so that one caller who gives up can't cancel it for the others.
            self._loading.set_running_or_notify_cancel()
            # Not in a lane, where a download would hold up a shutdown.
            threading.Thread(target=self._attempt, args=[self._loading], daemon=True).start()
        return self._loading

    def _attempt(self, loading: Future[T]) -> None:
        try:
            model = self._load()
        except Exception as error:
            self.has_failed, self._retry_at = True, time.monotonic() + self._pause_seconds
            log.error("%s is unavailable. %s", self._name, error)
            message = f"{self._name} could not be fetched or loaded; the server's log says why. "
            loading.set_exception(Unavailable(message + self._advice))
        else:
            self.has_failed = False
            loading.set_result(model)
