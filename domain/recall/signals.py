"""What speaks for each candidate: one number for each signal, from the pool alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise

import numpy as np

from domain.memories.analysis import EmbeddingBaseline, Vector
from domain.recall.cards import FeatureTag, Integers, hashed
from domain.recall.pool import CandidateFlags, CandidateTable, Numbers
from domain.recall.questions import ParsedQuery
from domain.recall.timely import Timely

_FULL_MATCH_DISTINCTNESS = 7.0
"""What stands in for the vector of a passage that has every term of the query."""
_LENGTH_DAMPING = 0.4
_SHORT_TURN = 400
_MANY_PASSAGES = 6
_SMALL_CROWD, _LARGEST_CROWD = 100, 500
_USUAL_POOL = 20
"""A pool's statistics are blended with those of so many unrelated passages."""
_USUAL_DEVIATION = 0.08
_NEARBY = {-4: 0.3, -3: 0.4, -2: 0.7, -1: 0.9, 1: 0.6, 2: 0.4}
"""How much a term counts that a turn so many steps away has."""
TOLD_WITHIN_DAYS = 7
_FORETOLD_WITHIN_DAYS = 2


@dataclass(frozen=True)
class RankingQuery:
    """`vector` is as the embedder made it. `speakers` are the terms that name the asked person."""

    question: ParsedQuery
    vector: Vector | None
    baseline: EmbeddingBaseline
    common: frozenset[str]
    """The terms of names that are all over the scope, and so say nothing of a text."""
    speakers: frozenset[str]
    by_words: bool = True
    timely: Timely | None = None


class MatchFeatures:
    """How well each candidate's own passages fit the query, by meaning and by words.

    Keywords are scored here, by BM25 over the candidates, because Lucene's statistics span every
    scope: a name that is in each turn of one scope would count as rare.
    """

    def __init__(self, asked: RankingQuery, pool: CandidateTable) -> None:
        self.asked, self.pool = asked, pool
        terms = asked.question.terms if asked.by_words else {}
        weights = np.array([*terms.values()])
        has = np.minimum(pool.passages.counts(FeatureTag.TERM, [hashed(term) for term in terms]), 1)
        self.held = pool.best(has)
        telling = np.array([term not in asked.common for term in terms], bool)
        holders = self.held.sum(axis=0)
        rarity = weights * np.log1p((pool.size - holders + 0.5) / (holders + 0.5))
        rarity *= telling if telling.any() else 1
        self.rarity: Numbers = rarity / (rarity.sum() or 1)

        sizes = np.bincount(pool.passages.all(FeatureTag.TERM)[0], minlength=len(has))
        keywords = has @ self.rarity / (1 + _LENGTH_DAMPING * sizes / max(sizes.mean(), 1))
        keywords /= keywords.max() or 1
        coverage = has @ weights / (weights.sum() or 1)
        self.embedded = np.asarray(pool.vectors.any(axis=1) & (asked.vector is not None))
        distinctness = _FULL_MATCH_DISTINCTNESS * coverage
        if asked.vector is not None and self.embedded.any():
            baseline, query = asked.baseline, asked.baseline.centre(asked.vector)
            # In the embedder's usual deviations above unrelated text.
            cosines = pool.vectors @ query - query @ baseline.typical_passage
            distinctness = np.where(self.embedded, cosines / baseline.spread, distinctness)
        self.keywords, self.coverage = pool.best(keywords), pool.best(coverage)
        self.distinctness = pool.best(distinctness)
        self.passages = pool.best_passages(distinctness + 3 * keywords)
        self.nearness: Numbers = self.distinctness - np.median(self.distinctness)
        self.lit = np.maximum(
            0.6 * self.nearness + 2 * (self.keywords - np.median(self.keywords)), 0
        )

        # A short turn leans on the one before it. A long one says what it is about.
        self.short = np.exp(-pool.lengths / _SHORT_TURN)

    @cached_property
    def other_speaker(self) -> Numbers:
        """1 where the query asks for somebody's words, and another spoke."""
        pool, question = self.pool, self.asked.question
        terms = [hashed(term) for term in self.asked.speakers]
        named = np.asarray(pool.cards.counts(FeatureTag.SPEAKER_TERM, terms).any(axis=1))
        if question.first_person and not question.about_reply:
            named |= pool.has(CandidateFlags.BY_USER)
        return np.asarray((pool.cards.one(FeatureTag.SPEAKER) > 0) & ~named & named.any(), float)

    @cached_property
    def names(self) -> Numbers:
        """A note's share of the names in the query. To an embedder, like names are one."""
        question = self.asked.question
        terms = question.terms if self.asked.by_words else {}
        rarity = self.rarity * np.array([term in question.names for term in terms], bool)
        return np.asarray(self.held @ rarity / (rarity.sum() or 1) * ~self.pool.in_session)

    @cached_property
    def centred(self) -> tuple[Vector, Vector] | None:
        """The passages and the query, less what the candidates have in common."""
        query, vectors = self.asked.vector, self.pool.vectors
        if query is None or not self.embedded.any():
            return None
        usual = _USUAL_POOL * self.asked.baseline.typical_passage
        mean = (vectors.sum(axis=0) + usual) / np.float32(self.embedded.sum() + _USUAL_POOL)
        return _unit(vectors - mean) * self.embedded[:, None], _unit(query - mean)


