"""Fuses the indexes' scores with the conversation's graph.

A linear model orders the candidates. A second one says how likely it is that the best of them
has to do with the query at all, which makes scores comparable between queries.
`benchmarks/fit_ranker.py` fits both.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from domain.candidates import Candidate, Match
from domain.questions import Question

Numbers = NDArray[np.float64]

WEIGHTS = {
    "nearness": 1.0,
    "keywords": 1.5,
    "coverage": 1.0,
    "session": 0.6,
    "previous": 0.17,
    "answers_previous": 0.3,
    "next": 0.2,
    "two_back": 0.19,
    "two_on": 0.08,
    "other_speaker": -2.2,
    "month": 4.0,
    "personal": 0.7,
    "length": 0.37,
    "passages": 0.0,
    "opens": 0.9,
    "asks": -0.1,
}
CONFIDENCE = {"bias": -5.0, "distinctness": 0.8, "coverage": 3.0}

_SCORE_FALLOFF = 6.0
"""A hit this far behind the best one scores 1/e of it."""
_FULL_MATCH_DISTINCTNESS = 7.0
"""What stands in for the vector of a passage that has every term of the query."""
_LONG_ENOUGH = 300


@dataclass(frozen=True)
class Evidence:
    """All that a recall found. `unrelated` and `spread` describe the embedder's background."""

    question: Question
    candidates: Sequence[Candidate]
    keywords: Mapping[str, Match]
    named_speakers: frozenset[str]
    unrelated: float
    spread: float


@dataclass(frozen=True)
class Ranked:
    memory: str
    passage: str
    score: float


def rank(evidence: Evidence) -> list[Ranked]:
    if not evidence.candidates:
        return []
    logits = _weighted(signals(evidence), WEIGHTS)
    confidence = 1 / (1 + math.exp(-_weighted(query_signals(evidence), CONFIDENCE)[0]))
    scores = confidence * np.exp((logits - logits.max()) / _SCORE_FALLOFF)
    # The later of two equals is the likelier to be current.
    pairs = sorted(
        zip(scores.tolist(), evidence.candidates, strict=True),
        key=lambda pair: (pair[0], pair[1].position),
        reverse=True,
    )
    return [Ranked(each.uid, _excerpt(each, evidence), score) for score, each in pairs]


def signals(evidence: Evidence) -> dict[str, Numbers]:
    """One number per candidate for each name in WEIGHTS."""
    candidates = evidence.candidates
    keywords, coverage = _keyword_signals(evidence)
    distinctness = _distinctness(evidence, coverage)
    nearness = distinctness - np.median(distinctness)
    lit = np.maximum(0.6 * nearness + 1.2 * (keywords - np.median(keywords)), 0)
    named = evidence.named_speakers
    return {
        "nearness": nearness,
        "keywords": keywords,
        "coverage": coverage,
        **_conversation_signals(candidates, lit),
        "other_speaker": _numbers(
            [bool(named and c.speaker and c.speaker not in named) for c in candidates]
        ),
        "month": _numbers([_in_named_month(c, evidence.question) for c in candidates]),
        # What holds of turns in a chat must not count against a note.
        "personal": _numbers([c.personal or c.session is None for c in candidates]),
        "length": np.log([min(c.length, _LONG_ENOUGH) if c.session else 150 for c in candidates]),
        "passages": np.log([c.passages for c in candidates]),
        "opens": _numbers([c.opens for c in candidates]),
        "asks": _numbers([c.asks for c in candidates]),
    }


def query_signals(evidence: Evidence) -> dict[str, Numbers]:
    """One number for each name in CONFIDENCE. None depends on what else the store holds."""
    _, coverage = _keyword_signals(evidence)
    distinctness = _distinctness(evidence, coverage)
    return {
        "bias": np.ones(1),
        "distinctness": distinctness.max(keepdims=True),
        "coverage": coverage.max(keepdims=True),
    }


def _keyword_signals(evidence: Evidence) -> tuple[Numbers, Numbers]:
    matches = [evidence.keywords.get(candidate.uid) for candidate in evidence.candidates]
    scores = _numbers([match.score if match else 0 for match in matches])
    coverage = _numbers([match.coverage if match else 0 for match in matches])
    # Lucene's statistics span all tenants, so only ratios within one recall are used.
    return scores / (scores.max() or 1), coverage


def _distinctness(evidence: Evidence, coverage: Numbers) -> Numbers:
    """How many of the embedder's usual deviations each candidate is nearer than unrelated text."""
    cosines = _numbers([math.nan if c.cosine is None else c.cosine for c in evidence.candidates])
    measured = (cosines - evidence.unrelated) / evidence.spread
    return np.where(np.isnan(cosines), _FULL_MATCH_DISTINCTNESS * coverage, measured)


def _conversation_signals(candidates: Sequence[Candidate], lit: Numbers) -> dict[str, Numbers]:
    """A turn is lit by the turns around it, and by the best of its session."""
    nobody = len(candidates)
    rows = {candidate.uid: row for row, candidate in enumerate(candidates)}
    previous = np.array([rows.get(c.previous or "", nobody) for c in candidates] + [nobody])
    following = np.full(nobody + 1, nobody)
    following[previous] = np.arange(nobody + 1)
    following[nobody] = nobody
    light = np.append(lit, 0)
    asks = np.append([candidate.asks for candidate in candidates], False)
    sessions = np.unique([c.session or c.uid for c in candidates], return_inverse=True)[1]
    session_best = np.zeros(nobody)
    np.maximum.at(session_best, sessions, lit)
    return {
        "session": session_best[sessions],
        "previous": light[previous][:-1],
        "answers_previous": (light * asks)[previous][:-1],
        "next": light[following][:-1],
        "two_back": light[previous[previous]][:-1],
        "two_on": light[following[following]][:-1],
    }


def _in_named_month(candidate: Candidate, question: Question) -> bool:
    said = candidate.said_on
    return any(said.month == month and year in (None, said.year) for month, year in question.months)


def _excerpt(candidate: Candidate, evidence: Evidence) -> str:
    """The passage with the query's words if one has most of them, else the nearest."""
    match = evidence.keywords.get(candidate.uid)
    by_words = match and (match.coverage > 0.6 or candidate.cosine is None)
    return match.passage if match and by_words else candidate.passage


def _weighted(values: Mapping[str, Numbers], weights: Mapping[str, float]) -> Numbers:
    return np.asarray(sum(weight * values[name] for name, weight in weights.items()))


def _numbers(values: Sequence[float]) -> Numbers:
    return np.array(values, dtype=np.float64)
