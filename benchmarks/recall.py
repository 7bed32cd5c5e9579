"""Evidence recall@10, MRR and latency, through HTTP. Usage: python benchmarks/recall.py DATA..."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.conversations import Conversation, read_conversations
from benchmarks.harness import Api, add_store_option, load, scope_of, serving
from benchmarks.reporting import grouped, print_heading, print_row, timed

_WARM_UP = 10
_RECALL = """query (
    $scope: String, $query: String!, $effort: Effort! = FAST, $options: RecallOptions) {
  recall(scope: $scope, query: $query, limit: 10, effort: $effort, options: $options) {
    hits { memory { externalId } } } }"""


def measure(
    api: Api, conversations: Sequence[Conversation], **arguments: object
) -> dict[str, list[tuple[float, float, float]]]:
    """For each kind of question, and for all: each one's recall, reciprocal rank and time."""
    # With turns, not questions, so that no question is asked twice.
    scope = scope_of(conversations[0])
    for turn in conversations[0].turns[:_WARM_UP]:
        api(_RECALL, scope=scope, query=turn.text[:200], **arguments)
    results = []
    for conversation in conversations:
        scope = scope_of(conversation)
        for question in conversation.answerable:
            took, reply = timed(api, _RECALL, scope=scope, query=question.text, **arguments)
            evidence = set(question.evidence)
            ids = [hit["memory"]["externalId"] for hit in reply["hits"]]
            ranks = [rank for rank, id in enumerate(ids, 1) if id in evidence]
            reciprocal = 1 / ranks[0] if ranks else 0.0
            results.append((question.kind, (len(ranks) / len(evidence), reciprocal, took)))
    return grouped(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="JSON Lines, or locomo10.json")
    add_store_option(parser)
    arguments = parser.parse_args()
    files = {path: read_conversations(path) for path in arguments.data}
    with serving(arguments.store) as api:
        for path, conversations in files.items():
            load(api, conversations)
            print(f"\n{path.name}: {', '.join(each.id for each in conversations)}\n")
            print_heading("Kind", "Questions", "Recall@10", "MRR@10", "p50 ms", "p95 ms")
            for kind, results in measure(api, conversations).items():
                recall, reciprocal, _ = np.mean(results, axis=0)
                p50, p95 = np.percentile([took for *_, took in results], [50, 95])
                cells = f"{recall:.3f}", f"{reciprocal:.3f}", f"{p50:.0f}", f"{p95:.0f}"
                print_row(kind, len(results), *cells)


if __name__ == "__main__":
    main()
