"""Fuses the indexes' scores with the conversation's graph.

A linear model orders the candidates. A second one says how likely it is that the best of them
has to do with the query at all, which makes scores comparable between queries.
`benchmarks/fit_ranker.py` fits both.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from domain.candidates import Candidate, Stated
from domain.hebbian import DAY
from domain.questions import Question
from domain.reputation import Tally, trait_lifts, traits_of
from domain.tuning import Tuning

Numbers = NDArray[np.float64]

WEIGHTS = {
    "nearness": 0.64,
    "keywords": 1.95,
    "terms_nearby": 1.45,
    "session": 0.72,
    "answers_previous": 0.54,
    "next": 0.3,
    "two_back": 0.22,
    "other_speaker": -1.61,
    "month": 2.92,
    "personal": 0.53,
    "length": 0.49,
    "passages": -0.91,
    "opens": 0.94,
}
CONFIDENCE = {"bias": -12.54, "distinctness": 2.64, "coverage": 1.93}

_SCORE_FALLOFF = 6.0
"""A hit this far behind the best one scores 1/e of it."""
_FULL_MATCH_DISTINCTNESS = 7.0
"""What stands in for the vector of a passage that has every term of the query."""
_LENGTH_DAMPING = 0.4
_LONG_ENOUGH = 300
_ONE_STATEMENT = 80
_OUTDATED_PENALTY = 1.0
_ANSWER_BONUS = 3.0
_MANY_PASSAGES = 6


@dataclass(frozen=True)
class Evidence:
    """All that a recall found. `unrelated` and `spread` describe the embedder's background."""

    question: Question
    candidates: Sequence[Candidate]
    named_speakers: frozenset[str]
    unrelated: float
    spread: float
    taught: Mapping[str, float]
    """By uid: what feedback on like questions said, from -1 to 1."""
    tally: Tally
    now: datetime


@dataclass(frozen=True)
class Ranked:
    memory: str
    passage: str
    score: float


def rank(evidence: Evidence, tuning: Tuning) -> list[Ranked]:
    if not evidence.candidates:
        return []
    fit = Fit(evidence)
    logits = _weighted(signals(evidence, fit), WEIGHTS)
    logits += _ANSWER_BONUS * _numbers(
        [_states_answer(c, evidence.question) for c in evidence.candidates]
    )
    logits += _standing(evidence, fit, tuning)
    if not evidence.question.about_past:
        logits = _current_truth_first(evidence, logits)
    confidence = 1 / (1 + math.exp(-_weighted(query_signals(fit), CONFIDENCE)[0]))
    best = evidence.candidates[int(logits.argmax())]
    confidence = max(confidence, evidence.taught.get(best.uid, 0))
    scores = confidence * np.exp((logits - logits.max()) / _SCORE_FALLOFF)
    # The later of two equals is the likelier to be current.
    rows = sorted(
        zip(scores.tolist(), evidence.candidates, fit.passages, strict=True),
        key=lambda row: (row[0], row[1].position),
        reverse=True,
    )
    return [Ranked(candidate.uid, passage, score) for score, candidate, passage in rows]


class Fit:
    """How well each candidate's own passages fit the query, by meaning and by words.

    Keywords are scored here, by BM25 over the candidates, because Lucene's statistics span every
    scope: a name that is in each turn of one scope would count as rare.
    """

    def __init__(self, evidence: Evidence) -> None:
        excerpts = [excerpt for each in evidence.candidates for excerpt in each.excerpts]
        ends = np.cumsum([len(each.excerpts) for each in evidence.candidates])
        starts = np.append(0, ends[:-1])
        asked = _numbers(list(evidence.question.terms.values()))
        has = np.zeros((len(excerpts), len(asked)))
        for row, excerpt in enumerate(excerpts):
            has[row, excerpt.terms] = 1
        self.has_terms: Numbers = np.maximum.reduceat(has, starts)
        holders = self.has_terms.sum(axis=0)
        rarity = asked * np.log1p((len(starts) - holders + 0.5) / (holders + 0.5))
        self.rarity: Numbers = rarity / (rarity.sum() or 1)

        sizes = _numbers([excerpt.size for excerpt in excerpts])
        keywords = has @ self.rarity / (1 + _LENGTH_DAMPING * sizes / sizes.mean())
        keywords /= keywords.max() or 1
        coverage = has @ asked / (asked.sum() or 1)
        cosines = _numbers([math.nan if e.cosine is None else e.cosine for e in excerpts])
        # In the embedder's usual deviations above unrelated text.
        distinctness = np.where(
            np.isnan(cosines),
            _FULL_MATCH_DISTINCTNESS * coverage,
            (cosines - evidence.unrelated) / evidence.spread,
        )
        self.keywords: Numbers = np.maximum.reduceat(keywords, starts)
        self.coverage: Numbers = np.maximum.reduceat(coverage, starts)
        self.distinctness: Numbers = np.maximum.reduceat(distinctness, starts)
        both = distinctness + 3 * keywords
        self.passages = [
            excerpts[start + both[start:end].argmax()].passage
            for start, end in zip(starts, ends, strict=True)
        ]


