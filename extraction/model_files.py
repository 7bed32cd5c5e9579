"""The files of a prepared model, and opening them."""

import os
from pathlib import Path

import onnxruntime
from tokenizers import Tokenizer

MANIFEST, ONNX_MODEL, TOKENIZER = "manifest.json", "model.onnx", "tokenizer.json"
_MOST_THREADS = 8


def open_session(folder: Path, spare_cores: int = 0) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(_MOST_THREADS, max(1, (os.cpu_count() or 1) - spare_cores))
    # Spinning threads would take the cores from Neo4j.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        folder / ONNX_MODEL, options, providers=["CPUExecutionProvider"]
    )


def read_tokenizer(file: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
