"""Fits the weights in `domain/ranking.py`, and judges them on conversations left out.

Usage: python benchmarks/fit_ranker.py DATA DATA...
Questions put to another file's conversations are the unrelated ones.
"""

import argparse
import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from benchmarks.conversations import Conversation, read_conversations
from benchmarks.harness import add_store_option, load, scope_of, serving
from domain import ranking
from domain.clock import system_clock
from domain.filters import MemoryFilter
from domain.ranking import Numbers
from domain.scopes import Reach
from graph import memories
from graph.recall import Search
from graph.records import memory_uid
from services.keys import authenticate
from services.recall import POOL, Inquiry
from services.resources import Caller, open_resources
from synaptome.backend import database_beside
from synaptome.local.folder import DataFolder
from synaptome.local.models import load_analyser
from synaptome.settings import load_settings

_SHRINKAGE = 0.001


@dataclass(frozen=True)
class Case:
    file: str
    conversation: str
    signals: Numbers
    relevant: Numbers
    evidence: int
    related: Numbers
    unrelated: Numbers

    def recall(self, weights: Numbers) -> float:
        best = np.argsort(-self.signals @ weights)[:10]
        return float(self.relevant[best].sum() / self.evidence)


async def gather_cases(
    caller: Caller, file: str, conversation: Conversation, stranger: Conversation
) -> list[Case]:
    async def search(asked: Conversation, text: str) -> ranking.Evidence:
        view = caller.reading(scope_of(asked), Reach.SCOPE)
        within = Search(caller.database, caller.resources.slot, view, MemoryFilter(), caller.now)
        return (await Inquiry(caller, within, text).gather(POOL))[0]

    def confidence_signals(evidence: ranking.Evidence) -> Numbers:
        signals = ranking.query_signals(ranking.Fit(evidence))
        return np.concatenate([signals[name] for name in ranking.CONFIDENCE])

    scope = caller.reading(scope_of(conversation), Reach.SCOPE).scope
    cases = []
    for question in (question for question in conversation.questions if question.evidence):
        answers = await memories.by_external_ids(caller.database, scope, question.evidence)
        wanted = set(map(memory_uid, answers))
        evidence = await search(conversation, question.text)
        signals = ranking.signals(evidence, ranking.Fit(evidence))
        cases.append(
            Case(
                file,
                conversation.id,
                signals=np.column_stack([signals[name] for name in ranking.WEIGHTS]),
                relevant=np.array([float(each.uid in wanted) for each in evidence.candidates]),
                evidence=len(set(question.evidence)),
                related=confidence_signals(evidence),
                unrelated=confidence_signals(await search(stranger, question.text)),
            )
        )
    return cases


def shares_of(cases: Sequence[Case]) -> Numbers:
    """A small file counts for nearly as much as a large one."""
    sizes = Counter(case.file for case in cases)
    shares = np.array([sizes[case.file] ** -0.7 for case in cases])
    return np.asarray(shares / shares.sum())


def fit_weights(cases: Sequence[Case]) -> Numbers:
    """Softmax over each question's candidates."""
    cases = [case for case in cases if case.relevant.any()]
    shares = shares_of(cases)

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        total, gradient = _SHRINKAGE * weights @ weights, 2 * _SHRINKAGE * weights
        for case, share in zip(cases, shares, strict=True):
            chances, target = softmax(case.signals @ weights), case.relevant / case.relevant.sum()
            total -= share * target @ np.log(chances + 1e-300)
            gradient += share * (chances - target) @ case.signals
        return float(total), gradient

    return np.asarray(minimize(loss, np.zeros(len(ranking.WEIGHTS)), jac=True, method="L-BFGS-B").x)


def fit_confidence(cases: Sequence[Case]) -> Numbers:
    """Logistic regression between questions put to their own conversation and to another."""
    related, unrelated = (
        np.stack([c.related for c in cases]),
        np.stack([c.unrelated for c in cases]),
    )
    shares = shares_of(cases)

    def loss(weights: Numbers) -> float:
        misses = np.logaddexp(0, -related @ weights) + np.logaddexp(0, unrelated @ weights)
        return float(shares @ misses + _SHRINKAGE * weights[1:] @ weights[1:])

    weights: Numbers = minimize(loss, np.zeros(related.shape[1])).x
    above = [np.mean(expit(each @ weights) >= 0.5) for each in (related, unrelated)]
    print("Best score of 0.5 or more: {:.3f} of related, {:.3f} of unrelated".format(*above))
    return weights


async def collect(store: Path, files: dict[str, list[Conversation]]) -> list[Case]:
    settings, cases = load_settings(data=store), []
    secret = DataFolder(store).key_file.read_text().strip()
    with closing(load_analyser(settings.embedder, settings.extraction, settings.fetch)) as analyser:
        async with database_beside(settings) as database:
            resources = await open_resources(
                database, analyser, settings.limits, settings.tuning, system_clock
            )
            caller = await authenticate(resources, f"Bearer {secret}")
            for file, conversations in files.items():
                others = [each for name in files if name != file for each in files[name]]
                for index, conversation in enumerate(conversations):
                    cases += await gather_cases(
                        caller, file, conversation, others[index % len(others)]
                    )
    return cases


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
        cases = asyncio.run(collect(arguments.store, files))
    weights = fit_weights(cases)
    without = {
        name: fit_weights([case for case in cases if case.conversation != name])
        for name in {case.conversation for case in cases}
    }
    for file in files:
        own = [case for case in cases if case.file == file]
        fitted = np.mean([case.recall(weights) for case in own])
        unseen = np.mean([case.recall(without[case.conversation]) for case in own])
        print(f"{file}: recall@10 {fitted:.3f}; with each conversation left out, {unseen:.3f}")
    print("WEIGHTS =", dict(zip(ranking.WEIGHTS, weights.round(2).tolist(), strict=True)))
    confidence = fit_confidence(cases).round(2).tolist()
    print("CONFIDENCE =", dict(zip(ranking.CONFIDENCE, confidence, strict=True)))


if __name__ == "__main__":
    main()
