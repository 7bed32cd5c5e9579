"""Fits the weights in `domain/recall/ranking.py`, and judges them on conversations left out.

Usage: python benchmarks/fit_ranker.py DATA DATA...
Questions put to the other files' conversations are the unrelated ones.
"""

import argparse
import asyncio
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.conversations import Conversation, read_conversations
from benchmarks.harness import add_store_option, load, scope_of, serving
from benchmarks.inside import caller_beside
from benchmarks.reporting import print_heading, print_row
from domain.core.scopes import Reach
from domain.recall.context import MIN_SCORE
from domain.recall.pool import CandidateData, CandidateTable, Numbers
from domain.recall.ranking import CONFIDENCE, WEIGHTS, routed
from domain.recall.signals import MatchFeatures, query_signals, signals
from graph.memories import memories
from graph.memories.records import memory_uid
from services.recall.candidates import find_candidates
from services.recall.search import features_of, parse_query
from services.resources import Caller

_SHRINKAGE = 0.001
_PUT_ELSEWHERE = 40
_UNRELATED_ODDS = 4
"""An agent asks at every turn, and most turns have nothing to do with what it remembers."""
_NAMES = [(stage, name) for stage, names in WEIGHTS.items() for name in names]


@dataclass(frozen=True)
class Case:
    file: str
    conversation: str
    kind: str
    fit: MatchFeatures
    relevant: Numbers
    evidence: int
    unrelated: dict[str, MatchFeatures]
    """By the file that it was put to."""

    def columns(self) -> Numbers:
        values, shape = signals(self.fit), self.fit.asked.question.shape
        return np.column_stack([routed(shape, stage) * values[name] for stage, name in _NAMES])

    def recall(self, logits: Numbers) -> float:
        return float(self.relevant[np.argsort(-logits)[:10]].sum() / self.evidence)


async def gather_cases(
    caller: Caller, file: str, conversation: Conversation, strangers: dict[str, Conversation]
) -> list[Case]:
    async def search(asked: Conversation, text: str) -> MatchFeatures:
        request = parse_query(caller, caller.reading(scope_of(asked), Reach.SCOPE), text)
        return features_of(request, *await find_candidates(request))

    scope, cases = caller.reading(scope_of(conversation), Reach.SCOPE).scope, []
    questions = conversation.answerable
    elsewhere = questions[:: len(questions) // _PUT_ELSEWHERE + 1]
    for question in questions:
        answers = await memories.by_external_ids(caller.database, scope, question.evidence)
        fit = await search(conversation, question.text)
        relevant = fit.pool.column(dict.fromkeys(map(memory_uid, answers), 1.0))
        size, others = len(set(question.evidence)), strangers if question in elsewhere else {}
        unrelated = {name: await search(other, question.text) for name, other in others.items()}
        cases.append(Case(file, conversation.id, question.kind, fit, relevant, size, unrelated))
    return cases


def shares_of(cases: Sequence[Case]) -> Numbers:
    """A small file counts for nearly as much as a large one."""
    sizes = Counter(case.file for case in cases)
    shares = np.array([sizes[case.file] ** -0.7 for case in cases])
    return np.asarray(shares / shares.sum())


def fit_weights(cases: Sequence[Case], columns: Sequence[Numbers], start: Numbers) -> Numbers:
    """Softmax over each question's candidates, by damped Newton steps."""
    kept = [n for n, case in enumerate(cases) if case.relevant.any()]
    sizes, shares = [len(columns[n]) for n in kept], shares_of([cases[n] for n in kept])
    firsts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(kept)), sizes)
    x = np.concatenate([columns[n] for n in kept])
    target = np.concatenate([cases[n].relevant / cases[n].relevant.sum() for n in kept])
    weights, distance = start, 1.0
    while distance > 0.005:
        logits = x @ weights
        chances = np.exp(logits - np.maximum.reduceat(logits, firsts)[owners])
        chances /= np.add.reduceat(chances, firsts)[owners]
        weighted = x * chances[:, None]
        means = np.add.reduceat(weighted, firsts)
        gradient = shares[owners] * (chances - target) @ x + 2 * _SHRINKAGE * weights
        hessian = weighted.T * shares[owners] @ x - means.T * shares @ means
        step = np.linalg.solve(hessian + 2 * _SHRINKAGE * np.eye(len(weights)), gradient)
        distance = float(np.sqrt(gradient @ step))
        weights = weights - step / (1 + 2 * distance)
    return weights


