"""Which model judges relevance, and what it reads of a query and a memory."""

import hashlib
from functools import cache
from pathlib import Path

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
ADAPTER = Path(__file__).with_name("weights") / "relevance.safetensors"
MOST_TOKENS = 192
"""Of a pair."""
PREVIOUS_CHARACTERS = 110
_QUERY_CHARACTERS = 280
_LEANING = 160
"""Characters. A turn that is no longer may mean little without the one before it."""


def query_for(question: str) -> str:
    """A long prompt asks at its end, and every pair pays for its length."""
    return " ".join(question.split())[-_QUERY_CHARACTERS:]


def passage_for(speaker: str | None, text: str, previous: str | None) -> str:
    said = f"{speaker[:60]}: {text}" if speaker else text
    if previous and len(text) <= _LEANING:
        said += f" [after] {previous[-PREVIOUS_CHARACTERS:]}"
    return " ".join(said.split())


@cache
def adapter_digest() -> str:
    return hashlib.sha256(ADAPTER.read_bytes()).hexdigest()
