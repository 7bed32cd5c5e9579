"""Fetches a reranker and prepares it for serving."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder

from extraction.models.loading import MANIFEST
from extraction.models.reranker import OnnxScorer, RerankerManifest
from extraction.onnx_export.conversion import (
    attempt_export,
    convert,
    run_exporter,
    verify_downloads,
)

_QUERY = "Where does Zoë live?"
_PROBES = [
    "Hi",
    "Zoë moved to Köln in 2021, and ERR_42 went away.",
    "Zoë lives in a small flat by the river.",
    "A longer text. " * 40,
]
_INPUTS = ("input_ids", "attention_mask", "token_type_ids")
_MOST_TOKENS = 512
_MOST_ERROR = 0.05
"""In a logit, as a share of the range of the probes' logits."""


class _Logits(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: Any) -> Any:
        return self.model(**dict(zip(_INPUTS, inputs, strict=False))).logits


def prepare(name: str, hub_cache: Path, folder: Path) -> None:
    model = CrossEncoder(name, cache_folder=str(hub_cache), device="cpu")
    verify_downloads(name, hub_cache)
    if model.num_labels != 1:
        raise ValueError(f"it gives {model.num_labels} scores for a passage, not one")
    manifest = RerankerManifest(max_tokens=min(model.max_seq_length or _MOST_TOKENS, _MOST_TOKENS))
    error = attempt_export(lambda: _export(model, folder, manifest), model.tokenizer, folder)
    manifest = manifest.model_copy(update={"export_error": error})
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")


def _export(model: Any, folder: Path, manifest: RerankerManifest) -> None:
    pairs = [(_QUERY, probe) for probe in _PROBES]
    expected = model.predict(pairs, activation_fn=torch.nn.Identity(), show_progress_bar=False)
    sample = model.tokenizer(pairs[:2], padding=True, return_tensors="pt")

    def fault() -> str | None:
        error = np.abs(OnnxScorer(folder, manifest).score(_QUERY, _PROBES) - expected).max()
        close = error <= _MOST_ERROR * np.ptp(expected)
        return None if close else f"its scores differ from the model's (by {error:.2f})"

    inputs = {name: sample[name] for name in _INPUTS if name in sample}
    convert(_Logits(model.model), inputs, folder, fault)


if __name__ == "__main__":
    run_exporter(prepare)
