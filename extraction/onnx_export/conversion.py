"""Turns a torch model into a checked ONNX file."""

import hashlib
import logging
import re
import sys
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from extraction.models.loading import ONNX_MODEL, TOKENIZER

_LONGEST_ERROR = 300


def run_exporter(prepare: Callable[[str, Path, Path], None]) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        prepare(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except Exception as failure:
        print(f"{type(failure).__name__}: {failure}")
        sys.exit(1)


def verify_downloads(name: str, hub_cache: Path) -> None:
    """Checks a model's large files against their SHA-256, which the hub's cache never does."""
    for blob in (hub_cache / f"models--{name.replace('/', '--')}").glob("blobs/*"):
        if re.fullmatch("[0-9a-f]{64}", blob.name):
            with blob.open("rb") as file:
                intact = hashlib.file_digest(file, "sha256").hexdigest() == blob.name
            if not intact:
                blob.unlink()
                raise ValueError("a download failed its checksum and was removed; start again")


def attempt_export(export: Callable[[], None], tokenizer: Any, folder: Path) -> str | None:
    """Saves the tokenizer and runs `export`. Returns why that failed, if it did."""
    if fast_tokenizer := getattr(tokenizer, "backend_tokenizer", None):
        fast_tokenizer.save(str(folder / TOKENIZER))
    try:
        export()
    except Exception as error:  # Any model may be named, and exporters fail in many ways.
        (folder / ONNX_MODEL).unlink(missing_ok=True)
        return str(error)[:_LONGEST_ERROR] or repr(error)
    return None


def convert(
    module: Any, sample: Mapping[str, Any], folder: Path, fault: Callable[[], str | None]
) -> None:
    """Keeps int8 weights unless `fault` finds one with the file, and else the exact ones."""
    exact, target = folder / "exact.onnx", folder / ONNX_MODEL
    try:
        torch.onnx.export(
            module.eval(),
            tuple(sample.values()),
            str(exact),
            input_names=list(sample),
            output_names=["output"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in sample},
            opset_version=17,
            dynamo=False,
        )
        # 7-bit weights, because full 8-bit ones overflow on processors without VNNI.
        quantize_dynamic(
            exact, target, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
        if fault():
            exact.replace(target)
            if remaining := fault():
                raise ValueError(remaining)
    finally:
        exact.unlink(missing_ok=True)
