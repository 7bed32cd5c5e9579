"""A FAST recall through HTTP, against a bare embedding of the same question.

Usage: python benchmarks/recall_speed.py DATA
"""

import argparse
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.conversations import read_conversations
from benchmarks.harness import add_store_option, load, scope_of, serving
from benchmarks.reporting import print_heading, print_row, timed
from benchmarks.samples import load_bare_embedder

RECALL = """query ($scope: String, $query: String!) {
  recall(scope: $scope, query: $query) { hits { score excerpt memory { id } } } }"""
_BLOCK = 40
_PAUSE_SECONDS = 0.3


def milliseconds(
    call: Callable[[str, str], object], asked: Sequence[tuple[str, str]]
) -> list[float]:
    time.sleep(_PAUSE_SECONDS)  # PyTorch's threads spin after a call.
    return [timed(call, scope, text)[0] for scope, text in asked]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--warm-up", type=int, default=2_000, help="recalls that aren't timed")
    add_store_option(parser)
    arguments = parser.parse_args()
    conversations = read_conversations(arguments.data)
    scopes = [(scope_of(each), each) for each in conversations]
    asked = list({q.text: (scope, q.text) for scope, c in scopes for q in c.questions}.values())
    turns = [(scope, t.text[:80]) for scope, c in scopes for t in c.turns if t.text[:80].strip()]
    model, ours, bare = load_bare_embedder(), [], []
    with serving(arguments.store) as api:
        load(api, conversations)

        def recall(scope: str, text: str) -> object:
            return api(RECALL, scope=scope, query=text)

        # With turns, which also pushes any question out of the server's cache.
        milliseconds(recall, list(islice(cycle(turns), arguments.warm_up)))
        for start in range(0, len(asked), _BLOCK):
            ours += milliseconds(recall, asked[start : start + _BLOCK])
            bare += milliseconds(lambda _, text: model.encode(text), asked[start : start + _BLOCK])
    p50, p95, floor = *np.percentile(ours, [50, 95]), np.median(bare)
    print_heading("Questions", "p50 ms", "p95 ms", "Bare `encode`", "Ratio")
    print_row(len(ours), f"{p50:.1f}", f"{p95:.1f}", f"{floor:.1f}", f"{p50 / floor:.2f}")


if __name__ == "__main__":
    main()
