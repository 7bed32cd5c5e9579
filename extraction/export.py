"""Fetches a sentence-transformers model and prepares it for serving.

Run as `python -m extraction.export MODEL HUB_CACHE FOLDER`, in a process of its own, so that the
server never imports torch. Progress goes to standard error, and a failure to standard output.
"""

import hashlib
import logging
import re
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer

from extraction.embedder import MANIFEST, ONNX_MODEL, TOKENIZER, Manifest, OnnxEncoder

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
    _verify_downloads(hub_cache / f"models--{name.replace('/', '--')}")
    query_prefix, passage_prefix = _prefixes(name, model.prompts)
    manifest = Manifest(
        weights=_hash_weights(model),
        dimensions=len(model.encode("probe")),
        max_tokens=min(model.max_seq_length or 512, 512),
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
    )
    if fast_tokenizer := getattr(model.tokenizer, "backend_tokenizer", None):
        fast_tokenizer.save(str(folder / TOKENIZER))
    try:
        _export(model, folder, manifest)
    except Exception as error:  # Any model may be named, and exporters fail in many ways.
        (folder / ONNX_MODEL).unlink(missing_ok=True)
        manifest = manifest.model_copy(update={"export_error": str(error)[:300] or repr(error)})
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")


def _verify_downloads(repository: Path) -> None:
    """The hub's cache names a large file by its SHA-256, but never checks it."""
    for blob in repository.glob("blobs/*"):
        if re.fullmatch("[0-9a-f]{64}", blob.name):
            with blob.open("rb") as file:
                intact = hashlib.file_digest(file, "sha256").hexdigest() == blob.name
            if not intact:
                blob.unlink()
                raise ValueError("a download failed its checksum and was removed; start again")


def _prefixes(name: str, prompts: dict[str, str]) -> tuple[str, str]:
    query = prompts.get("query") or ""
    passage = prompts.get("document") or prompts.get("passage") or ""
    # The E5 family is trained with prefixes that its configuration doesn't declare.
    if not query and re.search(r"\be5-(small|base|large)", name) and "instruct" not in name:
        return "query: ", "passage: "
    return query, passage


def _hash_weights(model: Any) -> str:
    weights = hashlib.sha256()
    for parameter in model.parameters():
        weights.update(parameter.detach().float().numpy().tobytes())
    return weights.hexdigest()


def _export(model: Any, folder: Path, manifest: Manifest) -> None:
    exact, target = folder / "exact.onnx", folder / ONNX_MODEL
    expected = model.encode(_PROBES, prompt="", normalize_embeddings=True)
    sample = model.tokenizer(_PROBES[:2], padding=True, return_tensors="pt")
    inputs = ["input_ids", "attention_mask"]
    try:
        torch.onnx.export(
            _Pipeline(model).eval(),
            tuple(sample[name] for name in inputs),
            str(exact),
            input_names=inputs,
            output_names=["embedding"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
        # 7-bit weights, because full 8-bit ones overflow on processors without VNNI.
        quantize_dynamic(
            exact, target, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
        if _agreement(folder, manifest, expected) < _LEAST_AGREEMENT:
            exact.replace(target)
        if (agreement := _agreement(folder, manifest, expected)) < _LEAST_AGREEMENT:
            raise ValueError(f"its vectors differ from the model's (cosine {agreement:.3f})")
    finally:
        exact.unlink(missing_ok=True)


def _agreement(folder: Path, manifest: Manifest, expected: Any) -> float:
    vectors = OnnxEncoder(folder, manifest).encode(_PROBES)
    return float(np.min(np.sum(vectors * expected, axis=1) / np.linalg.norm(vectors, axis=1)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        prepare(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except Exception as failure:
        print(f"{type(failure).__name__}: {failure}")
        sys.exit(1)