def signals(fit: MatchFeatures) -> dict[str, Numbers]:
    """One number per candidate for each name in `domain.recall.ranking.WEIGHTS`."""
    values = {**_matching(fit), **_conversation(fit), **_dates(fit), **_knowledge(fit)}
    return values | _second_hop(fit, values) | _priors(fit)


def query_signals(fit: MatchFeatures) -> dict[str, Numbers]:
    """One number for each name in CONFIDENCE."""
    names = [hashed(term) for term in fit.asked.question.names]
    strangers = np.sum(~fit.pool.passages.counts(FeatureTag.TERM, names).any(axis=0))
    return {
        "bias": np.ones(1),
        "distinctness": fit.distinctness.max(keepdims=True),
        "coverage": fit.coverage.max(keepdims=True),
        "names_speaker": np.array([float(bool(fit.asked.common))]),
        "names_strangers": np.array([strangers / (len(names) or 1)]),
        "names_its_time": _dates(fit)["then"].max(keepdims=True),
        # The best of many is high by chance.
        "crowd": np.log1p([min(len(fit.pool.owners), _LARGEST_CROWD) / _SMALL_CROWD]),
    }


def _matching(fit: MatchFeatures) -> dict[str, Numbers]:
    pool, asked = fit.pool, fit.asked
    centred = pool.best(fit.centred[0] @ fit.centred[1]) if fit.centred else np.zeros(pool.size)
    phrase = [hashed(term) for term in asked.question.phrase if term not in asked.common]
    pairs = np.zeros(len(pool.owners))
    rows, terms = pool.passages.all(FeatureTag.TERM)
    for first, second in set(pairwise(phrase)) if asked.by_words else ():
        at = np.flatnonzero(terms[:-1] == first)
        at = at[(terms[at + 1] == second) & (rows[at] == rows[at + 1])]
        pairs[rows[at]] += 1
    nearness = fit.nearness
    if asked.vector is not None and fit.embedded.all():
        # Turns rank better by the plain cosine, and notes among documents by the sharpened one.
        plain = pool.best(pool.vectors @ asked.vector) / asked.baseline.spread
        nearness = np.where(pool.in_session, plain - np.median(plain), nearness)
    return {
        "nearness": nearness,
        "centred": _standard(centred),
        "keywords": fit.keywords,
        "phrases": np.log1p(pool.best(pairs)),
    }


def _conversation(fit: MatchFeatures) -> dict[str, Numbers]:
    """Signals from the turns around each candidate, and from the best of its session."""
    pool, lit, held = fit.pool, fit.lit, fit.held
    around = {steps: pool.shifted(held, steps) for steps in _NEARBY}
    nearby = np.max([held, *(share * around[steps] for steps, share in _NEARBY.items())], axis=0)
    return {
        "terms_nearby": (nearby - held) @ fit.rarity,
        "repeats": held * np.maximum(around[-1], around[-2]) @ fit.rarity,
        "session": pool.session_best(lit),
        "answers_previous": fit.short * pool.shifted(lit * pool.has(CandidateFlags.ASKS), -1),
        "next": pool.shifted(lit, 1),
        "two_back": pool.shifted(lit, -2),
        "opens": pool.opens * 1.0,
        "other_speaker": fit.other_speaker,
    }


