"""The two models as ONNX. The matcher finds pairs of statements, and the judge reads each pair."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from domain.memories.analysis import Vector
from extraction.models.loading import TOKENIZER, open_session, read_tokenizer

WEIGHTS = Path(__file__).with_name("weights")
MOST_TOKENS = 128
"""Of a pair. Up to this distance, the judge's base model has a position for each token."""

SentencePair = tuple[str, str]
"""An earlier statement, and a later one."""


class ModelSpec(NamedTuple):
    name: str
    base: str
    """On the hub."""

    @property
    def adapter(self) -> str:
        return f"{self.name}.safetensors"


MATCHER = ModelSpec("matcher", "sentence-transformers/all-MiniLM-L6-v2")
JUDGE = ModelSpec("judge", "cross-encoder/nli-deberta-v3-xsmall")


def tokens_of(tokenizer: Tokenizer, texts: Sequence[str]) -> list[int]:
    """Token ids. Of a pair, the later goes first: the judge's base takes it for the premise."""
    first, *second = (" ".join(text.split()) for text in reversed(texts))
    return list(tokenizer.encode(first, second[0] if second else None).ids)


class OnnxModel:
    def __init__(self, folder: Path) -> None:
        # They work in the background, so they leave a core to the calls that are waited for.
        self._session = open_session(folder, spare_cores=1)
        self._tokenizer = read_tokenizer(folder / TOKENIZER)
        self._tokenizer.enable_truncation(MOST_TOKENS)

    def run(self, *texts: str) -> Vector:
        # Singly: quantisation scales by the whole batch, so neighbours would sway a result.
        ids = np.array([tokens_of(self._tokenizer, texts)], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        return np.asarray(self._session.run(None, feed)[0][0], dtype=np.float32)


class JudgeModels:
    def __init__(self, folder: Path) -> None:
        self._matcher = OnnxModel(folder / MATCHER.name)
        self._judge = OnnxModel(folder / JUDGE.name)

    def embed(self, statements: Sequence[str]) -> list[Vector]:
        """Each statement's vector, followed by its substance."""
        return [self._matcher.run(text) for text in statements]

    def score(self, pairs: Sequence[SentencePair]) -> list[float]:
        """The chance that each earlier statement is out of date."""
        return [float(1 / (1 + np.exp(-self._judge.run(*pair)))) for pair in pairs]
