"""The embedder: a prepared model, served by ONNX Runtime, sentence-transformers or an endpoint."""

import logging
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from domain.core.digests import digest
from domain.core.errors import SetupError
from domain.memories.analysis import EmbedderIdentity, EmbeddingBaseline, Vector
from extraction.models.loading import MANIFEST, TOKENIZER, open_session, read_tokenizer
from extraction.models.remote_embedder import RemoteEncoder
from extraction.models.tokens import TokenCounter
from extraction.settings import EmbedderSettings

Embed = Callable[[Sequence[str]], list[Vector]]

_QUERIES = [
    "Who won the chess final?",
    "printer driver",
    "What did the dentist recommend?",
    "How long should lentils soak?",
    "When does the lease run out?",
    "volcano",
    "Where did they go on holiday?",
    "budget for next year",
    "Why was the meeting cancelled?",
    "Which language does he speak at home?",
    "train timetable",
    "How do I reset the router?",
    "What is her favourite film?",
    "garden tools",
    "How many people came to the wedding?",
    "Did I finish the course?",
    "tax return deadline",
    "What kind of car do we have?",
    "football results",
    "Tell me about the history of glass",
]
_PASSAGES = [
    "The ferry leaves the north pier every forty minutes.",
    "Sam: I finally repainted the hallway, and it looks so much brighter!",
    "Index the orders table on customer and date to speed up the report.",
    "Quarterly revenue rose by three percent.",
    "Priya: Thanks, that really means a lot to me. How was your weekend?",
    "Prune the roses before the first buds open.",
    "The committee postponed its vote on the new bridge.",
    "Owls can turn their heads most of the way round.",
    "She has played the cello since she was nine.",
    "user: Can you help me write a cover letter for a design job?",
    "Keep the wool sweater out of the dryer.",
    "The treaty was signed after two years of talks.",
]

_ENDPOINT_TOKENS = 512

log = logging.getLogger(__name__)


def measure_baseline(embed_queries: Embed, embed_passages: Embed) -> EmbeddingBaseline:
    queries, passages = np.stack(embed_queries(_QUERIES)), np.stack(embed_passages(_PASSAGES))
    typical = queries.mean(axis=0)
    baseline = EmbeddingBaseline(typical, passages.mean(axis=0), spread=1.0)
    centred = np.stack([baseline.centre(query) for query in queries])
    spread = float(np.std(centred @ passages.T, axis=1).mean())
    return replace(baseline, spread=max(spread, 1e-4))


class Manifest(BaseModel):
    """What `extraction.onnx_export.embedder` learned of a model."""

    weights: str
    dimensions: int
    max_tokens: int
    query_prefix: str
    passage_prefix: str
    export_error: str | None = None
    background: tuple[list[float], list[float], float] | None = None
    """An endpoint's, so that a server can start while it is away."""


def describe_endpoint(settings: EmbedderSettings) -> Manifest:
    """An endpoint's manifest. It has no address, so the endpoint can move and keep its vectors."""
    encoder = RemoteEncoder(settings)
    query_prefix, passage_prefix = usual_prefixes(settings.model)

    def embedding(prefix: str) -> Embed:
        return lambda texts: list(encoder.request([prefix + text for text in texts]))

    baseline = measure_baseline(
        embedding(_given_or(settings.query_prefix, query_prefix)),
        embedding(_given_or(settings.passage_prefix, passage_prefix)),
    )
    query, passage = baseline.typical_query, baseline.typical_passage
    return Manifest(
        weights=digest("endpoint", settings.model, len(passage)),
        dimensions=len(passage),
        max_tokens=_ENDPOINT_TOKENS,
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
        background=(query.tolist(), passage.tolist(), baseline.spread),
    )


def usual_prefixes(model: str) -> tuple[str, str]:
    """The prefixes that E5 models are trained with, which their configuration doesn't declare."""
    is_e5 = re.search(r"\be5-(small|base|large)", model) and "instruct" not in model
    return ("query: ", "passage: ") if is_e5 else ("", "")


