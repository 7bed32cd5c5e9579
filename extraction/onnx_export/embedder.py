"""Fetches an embedder and prepares it for serving."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from extraction.models.embedder import Manifest, OnnxEncoder, usual_prefixes
from extraction.models.loading import MANIFEST
from extraction.onnx_export.conversion import (
    attempt_export,
    convert,
    run_exporter,
    verify_downloads,
)

_PROBES = ["Hi", "Zoë moved to Köln in 2021, and ERR_42 went away.", "A longer text. " * 40]
_LEAST_AGREEMENT = 0.97


class _Pipeline(torch.nn.Module):  # type: ignore[misc]
    """All of the model's modules as one graph, so that pooling is exported too."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        features = {"input_ids": input_ids, "attention_mask": attention_mask}
        return self.model(features)["sentence_embedding"]


def prepare(name: str, hub_cache: Path, folder: Path) -> None:
    model = SentenceTransformer(name, cache_folder=str(hub_cache), device="cpu")
    verify_downloads(name, hub_cache)
    query_prefix, passage_prefix = _prefixes(name, model.prompts)
    manifest = Manifest(
        weights=_hash_weights(model),
        dimensions=len(model.encode("probe")),
        max_tokens=min(model.max_seq_length or 512, 512),
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
    )
    error = attempt_export(lambda: _export(model, folder, manifest), model.tokenizer, folder)
    manifest = manifest.model_copy(update={"export_error": error})
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")


def _prefixes(name: str, prompts: dict[str, str]) -> tuple[str, str]:
    query = prompts.get("query") or ""
    passage = prompts.get("document") or prompts.get("passage") or ""
    usual = usual_prefixes(name)
    return usual if any(usual) and not query else (query, passage)


def _hash_weights(model: Any) -> str:
    weights = hashlib.sha256()
    for parameter in model.parameters():
        weights.update(parameter.detach().float().numpy().tobytes())
    return weights.hexdigest()


def _export(model: Any, folder: Path, manifest: Manifest) -> None:
    expected = model.encode(_PROBES, prompt="", normalize_embeddings=True)
    sample = model.tokenizer(_PROBES[:2], padding=True, return_tensors="pt")

    def fault() -> str | None:
        vectors = OnnxEncoder(folder, manifest).encode(_PROBES)
        cosine = np.min(np.sum(vectors * expected, axis=1) / np.linalg.norm(vectors, axis=1))
        close = cosine >= _LEAST_AGREEMENT
        return None if close else f"its vectors differ from the model's (cosine {cosine:.3f})"

    inputs = {name: sample[name] for name in ("input_ids", "attention_mask")}
    convert(_Pipeline(model), inputs, folder, fault)


if __name__ == "__main__":
    run_exporter(prepare)