def signals(evidence: Evidence, fit: Fit) -> dict[str, Numbers]:
    """One number per candidate for each name in WEIGHTS."""
    candidates = evidence.candidates
    nearness = fit.distinctness - np.median(fit.distinctness)
    lit = np.maximum(0.6 * nearness + 2 * (fit.keywords - np.median(fit.keywords)), 0)
    named = evidence.named_speakers
    return {
        "nearness": nearness,
        "keywords": fit.keywords,
        **_conversation_signals(candidates, lit, fit),
        "other_speaker": _numbers(
            [bool(named and c.speaker and c.speaker not in named) for c in candidates]
        ),
        "month": _numbers([_in_named_month(c, evidence.question) for c in candidates]),
        # What holds of turns in a chat must not count against a note.
        "personal": _numbers([c.personal or c.session is None for c in candidates]),
        "length": np.log([min(c.length, _LONG_ENOUGH) if c.session else 150 for c in candidates]),
        # The best of many passages is high by chance. Past a few, it is no longer chance.
        "passages": np.log([min(c.passages, _MANY_PASSAGES) for c in candidates]),
        "opens": _numbers([c.opens for c in candidates]),
    }


def query_signals(fit: Fit) -> dict[str, Numbers]:
    """One number for each name in CONFIDENCE. None depends on the weaker candidates."""
    return {
        "bias": np.ones(1),
        "distinctness": fit.distinctness.max(keepdims=True),
        "coverage": fit.coverage.max(keepdims=True),
    }


def _conversation_signals(
    candidates: Sequence[Candidate], lit: Numbers, fit: Fit
) -> dict[str, Numbers]:
    """A turn is lit by the turns around it, and by the best of its session."""
    nobody = len(candidates)
    rows = {candidate.uid: row for row, candidate in enumerate(candidates)}
    previous = np.array([rows.get(c.previous or "", nobody) for c in candidates] + [nobody])
    following = np.full(nobody + 1, nobody)
    following[previous] = np.arange(nobody + 1)
    following[nobody] = nobody
    light = np.append(lit, 0)
    asks = np.append([candidate.asks for candidate in candidates], False)
    has = np.pad(fit.has_terms, ((0, 1), (0, 0)))
    nearby = np.max([has, has[previous], has[following], has[previous[previous]]], axis=0)
    sessions = np.unique([c.session or c.uid for c in candidates], return_inverse=True)[1]
    session_best = np.zeros(nobody)
    np.maximum.at(session_best, sessions, lit)
    return {
        "terms_nearby": (nearby @ fit.rarity)[:-1],
        "session": session_best[sessions],
        "answers_previous": (light * asks)[previous][:-1],
        "next": light[following][:-1],
        "two_back": light[previous[previous]][:-1],
    }


def _standing(evidence: Evidence, fit: Fit, tuning: Tuning) -> Numbers:
    """What callers and their feedback have said of each candidate."""
    feedback, memories, now = tuning.feedback, tuning.memories, evidence.now
    lifts = trait_lifts(evidence.tally, feedback) if evidence.tally else {}

    def standing(candidate: Candidate, coverage: float) -> float:
        age = (now - candidate.said_at) / DAY
        traits = traits_of(coverage, age, candidate.importance, feedback) if lifts else ()
        return (
            feedback.cue_weight * evidence.taught.get(candidate.uid, 0.0)
            + sum(reputation.lift(now, feedback) for reputation in candidate.reputations)
            + sum(lifts[trait] for trait in traits)
            + memories.importance_weight * candidate.importance
            + memories.salience_weight * candidate.salience
        )

    return _numbers(list(map(standing, evidence.candidates, fit.coverage.tolist())))


def _states_answer(candidate: Candidate, question: Question) -> bool:
    """A question or a guess may have the query's words too, but only a statement makes a fact."""
    return any(
        fact.terms == len(question.terms) and _is_asked(fact, question) for fact in candidate.facts
    )


def _is_asked(fact: Stated, question: Question) -> bool:
    """The query has more of the fact than its subject. "I" is a subject, though not a term."""
    return fact.terms + question.first_person > 1


def _current_truth_first(evidence: Evidence, logits: Numbers) -> Numbers:
    """What replaced a fact takes the place of the memory that stated it, which drops below."""
    rows = {candidate.uid: row for row, candidate in enumerate(evidence.candidates)}
    adjusted = logits.copy()
    for row, candidate in enumerate(evidence.candidates):
        # A longer memory may have been found for something else that it says.
        brief = candidate.length <= _ONE_STATEMENT
        outdated = (fact for fact in candidate.facts if fact.outdated)
        facts = [fact for fact in outdated if brief or _is_asked(fact, evidence.question)]
        successors = {rows.get(fact.replaced_by or "") for fact in facts} - {row}
        if successors:
            adjusted[row] = min(adjusted[row], logits[row] - _OUTDATED_PENALTY)
        for successor in successors - {None}:
            adjusted[successor] = max(adjusted[successor], logits[row])
    return adjusted


def _in_named_month(candidate: Candidate, question: Question) -> bool:
    said = candidate.said_on
    return any(said.month == month and year in (None, said.year) for month, year in question.months)


def _weighted(values: Mapping[str, Numbers], weights: Mapping[str, float]) -> Numbers:
    return np.asarray(sum(weight * values[name] for name, weight in weights.items()))


def _numbers(values: Sequence[float]) -> Numbers:
    return np.array(values, dtype=np.float64)