def left_out(cases: Sequence[Case], columns: Sequence[Numbers], weights: Numbers) -> list[Numbers]:
    """Each case's logits, by weights that were fitted without its conversation."""
    without = {}
    for name in {case.conversation for case in cases}:
        rest = [n for n, case in enumerate(cases) if case.conversation != name]
        without[name] = fit_weights([cases[n] for n in rest], [columns[n] for n in rest], weights)
    return [each @ without[case.conversation] for case, each in zip(cases, columns, strict=True)]


def cut_down(fit: MatchFeatures, keep: Numbers, chance: random.Random) -> MatchFeatures:
    """As if the scope had only those to `keep`, and a few others."""
    every = fit.pool.candidates
    few = chance.sample(every, min(len(every), chance.choice((2, 5, 10))))
    few += [every[row] for row in np.flatnonzero(keep)]
    return MatchFeatures(fit.asked, CandidateTable(CandidateData({each.uid: each for each in few})))


def fit_confidence(cases: Sequence[Case]) -> Numbers:
    """Logistic regression between questions put to their own conversation and to another."""
    groups: dict[tuple[str, str, str], list[MatchFeatures]] = defaultdict(list)
    chance = random.Random(0)
    for case in cases:
        for target, fit in ({case.file: case.fit} | case.unrelated).items():
            groups[case.file, target, "whole"].append(fit)
            if not fit.pool.in_session.all():
                keep = case.relevant if fit is case.fit else np.zeros(0)
                groups[case.file, target, "cut down"].append(cut_down(fit, keep, chance))
    columns = {
        key: np.array([[query_signals(fit)[name][0] for name in CONFIDENCE] for fit in fits])
        for key, fits in groups.items()
    }
    related = [x for (file, target, _), x in columns.items() if file == target]
    unrelated = [x for (file, target, _), x in columns.items() if file != target]

    def loss(weights: Numbers) -> float:
        missed = np.mean([np.logaddexp(0, -x @ weights).mean() for x in related])
        taken = np.mean([np.logaddexp(0, x @ weights).mean() for x in unrelated])
        return float(missed + taken + _SHRINKAGE * weights[1:] @ weights[1:])

    weights: Numbers = minimize(loss, np.zeros(len(CONFIDENCE))).x
    weights[0] -= np.log(_UNRELATED_ODDS)
    for (file, target, size), x in columns.items():
        share = np.mean(expit(x @ weights) >= MIN_SCORE)
        print(f"{file} put to {target}, {size}: {share:.1%} get a context")
    return weights


async def collect(store: Path, files: dict[str, list[Conversation]]) -> list[Case]:
    cases = []
    async with caller_beside(store) as caller:
        for file, conversations in files.items():
            for n, conversation in enumerate(conversations):
                others = {name: each[n % len(each)] for name, each in files.items() if name != file}
                cases += await gather_cases(caller, file, conversation, others)
    return cases


def report(cases: Sequence[Case]) -> None:
    columns = [case.columns() for case in cases]
    weights = fit_weights(cases, columns, np.array([WEIGHTS[s][name] for s, name in _NAMES]))
    unseen = left_out(cases, columns, weights)
    print_heading("Set", "Kind", "Fitted", "Each conversation left out")
    for file, kind in sorted({(c.file, k) for c in cases for k in (c.kind, "all")}):
        own = [n for n, c in enumerate(cases) if c.file == file and kind in (c.kind, "all")]
        fitted = np.mean([cases[n].recall(columns[n] @ weights) for n in own])
        apart = np.mean([cases[n].recall(unseen[n]) for n in own])
        print_row(file, kind, f"{fitted:.3f}", f"{apart:.3f}")
    fitted_weights = zip(_NAMES, weights.round(2).tolist(), strict=True)
    print("WEIGHTS =", {name: weight for (_, name), weight in fitted_weights})
    confidence = fit_confidence(cases).round(2).tolist()
    print("CONFIDENCE =", dict(zip(CONFIDENCE, confidence, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    add_store_option(parser)
    arguments = parser.parse_args()
    files = {path.name: read_conversations(path) for path in arguments.data}
    if len(files) < 2:
        parser.error("give two files or more, of different kinds")
    with serving(arguments.store) as api:
        load(api, [conversation for each in files.values() for conversation in each])
        report(asyncio.run(collect(arguments.store, files)))


if __name__ == "__main__":
    main()