def _dates(fit: MatchFeatures) -> dict[str, Numbers]:
    """Signals from dates. Things are told soon after they happen, so a span fades past its end."""
    pool = fit.pool
    then = np.zeros(pool.size)
    (rows, lows), (_, highs) = (
        pool.cards.all(FeatureTag.SPAN_START),
        pool.cards.all(FeatureTag.SPAN_END),
    )
    for start, end in _spans(fit.asked.question, pool.days):
        late = (pool.days - end + 1) / TOLD_WITHIN_DAYS
        early = (start - pool.days) / _FORETOLD_WITHIN_DAYS
        then = np.maximum(then, np.exp(-np.maximum(np.maximum(late, early), 0)))
        precise = highs - lows <= max(TOLD_WITHIN_DAYS, end - start) + 1
        then[rows[(lows < end) & (start < highs) & precise]] = 1
    return {"then": then}


def _spans(question: ParsedQuery, days: Integers) -> list[tuple[int, int]]:
    spans = [(span.start.toordinal(), span.end.toordinal()) for span in question.spans]
    if question.any_year:
        for year in {date.fromordinal(day).year for day in np.unique(days).tolist()}:
            for span in question.spans:
                with suppress(ValueError):  # The 29th of February.
                    start = span.start.replace(year=year).toordinal()
                    spans.append((start, start + span.days))
    return spans


def _knowledge(fit: MatchFeatures) -> dict[str, Numbers]:
    """What the asked person has said that is of the sort asked for, or is news."""
    pool, question, own = fit.pool, fit.asked.question, 1 - fit.other_speaker
    wanted = [hashed(type) for type in question.asks_for]
    introduces = _first_in_time(pool, *pool.cards.all(FeatureTag.ENTITY)) > 0
    return {
        "answer_type": own * pool.cards.counts(FeatureTag.TYPE, wanted).any(axis=1),
        "first_mention": own * fit.short * introduces * pool.in_session,
        "preference": own * pool.has(CandidateFlags.STATES_PREFERENCE) * question.about_taste,
        "event": own * fit.short * pool.has(CandidateFlags.TELLS_EVENT),
    }


def _second_hop(fit: MatchFeatures, values: dict[str, Numbers]) -> dict[str, Numbers]:
    """Signals of likeness to the first results, with each memory's own share left out."""
    if not fit.centred:
        return {"like_the_best": np.zeros(fit.pool.size)}
    first = fit.lit + 0.7 * values["session"] + 1.5 * values["terms_nearby"]
    first += 3 * values["then"] + values["answers_previous"] - 2 * values["other_speaker"]
    shares = np.exp(first - first.max()).astype(np.float32)
    shares /= shares.sum()
    own = fit.centred[0][fit.passages]
    likeness = _standard(own @ (shares @ own) - shares * own.any(axis=1))
    return {"like_the_best": likeness * fit.pool.in_session}


def _priors(fit: MatchFeatures) -> dict[str, Numbers]:
    pool = fit.pool
    rows, terms = pool.passages.all(FeatureTag.TERM)
    best = np.zeros(len(pool.owners), bool)
    best[fit.passages] = True
    rows, terms = pool.owners[rows[best[rows]]], terms[best[rows]]
    novelty = _first_in_time(pool, rows, terms) / (np.bincount(rows, minlength=pool.size) + 3)
    return {
        # The best of many passages is high by chance. Past a few, it is no longer chance.
        "passages": np.log(np.minimum(pool.cards.one(FeatureTag.PASSAGES), _MANY_PASSAGES)),
        # Talk comes back to a subject, and its first telling has the details.
        "new_terms": np.where(pool.in_session, novelty, np.median(novelty)),
    }


def _first_in_time(pool: CandidateTable, rows: Integers, values: Integers) -> Integers:
    """How many of each memory's values no earlier candidate has."""
    keys = np.sort(values * pool.size + pool.ranks_in_time[rows])
    firsts = keys[np.diff(keys // pool.size, prepend=-1) > 0] % pool.size
    return np.bincount(firsts, minlength=pool.size)[pool.ranks_in_time]


def _standard(cosines: Sequence[float] | Numbers) -> Numbers:
    """Z-scores, which a small pool can't inflate."""
    offsets = np.asarray(cosines, float) - np.mean(cosines)
    spread = offsets @ offsets + _USUAL_POOL * _USUAL_DEVIATION**2
    return np.asarray(offsets / np.sqrt(spread / (len(offsets) + _USUAL_POOL)))


def _unit(vectors: Vector) -> Vector:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[..., None])
