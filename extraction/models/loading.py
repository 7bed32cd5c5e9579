"""The files of a prepared model, and loading one when it is first wanted."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Generic, TypeVar

import onnxruntime
from tokenizers import Tokenizer

from domain.core.errors import Unavailable

MANIFEST, ONNX_MODEL, TOKENIZER = "manifest.json", "model.onnx", "tokenizer.json"
_MOST_THREADS = 8

T = TypeVar("T")

log = logging.getLogger(__name__)


def open_session(folder: Path, spare_cores: int = 0) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(_MOST_THREADS, max(1, (os.cpu_count() or 1) - spare_cores))
    # Spinning threads would take the cores from Neo4j.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        folder / ONNX_MODEL, options, providers=["CPUExecutionProvider"]
    )


def read_tokenizer(file: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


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
