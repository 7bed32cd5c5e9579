"""Evidence sessions among the first five, through HTTP. Usage: python benchmarks/layers.py DATA"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.conversations import read_conversations
from benchmarks.harness import Api, add_store_option, load, scope_of, serving

_FIRST = 5
_MAINTAIN = (
    "mutation ($scope: String) { maintain(scope: $scope, cycle: LIGHT) { layersRefreshed } }"
)
_LAYERED = """query ($scope: String, $query: String!, $limit: Int!) {
  searchEntries(scope: $scope, query: $query, limit: $limit) { text entry { name } } }"""
_RECALL = """query ($scope: String, $query: String!, $filter: MemoryFilter) {
  recall(scope: $scope, query: $query, filter: $filter, limit: 50) {
    hits { memory { session } } } }"""


def layered(api: Api, scope: str, query: str) -> list[str]:
    return [hit["entry"]["name"] for hit in api(_LAYERED, scope=scope, query=query, limit=_FIRST)]


def abstracts(api: Api, scope: str, query: str) -> list[str]:
    return _recalled(api, scope, query, "ABSTRACT")


def passages(api: Api, scope: str, query: str) -> list[str]:
    return _recalled(api, scope, query, "MESSAGE")


def _recalled(api: Api, scope: str, query: str, kind: str) -> list[str]:
    hits = api(_RECALL, scope=scope, query=query, filter={"kinds": [kind]})["hits"]
    return list(dict.fromkeys(filter(None, (hit["memory"]["session"] for hit in hits))))[:_FIRST]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="JSON Lines, or locomo10.json")
    add_store_option(parser)
    arguments = parser.parse_args()
    conversations = read_conversations(arguments.data)
    ways = {"Layered search": layered, "Abstracts alone": abstracts, "Passages alone": passages}
    results = defaultdict(list)
    with serving(arguments.store) as api:
        load(api, conversations)
        for conversation in conversations:
            scope = scope_of(conversation)
            sessions = {turn.id: turn.session for turn in conversation.turns}
            api(_MAINTAIN, scope=scope)
            for name, find in ways.items():
                for question in conversation.questions:
                    if evidence := {sessions.get(id) for id in question.evidence} - {None}:
                        started = time.perf_counter()
                        found = evidence.intersection(find(api, scope, question.text))
                        milliseconds = (time.perf_counter() - started) * 1000
                        results[name].append(
                            (bool(found), len(found) / len(evidence), milliseconds)
                        )
    print("| Search | Questions | Any evidence session | Share of them | p95 ms |")
    print("|---|---|---|---|---|")
    for name, rows in results.items():
        hit, share, times = zip(*rows, strict=True)
        print(
            f"| {name} | {len(rows)} | {np.mean(hit):.3f} | {np.mean(share):.3f} "
            f"| {np.percentile(times, 95):.0f} |"
        )


if __name__ == "__main__":
    main()
