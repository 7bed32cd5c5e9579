"""Embeddings from an OpenAI-compatible endpoint."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

import httpx
import numpy as np
from pydantic import BaseModel, Field

from domain.core.endpoints import BadReply, EndpointAway, EndpointFailed, EndpointRefused
from domain.core.paging import batches
from domain.memories.analysis import Vector
from extraction.models.endpoints import client_options, parsed, post_blocking
from extraction.settings import EmbedderSettings

_MOST_DIMENSIONS = 4_096
"""Of a vector index in Neo4j."""
_BYTES_PER_VECTOR = 64 * _MOST_DIMENSIONS
_PROBE = "Are you there?"
_SHORTEST_SPLIT = 100

log = logging.getLogger(__name__)


class _Embedding(BaseModel):
    index: int | None = None
    embedding: list[float] = Field(min_length=1, max_length=_MOST_DIMENSIONS)


class _Embeddings(BaseModel):
    data: list[_Embedding]


class RemoteEncoder:
    """Once the endpoint is away, callers fail at once, and a thread asks until it is back."""

    runtime = "endpoint"

    def __init__(self, settings: EmbedderSettings) -> None:
        self.batch_size = settings.batch_size
        self._settings = settings
        self._client = httpx.Client(**client_options(settings, settings.timeout_seconds))
        self._away = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Vector:
        if self._away.locked():
            raise EndpointAway("it is away")
        try:
            return self.request(texts)
        except EndpointAway as error:
            if self._away.acquire(blocking=False):
                log.warning("The embedder's endpoint failed: %s", error)
                threading.Thread(target=self._await_return, args=[error], daemon=True).start()
            raise

    def request(self, texts: Sequence[str]) -> Vector:
        rows = [row for some in batches(texts, self.batch_size) for row in self._batch(some)]
        if len(set(map(len, rows))) != 1:
            raise BadReply("its vectors differ in size")
        with np.errstate(over="ignore"):
            vectors = np.array(rows, dtype=np.float32)
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not np.all(np.isfinite(lengths) & (lengths > 0)):
            raise BadReply("a vector is zero or not finite")
        return np.asarray(vectors / lengths, dtype=np.float32)

    def _batch(self, texts: Sequence[str]) -> list[list[float]]:
        try:
            return self._post(texts)
        except (EndpointFailed, EndpointRefused) as error:
            self._post([_PROBE])  # If this fails too, it isn't the texts' fault.
            return self._in_parts(texts, error)

    def _in_parts(self, texts: Sequence[str], refusal: Exception) -> list[list[float]]:
        """Embeds refused texts in parts. One that is refused alone gets the mean of its halves."""
        if len(texts) > 1:
            return self._batch(texts[: len(texts) // 2]) + self._batch(texts[len(texts) // 2 :])
        (text,) = texts
        if len(text) < _SHORTEST_SPLIT:
            raise BadReply(str(refusal))
        middle = len(text) // 2
        cut = max(text.rfind(" ", middle // 2, middle), 0) or middle
        halves = [row for half in (text[:cut], text[cut:]) for row in self._batch([half])]
        if len(halves[0]) != len(halves[1]):
            raise BadReply("its vectors differ in size")
        return [np.mean(halves, axis=0).tolist()]

    def _post(self, texts: Sequence[str]) -> list[list[float]]:
        body = {"model": self._settings.model, "input": list(texts)}
        reply = post_blocking(self._client, "embeddings", body, _BYTES_PER_VECTOR * len(texts))
        data = parsed(_Embeddings, reply).data
        by_index = {n if each.index is None else each.index: each for n, each in enumerate(data)}
        if len(data) != len(texts) or by_index.keys() != set(range(len(texts))):
            raise BadReply("it didn't return one vector for each text")
        return [by_index[n].embedding for n in range(len(texts))]

    def _await_return(self, failure: EndpointAway) -> None:
        while True:
            time.sleep(max(self._settings.retry_seconds, failure.retry_after))
            try:
                with suppress(BadReply):
                    self.request([_PROBE])
                break
            except EndpointAway as error:
                failure = error
        log.warning("The embedder's endpoint is back")
        self._away.release()
