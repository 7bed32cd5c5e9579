"""The spaCy pipeline."""

import importlib.util
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from domain.entities import Mention
from extraction.entities import mentions_in

if TYPE_CHECKING:
    from spacy.language import Language


class Parser:
    batch_size = 8

    def __init__(self, pipeline: str | Path) -> None:
        self._nlp: Language = _import_spacy().load(pipeline)

    def parse(self, texts: Sequence[str]) -> list[list[Mention]]:
        # Outside a memory zone the vocabulary keeps every word that it has seen.
        with self._nlp.memory_zone():
            return [mentions_in(doc) for doc in self._nlp.pipe(texts)]


def _import_spacy() -> ModuleType:
    """spaCy imports torch if it can, which costs seconds and only transformer pipelines use."""
    wanted = any(
        map(importlib.util.find_spec, ["spacy_transformers", "spacy_curated_transformers"])
    )
    if wanted or "torch" in sys.modules:
        return importlib.import_module("spacy")
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("spacy")
    finally:
        del sys.modules["torch"]
