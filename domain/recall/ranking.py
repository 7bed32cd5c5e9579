"""Fuses the signals into one order, and into scores that mean the same for every query.

A linear model orders the candidates. A second one says how likely it is that the best of them
has to do with the query at all, which stands where the judge of relevance isn't asked.
`benchmarks/fit_ranker.py` fits both.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import numpy as np

from domain.learning.feedback import TraitCounts, trait_lifts, traits_of
from domain.recall.cards import FeatureTag
from domain.recall.latest_first import current_first, is_answer
from domain.recall.pool import Match, Numbers
from domain.recall.questions import Shape
from domain.recall.recall import SCORE_FALLOFF, RecallOptions, Stage
from domain.recall.signals import MatchFeatures, query_signals, signals
from domain.tuning import FeatureSettings

WEIGHTS: dict[Stage, dict[str, float]] = {
    Stage.VECTOR: {"nearness": 1.36, "centred": 0.27},
    Stage.KEYWORD: {"keywords": 0.89, "phrases": 1.11},
    Stage.CONVERSATION: {
        "terms_nearby": 0.46,
        "repeats": -0.79,
        "session": 0.51,
        "answers_previous": 0.84,
        "next": 0.18,
        "two_back": 0.31,
        "opens": 0.64,
        "other_speaker": -1.73,
    },
    Stage.DATES: {"then": 3.01},
    Stage.ENTITIES: {"answer_type": 1.38, "first_mention": 0.66},
    Stage.FACTS: {"preference": 1.94, "event": 0.5},
    Stage.SECOND_HOP: {"like_the_best": 0.19},
    Stage.PRIORS: {"passages": -0.38, "new_terms": 1.6},
}
CONFIDENCE = {
    "bias": -4.76,
    "distinctness": 1.68,
    "coverage": 1.87,
    "names_speaker": 3.44,
    "names_strangers": -1.44,
    "names_its_time": 1.97,
    "crowd": -4.5,
}
RERANKER_WEIGHT = 0.28

_ROUTES = {
    Shape.IDENTIFIER: {Stage.KEYWORD: 2.5},
    Shape.TEMPORAL: {Stage.DATES: 1.2},
    Shape.LIST: {Stage.SECOND_HOP: 1.5},
    Shape.RELATIONAL: {Stage.ENTITIES: 1.2, Stage.FACTS: 1.2},
}
_ANSWER_BONUS = 3.0
_NAME_BONUS = 2.5
_DUPLICATE_PENALTY = 12.0
_DIVERSIFIED = 100


class RankedMatch(NamedTuple):
    match: Match
    score: float
    wording: int = 0
    """Shared by the copies of a statement, unless it is 0."""
    times: int = 1


def without_copies(ranked: Sequence[RankedMatch]) -> list[RankedMatch]:
    """Keeps the best of each statement's copies, with how many `times` it was said."""
    counts, seen, kept = Counter(each.wording for each in ranked), set(), []
    for each in ranked:
        if not each.wording:
            kept.append(each)
        elif each.wording not in seen:
            seen.add(each.wording)
            kept.append(each._replace(times=counts[each.wording]))
    return kept


class Signal(NamedTuple):
    """`effect` is against the average candidate, and `share` its part of all effects' sizes."""

    name: str
    stage: Stage
    effect: float
    share: float


@dataclass(frozen=True)
class LearnedEffects:
    """`taught` is by uid: what feedback on like questions said, from -1 to 1."""

    taught: Mapping[str, float] = field(default_factory=dict)
    tally: TraitCounts = field(default_factory=dict)


