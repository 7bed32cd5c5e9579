"""Fits `RERANKER_WEIGHT` in `domain/recall/ranking.py`, and judges it on conversations left out.

Usage: python benchmarks/fit_reranker.py DATA... [--every N]
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.conversations import Conversation, read_conversations
from benchmarks.harness import Api, add_store_option, load, scope_of, serving
from domain.recall.pool import Numbers
from domain.recall.ranking import RERANKER_WEIGHT
from services.recall.search import RERANKED

_RECALL = """query ($scope: String, $query: String!, $limit: Int!) {
  recall(scope: $scope, query: $query, limit: $limit, effort: THOROUGH) {
    hits { memory { externalId } explain { signals { stage effect } } } } }"""


class Case(NamedTuple):
    """`columns` are each hit's logit without the reranker, and the reranker's own."""

    file: str
    conversation: str
    columns: Numbers
    relevant: Numbers
    evidence: int

    def recall(self, weight: float) -> float:
        best = np.argsort(-self.columns @ [1, weight])[:10]
        return float(self.relevant[best].sum() / self.evidence)


def cases_of(api: Api, file: str, conversation: Conversation, every: int) -> Iterator[Case]:
    scope = scope_of(conversation)
    for question in conversation.answerable[::every]:
        hits = api(_RECALL, scope=scope, query=question.text, limit=RERANKED)["hits"]
        columns = np.zeros((len(hits), 2))
        for row, hit in enumerate(hits):
            for signal in hit["explain"]["signals"]:
                columns[row, int(signal["stage"] == "RERANKER")] += signal["effect"]
        relevant = np.array([hit["memory"]["externalId"] in question.evidence for hit in hits])
        scaled = columns / [1, RERANKER_WEIGHT]
        yield Case(file, conversation.id, scaled, relevant * 1.0, len(set(question.evidence)))


def fit(cases: Sequence[Case]) -> float:
    """The ratio of the two columns' weights in a softmax over each question's hits."""

    def loss(weights: Numbers) -> float:
        return -sum(
            float(case.relevant @ log_softmax(case.columns @ weights)) / case.evidence
            for case in cases
        )

    first, second = minimize(loss, np.array([1, RERANKER_WEIGHT])).x
    return float(second / first)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth question")
    add_store_option(parser)
    arguments, cases = parser.parse_args(), list[Case]()
    with serving(arguments.store) as api:
        for path in arguments.data:
            load(api, conversations := read_conversations(path))
            for conversation in conversations:
                cases += cases_of(api, path.name, conversation, arguments.every)
    without = {
        name: fit([case for case in cases if case.conversation != name])
        for name in {case.conversation for case in cases}
    }
    for path in arguments.data:
        own = [case for case in cases if case.file == path.name]
        fast = np.mean([case.recall(0) for case in own])
        unseen = np.mean([case.recall(without[case.conversation]) for case in own])
        print(f"{path.name}: {fast:.3f} without; {unseen:.3f} with each conversation left out")
    print(f"RERANKER_WEIGHT = {fit(cases):.2f}")


if __name__ == "__main__":
    main()
