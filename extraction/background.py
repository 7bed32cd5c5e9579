"""Measures how near an embedder puts texts that have nothing to do with each other."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from domain.analysis import Background, Vector

Embed = Callable[[Sequence[str]], list[Vector]]

_QUERIES = [
    "Who won the chess final?",
    "printer driver",
    "What did the dentist recommend?",
    "How long should lentils soak?",
    "When does the lease run out?",
    "volcano",
    "Where did they go on holiday?",
    "budget for next year",
    "Why was the meeting cancelled?",
    "Which language does he speak at home?",
    "train timetable",
    "How do I reset the router?",
    "What is her favourite film?",
    "garden tools",
    "How many people came to the wedding?",
    "Did I finish the course?",
    "tax return deadline",
    "What kind of car do we have?",
    "football results",
    "Tell me about the history of glass",
]
_PASSAGES = [
    "The ferry leaves the north pier every forty minutes.",
    "Sam: I finally repainted the hallway, and it looks so much brighter!",
    "Index the orders table on customer and date to speed up the report.",
    "Quarterly revenue rose by three percent.",
    "Priya: Thanks, that really means a lot to me. How was your weekend?",
    "Prune the roses before the first buds open.",
    "The committee postponed its vote on the new bridge.",
    "Owls can turn their heads most of the way round.",
    "She has played the cello since she was nine.",
    "user: Can you help me write a cover letter for a design job?",
    "Keep the wool sweater out of the dryer.",
    "The treaty was signed after two years of talks.",
]


def measure_background(embed_queries: Embed, embed_passages: Embed) -> Background:
    queries, passages = np.stack(embed_queries(_QUERIES)), np.stack(embed_passages(_PASSAGES))
    typical = queries.mean(axis=0)
    background = Background(typical, passages.mean(axis=0), spread=1.0)
    sharpened = np.stack([background.sharpen(query) for query in queries])
    spread = float(np.std(sharpened @ passages.T, axis=1).mean())
    return replace(background, spread=max(spread, 1e-4))
