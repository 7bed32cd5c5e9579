"""Seeded samples of turns, read by the extractors, for measures that need labels.

Labels are made by a model. They name an item by a hash, so that no text of the data is committed.
"""

import random
from pathlib import Path
from typing import Any

from benchmarks.conversations import Turn, read_conversations
from domain.knowledge.readings import Extraction
from extraction.parser import Parser
from synaptome.local.models import ensure_pipeline, hub_cache
from synaptome.settings import load_settings

LABELS = Path(__file__).with_name("labels")
SAMPLE_SIZE = 200


def load_parser() -> Parser:
    settings = load_settings()
    return Parser(ensure_pipeline(settings.extraction.pipeline, settings.fetch))


def split_turns(path: Path, seed: int = 0) -> tuple[dict[str, Turn], dict[str, Turn]]:
    """The sample that is judged, and the rest, which is for tuning. Both by a turn's name."""
    turns = {f"{c.id}/{turn.id}": turn for c in read_conversations(path) for turn in c.turns}
    judged = set(random.Random(seed).sample(sorted(turns), min(SAMPLE_SIZE, len(turns))))
    return (
        {name: turn for name, turn in turns.items() if name in judged},
        {name: turn for name, turn in turns.items() if name not in judged},
    )


def read_turn(parser: Parser, turn: Turn) -> Extraction:
    return parser.read(turn.text, turn.speaker, turn.at)


def load_bare_embedder() -> Any:
    """The configured model, as sentence-transformers runs it."""
    from sentence_transformers import SentenceTransformer

    settings = load_settings()
    cache = str(hub_cache(settings.fetch))
    return SentenceTransformer(settings.embedder.model, cache_folder=cache, local_files_only=True)
