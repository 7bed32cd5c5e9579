"""Fetches the base models of the judge of changes, adds our adapters, and prepares them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from extraction.changes.models import JUDGE, MATCHER, MOST_TOKENS, ModelSpec, OnnxModel, tokens_of
from extraction.changes.networks import JudgeNetwork, MatcherNetwork
from extraction.models.loading import TOKENIZER
from extraction.onnx_export.conversion import convert, run_exporter, verify_downloads

_PROBES = [
    ("Zoë lives in Köln.", "Zoë moved to Lyon in 2021."),
    ("Zoë lives in Köln.", "Her brother moved to Lyon in 2021, and ERR_42 went away."),
    ("The cache holds 500 entries.", "Raised the size of the cache to 2,000 entries. " * 4),
    ("Hi", "Hello"),
]
_MOST_ERROR = 0.3
"""As a share of the size of the exact results."""


def load_base(model: ModelSpec, hub_cache: Path) -> tuple[Any, Any]:
    """The published model, and its tokenizer."""
    loader = AutoModelForSequenceClassification if model is JUDGE else AutoModel
    base = loader.from_pretrained(model.base, cache_dir=hub_cache)
    verify_downloads(model.base, hub_cache)
    tokenizer = AutoTokenizer.from_pretrained(model.base, cache_dir=hub_cache).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return base, tokenizer


def padded(tokenizer: Any, inputs: Sequence[Sequence[str]]) -> dict[str, Any]:
    rows = [torch.tensor(tokens_of(tokenizer, texts)) for texts in inputs]
    ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
    return {"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()}


def prepare(weights: str, hub_cache: Path, folder: Path) -> None:
    """Exports the judge's models to `folder`. `weights` is the folder with the adapters."""
    _export(MATCHER, Path(weights), hub_cache, folder / MATCHER.name)
    _export(JUDGE, Path(weights), hub_cache, folder / JUDGE.name)


def _export(model: ModelSpec, weights: Path, hub_cache: Path, folder: Path) -> None:
    base, tokenizer = load_base(model, hub_cache)
    kind = JudgeNetwork if model is JUDGE else MatcherNetwork
    network = kind.merged(base, load_file(weights / model.adapter))
    folder.mkdir()
    tokenizer.save(str(folder / TOKENIZER))
    probes = [pair if model is JUDGE else pair[1:] for pair in _PROBES]
    sample = padded(tokenizer, probes)
    expected = network(**sample).numpy()

    def fault() -> str | None:
        exported = OnnxModel(folder)
        results = np.array([exported.run(*probe) for probe in probes])
        error = np.linalg.norm(results - expected) / np.linalg.norm(expected)
        return None if error <= _MOST_ERROR else f"its results are {error:.0%} off the model's"

    convert(network, sample, folder, fault)


if __name__ == "__main__":
    run_exporter(prepare)