class OnnxEncoder:
    # Quantisation scales by the whole batch, so a vector would depend on its neighbours.
    # On a CPU, batches are no faster.
    batch_size = 1
    runtime = "onnx"

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        # One core is left to what runs beside it: the parser, or Neo4j.
        self._session = open_session(folder, spare_cores=1)
        self._tokenizer = read_tokenizer(folder / TOKENIZER)
        self._tokenizer.enable_truncation(manifest.max_tokens)

    def encode(self, texts: Sequence[str]) -> Vector:
        return np.stack([self._encode_one(text) for text in texts])

    def _encode_one(self, text: str) -> Vector:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        return np.asarray(self._session.run(None, feed)[0][0], dtype=np.float32)


class TorchEncoder:
    runtime = "torch"

    def __init__(self, name: str, hub_cache: Path) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer(name, cache_folder=str(hub_cache), local_files_only=True)
        self.batch_size = 4 if self._model.device.type == "cpu" else 64

    def encode(self, texts: Sequence[str]) -> Vector:
        vectors = self._model.encode(
            list(texts), prompt="", batch_size=self.batch_size, show_progress_bar=False
        )
        return np.asarray(vectors, dtype=np.float32)


class Embedder:
    def __init__(self, settings: EmbedderSettings, folder: Path, hub_cache: Path) -> None:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        self.encoder = _choose_encoder(settings, manifest, folder, hub_cache)
        self._query_prefix = _given_or(settings.query_prefix, manifest.query_prefix)
        self._passage_prefix = _given_or(settings.passage_prefix, manifest.passage_prefix)
        self._max_tokens = manifest.max_tokens
        self.concurrency = settings.concurrency if settings.url else 1
        self.local = not settings.url
        file = (settings.url and settings.tokenizer) or folder / TOKENIZER
        self._tokenizer = read_tokenizer(file) if file.exists() else None
        # A copy, because the counter changes its settings.
        self.tokens = TokenCounter(settings.model, self._tokenizer and read_tokenizer(file))
        self.identity = EmbedderIdentity(
            settings.model, manifest.dimensions, digest(manifest.weights, self._passage_prefix)
        )
        if manifest.background:
            query, passage = np.array(manifest.background[:2], dtype=np.float32)
            self.baseline = EmbeddingBaseline(query, passage, manifest.background[2])
        else:
            self.baseline = measure_baseline(self.embed_queries, self.embed_passages)

    def fits(self, passage: str) -> bool:
        text = self._passage_prefix + passage
        if len(text.encode()) + 2 <= self._max_tokens or self._tokenizer is None:
            return True
        return len(self._tokenizer.encode(text).ids) <= self._max_tokens

    def embed_queries(self, texts: Sequence[str]) -> list[Vector]:
        return self._embed([self._query_prefix + text for text in texts])

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        return self._embed([self._passage_prefix + text for text in texts])

    def _embed(self, texts: list[str]) -> list[Vector]:
        vectors = self.encoder.encode(texts)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        # Neo4j would accept such a vector and silently leave it out of the index.
        if vectors.shape[1] != self.identity.dimensions or not np.all(lengths > 0):
            raise ValueError("the embedder returned an unusable vector")
        return list(vectors / lengths)


def _given_or(given: str | None, default: str) -> str:
    return default if given is None else given


def _choose_encoder(
    settings: EmbedderSettings, manifest: Manifest, folder: Path, hub_cache: Path
) -> OnnxEncoder | TorchEncoder | RemoteEncoder:
    if settings.url:
        return RemoteEncoder(settings)
    if settings.runtime == "torch" or (settings.runtime == "auto" and _has_gpu()):
        return TorchEncoder(settings.model, hub_cache)
    if manifest.export_error is None:
        return OnnxEncoder(folder, manifest)
    problem = f"{settings.model} could not be exported to ONNX: {manifest.export_error}"
    if settings.runtime == "onnx":
        raise SetupError(f"{problem}. Set embedder.runtime to auto.")
    log.warning("%s. Using sentence-transformers.", problem)
    return TorchEncoder(settings.model, hub_cache)


def _has_gpu() -> bool:
    # Look for a driver first, since asking torch costs seconds.
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return False
    import torch

    return bool(torch.cuda.is_available())
