"""Fetches the base model of the judge of relevance, adds our adapter, and prepares it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from extraction.models.loading import MANIFEST, TOKENIZER
from extraction.models.reranker import OnnxScorer, RerankerManifest
from extraction.onnx_export.conversion import convert, run_exporter, verify_downloads
from extraction.relevance.network import RelevanceNetwork
from extraction.relevance.pairs import BASE, MOST_TOKENS

_QUERY = "Where does Zoë live?"
_PROBES = ["Hi", "Zoë moved to Köln in 2021.", "Bo lives by the river.", "A longer text. " * 40]
_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
_MOST_ERROR = 0.15
"""In a logit, as a share of the range of the probes' logits."""


def load_base(hub_cache: Path) -> tuple[Any, Any]:
    """The published model, and its tokenizer."""
    base = AutoModelForSequenceClassification.from_pretrained(BASE, cache_dir=hub_cache)
    verify_downloads(BASE, hub_cache)
    return base, AutoTokenizer.from_pretrained(BASE, cache_dir=hub_cache)


def padded(tokenizer: Any, pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    batch = tokenizer(
        pairs, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
    )
    return {name: batch[name] for name in _INPUTS}


def prepare(adapter: str, hub_cache: Path, folder: Path) -> None:
    base, tokenizer = load_base(hub_cache)
    network = RelevanceNetwork.merged(base, load_file(adapter))
    manifest = RerankerManifest(max_tokens=MOST_TOKENS)
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    (folder / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
    sample = padded(tokenizer, [(_QUERY, probe) for probe in _PROBES])
    expected = network(**sample).numpy()

    def fault() -> str | None:
        error = np.abs(OnnxScorer(folder, manifest).score(_QUERY, _PROBES) - expected).max()
        close = error <= _MOST_ERROR * np.ptp(expected)
        return None if close else f"its scores differ from the model's (by {error:.2f})"

    convert(network, sample, folder, fault)


if __name__ == "__main__":
    run_exporter(prepare)
