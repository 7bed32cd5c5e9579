"""Puts what holds above what it replaced, or below it when the question is about the past."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from domain.recall.cards import Integers
from domain.recall.pool import CandidateFact, CandidateFlags, Numbers, Successor
from domain.recall.questions import Era, ParsedQuery, Shape
from domain.recall.signals import MatchFeatures

_ONE_STATEMENT = 80
"""Characters. A longer memory may have been found for something else that it says."""
_OUTDATED_PENALTY = 1.0
_STEP = 0.02
_CONTENDING = 3
"""Only among so many best hits does a faint sign of a change bring up the later memory."""
_PLAUSIBLE = 0.2
"""Below this confidence, the later memory must be among those hits too."""
_LIKELY = 0.6
_NEAR_ENOUGH = 0.5
_SLIGHT = 0.1


class _Succession(NamedTuple):
    """From a row to that of a successor, and the passage of it to show."""

    row: int
    marks: bool
    confidence: float
    start: int | None


def current_first(
    fit: MatchFeatures, logits: Numbers, feedback: Numbers, starts: Integers, as_of: bool
) -> tuple[Numbers, Integers]:
    """The new logits, and the start of each row's passage to show.

    `feedback` is its part in each logit, which outweighs a faint sign of a change.
    """
    pool, moved, starts = fit.pool, logits.copy(), starts.copy()
    contending = np.sort(logits)[-_CONTENDING:][0]
    replaced = (pool.facts.keys() | pool.successors.keys()) & pool.rows.keys()
    # From the earliest on, so that a chain hands its place down to its end.
    for row in sorted(
        map(pool.rows.__getitem__, replaced), key=lambda row: pool.ranks_in_time[row]
    ):
        every = list(_steps(fit, row, starts[row]))
        steps = [step for step in every if step.marks] or [
            step
            for step in every
            if moved[row] >= contending
            and feedback[step.row] >= feedback[row] - _SLIGHT
            and (step.confidence >= _PLAUSIBLE or logits[step.row] >= contending)
            and (step.confidence >= _LIKELY or not _is_exact(fit, row, step.row))
        ]
        era, place = Era.NOW if as_of else _era(fit, row), moved[row]
        for step in steps:
            if era is Era.NOW:
                wanted = place + _STEP * (1 + step.confidence)
            else:
                wanted = place - _OUTDATED_PENALTY if step.marks else -np.inf
            if wanted > moved[step.row]:
                moved[step.row] = wanted
                starts[step.row] = starts[step.row] if step.start is None else step.start
            elif era is Era.BEFORE and step.marks:
                moved[row] = max(moved[row], logits[step.row] + _STEP)
        if era is Era.NOW and any(step.marks for step in steps):
            moved[row] -= _OUTDATED_PENALTY
    return moved, starts


def is_asked(fact: CandidateFact, question: ParsedQuery) -> bool:
    """Whether the query has more of the fact than its subject. "I" is a subject, but no term."""
    return fact.terms + question.first_person > 1


def is_answer(fact: CandidateFact, question: ParsedQuery) -> bool:
    """Whether a fact answers the query. A question may have its words, but makes no fact."""
    return fact.terms == len(question.terms) and is_asked(fact, question)


def _is_exact(fit: MatchFeatures, row: int, later: int) -> bool:
    """Whether a hit fits so plainly that a faint sign of a change must not displace it."""
    question, facts = fit.asked.question, fit.pool.facts.get(fit.pool.candidates[row].uid, ())
    by_name = question.shape is Shape.IDENTIFIER or fit.names[row] > fit.names[later]
    return bool(by_name) or any(is_answer(fact, question) for fact in facts)


def _era(fit: MatchFeatures, row: int) -> Era:
    """The time that a query asks about. A past tense may only mirror the memory's."""
    question = fit.asked.question
    mirrors = fit.pool.has(CandidateFlags.TELLS_EVENT)[row] and "DATE" not in question.asks_for
    return Era.NOW if question.era is Era.PAST and mirrors else question.era


def _steps(fit: MatchFeatures, row: int, start: int) -> Iterator[_Succession]:
    pool, question, uid = fit.pool, fit.asked.question, fit.pool.candidates[row].uid
    for fact in pool.facts.get(uid, ()):
        later = pool.rows.get(fact.replaced_by or "", row)
        asked = pool.lengths[row] <= _ONE_STATEMENT or is_asked(fact, question)
        linked = any(each.uid == fact.replaced_by for each in pool.successors.get(uid, ()))
        if fact.outdated and later != row and asked and (is_asked(fact, question) or not linked):
            yield _Succession(later, True, 1.0, None)
    for each in pool.successors.get(uid, ()):
        later = pool.rows.get(each.uid, row)
        if later != row and _is_about(fit, each, row, later, start):
            yield _Succession(later, each.marks, each.confidence, each.later_start)


def _is_about(fit: MatchFeatures, successor: Successor, row: int, later: int, start: int) -> bool:
    """Whether the memory was found for its outdated part, and not for another."""
    if not successor.partial:
        return True
    if successor.earlier_start not in (None, start):
        return False
    if successor.terms is not None and (held := fit.held[row].sum()):
        return bool(2 * successor.terms >= held)
    return bool(fit.nearness[later] >= _NEAR_ENOUGH * fit.nearness[row])
