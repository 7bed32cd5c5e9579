"""The reranker: a cross-encoder that reads a query and a passage together."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from domain.core.errors import Unavailable
from extraction.models.loading import MANIFEST, TOKENIZER, LazyModel, open_session, read_tokenizer
from extraction.models.worker import ModelWorker

_QUERY_CHARACTERS = 1_000
_PASSAGE_CHARACTERS = 4_000
"""More than the model reads. Tokenising all of a huge text only to drop it takes seconds."""

log = logging.getLogger(__name__)


class RerankerManifest(BaseModel):
    """What `extraction.onnx_export.reranker` learned of a model."""

    max_tokens: int
    export_error: str | None = None


class OnnxScorer:
    def __init__(self, folder: Path, manifest: RerankerManifest) -> None:
        self._session = open_session(folder)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = read_tokenizer(folder / TOKENIZER)
        self._tokenizer.enable_truncation(manifest.max_tokens)

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        # Singly: quantisation scales by the whole batch, so a score would depend on its neighbours.
        return [self._score_one(query, passage) for passage in passages]

    def _score_one(self, query: str, passage: str) -> float:
        pair = self._tokenizer.encode(query, passage)
        values = {
            "input_ids": pair.ids,
            "attention_mask": pair.attention_mask,
            "token_type_ids": pair.type_ids,
        }
        feed = {name: np.array([values[name]], dtype=np.int64) for name in self._inputs}
        return float(self._session.run(None, feed)[0].item())


class TorchScorer:
    def __init__(self, name: str, hub_cache: Path) -> None:
        import torch
        from sentence_transformers import CrossEncoder

        self._model = CrossEncoder(
            name,
            cache_folder=str(hub_cache),
            local_files_only=True,
            activation_fn=torch.nn.Identity(),
        )

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        pairs = [(query, passage) for passage in passages]
        return [float(logit) for logit in self._model.predict(pairs, show_progress_bar=False)]


Scorer = OnnxScorer | TorchScorer


class Reranker:
    """`fetch` returns the prepared model's folder, and isn't called until the first use."""

    def __init__(self, name: str, fetch: Callable[[], Path], hub_cache: Path) -> None:
        self._name = name
        self._hub_cache = hub_cache
        self.worker = ModelWorker("reranker")
        self._scorer = LazyModel(
            f"The reranker {name}", lambda: self._open(fetch()), "Try again, or use the effort FAST"
        )

    def close(self) -> None:
        self.worker.close()

    async def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        if not passages:
            return []
        scorer = await self._scorer.get()
        texts = [passage[:_PASSAGE_CHARACTERS] for passage in passages]
        logits = []
        for result in await self.worker.bulk(
            partial(scorer.score, query[:_QUERY_CHARACTERS]), texts, batch_size=1
        ):
            if isinstance(result, Exception):
                # Only the type, because a model's message may quote the text.
                raise Unavailable(f"The reranker failed ({type(result).__name__})") from result
            logits.append(result)
        return logits

    def _open(self, folder: Path) -> Scorer:
        manifest = RerankerManifest.model_validate_json((folder / MANIFEST).read_bytes())
        if manifest.export_error is None:
            return OnnxScorer(folder, manifest)
        log.warning(
            "%s could not be exported to ONNX: %s. Using sentence-transformers.",
            self._name,
            manifest.export_error,
        )
        return TorchScorer(self._name, self._hub_cache)