class Ranking:
    """The effects of all signals on one pool. Later stages `add` theirs."""

    def __init__(
        self,
        fit: MatchFeatures,
        learned: LearnedEffects,
        options: RecallOptions,
        tuning: FeatureSettings,
        now: datetime,
    ) -> None:
        self.fit, self.pool, self._options, self._learned = fit, fit.pool, options, learned
        self._question = question = fit.asked.question
        self._effects: dict[tuple[Stage, str], Numbers] = {}
        self._adjusted: dict[tuple[Stage, str], Numbers] = {}
        values, pool = signals(fit), fit.pool
        for stage, weights in WEIGHTS.items():
            for name, weight in weights.items():
                self.add(stage, name, weight * values[name])
        answers = {
            uid: any(is_answer(fact, question) for fact in facts)
            for uid, facts in pool.facts.items()
        }
        self.add(Stage.FACTS, "states_answer", _ANSWER_BONUS * pool.column(answers))
        self.add(Stage.ENTITIES, "has_names", _NAME_BONUS * fit.names)
        self.add(Stage.PRIORS, "importance", tuning.memories.importance_weight * pool.importance)
        self.add(Stage.PRIORS, "salience", tuning.memories.salience_weight * pool.salience)
        if half_life := options.recency_half_life_days:
            halvings = np.maximum(pool.ages(options.as_of or now), 0) / half_life
            self._effects[Stage.DATES, "recency"] = -SCORE_FALLOFF * math.log(2) * halvings
        if learned.tally or learned.taught or pool.reputations:
            self._add_feedback(tuning, now)

    def add(self, stage: Stage, name: str, effect: Numbers) -> None:
        if weight := self._options.weight(stage) * routed(self._question.shape, stage):
            self._effects[stage, name] = weight * effect

    def order(self) -> list[RankedMatch]:
        pool, fit = self.pool, self.fit
        logits = np.sum([np.zeros(pool.size), *self._effects.values()], axis=0)
        starts = pool.passages.one(FeatureTag.START)[fit.passages]
        if self._options.weight(Stage.FACTS):
            effects = (e for (stage, _), e in self._effects.items() if stage is Stage.FEEDBACK)
            feedback = np.sum([np.zeros(pool.size), *effects], axis=0)
            moved, starts = current_first(fit, logits, feedback, starts, bool(self._options.as_of))
            logits = self._adjust(Stage.FACTS, "holds_now", logits, moved)
        if timely := fit.asked.timely:
            logits = self._adjust(Stage.DATES, "asked_time", logits, timely.reordered(pool, logits))
        if self._options.diversity:
            logits = self._adjust(Stage.PRIORS, "diversity", logits, self._diversified(logits))
        logits = logits.round(6)  # Or noise would part equals.
        # The later of two equals is the likelier to be current.
        rows = np.lexsort((pool.ranks_in_time, logits))[::-1]
        known = query_signals(fit)
        odds = sum(weight * known[name][0] for name, weight in CONFIDENCE.items())
        taught = self._learned.taught.get(pool.candidates[rows[0]].uid, 0.0)
        confidence = max(1 / (1 + math.exp(-odds)), taught)
        if timely and timely.is_all:
            confidence = float(pool.candidates[rows[0]].uid in timely.uids)
        scores = confidence * np.exp((logits - logits.max()) / SCORE_FALLOFF)
        columns = (rows, starts[rows], scores[rows], pool.wordings[rows])
        return [
            RankedMatch(Match(pool.candidates[row].uid, at), score, wording)
            for row, at, score, wording in zip(*(each.tolist() for each in columns), strict=True)
        ]

    def explain(self, uid: str) -> list[Signal]:
        """The largest effects first."""
        row, every = self.pool.rows[uid], self._effects | self._adjusted
        effects = {key: float(each[row] - each.mean()) for key, each in every.items()}
        total = sum(map(abs, effects.values()))
        found = [
            Signal(name, stage, effect, abs(effect) / total)
            for (stage, name), effect in effects.items()
            if abs(effect) > 1e-9
        ]
        return sorted(found, key=lambda signal: -signal.share)

    def _adjust(self, stage: Stage, name: str, before: Numbers, after: Numbers) -> Numbers:
        self._adjusted[stage, name] = after - before
        return after

    def _add_feedback(self, tuning: FeatureSettings, now: datetime) -> None:
        pool, settings = self.pool, tuning.feedback
        taught = pool.shared(pool.column(self._learned.taught)).clip(-1, 1)
        self.add(Stage.FEEDBACK, "taught", settings.cue_weight * taught)
        reputations = {
            uid: sum(each.lift(now, settings) for each in found)
            for uid, found in pool.reputations.items()
        }
        self.add(Stage.FEEDBACK, "momentum", pool.shared(pool.column(reputations)))
        lifts = trait_lifts(self._learned.tally, settings)
        traits = traits_of(self.fit.coverage, pool.ages(now), pool.importance, settings)
        posteriors = np.array([lifts[trait] * has for trait, has in traits.items()]).sum(axis=0)
        self.add(Stage.FEEDBACK, "posteriors", posteriors)

    def _diversified(self, logits: Numbers) -> Numbers:
        """Applies maximal marginal relevance: a hit loses for its likeness to those before."""
        if not self.fit.centred:
            return logits
        vectors, penalty = self.fit.centred[0][self.fit.passages], _DUPLICATE_PENALTY
        adjusted, waiting = logits.copy(), np.ones(len(logits), bool)
        for _ in range(min(_DIVERSIFIED, len(logits))):
            chosen = np.where(waiting, adjusted, -np.inf).argmax()
            waiting[chosen] = False
            lowered = logits - self._options.diversity * penalty * (vectors @ vectors[chosen])
            adjusted = np.where(waiting, np.minimum(adjusted, lowered), adjusted)
        return adjusted


def routed(shape: Shape, stage: Stage) -> float:
    return _ROUTES.get(shape, {}).get(stage, 1.0)
