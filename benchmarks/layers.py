"""Evidence sessions among the first five, through HTTP. Usage: python benchmarks/layers.py DATA"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.conversations import Conversation, read_conversations
from benchmarks.harness import Api, add_store_option, load, scope_of, serving
from benchmarks.reporting import print_heading, print_row, timed

Search = Callable[[Api, str, str], list[str]]
"""Given a scope and a query, the names of the first sessions."""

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


def recalled(kind: str, api: Api, scope: str, query: str) -> list[str]:
    hits = api(_RECALL, scope=scope, query=query, filter={"kinds": [kind]})["hits"]
    return list(dict.fromkeys(filter(None, (hit["memory"]["session"] for hit in hits))))[:_FIRST]


_WAYS: dict[str, Search] = {
    "Layered search": layered,
    "Abstracts alone": partial(recalled, "ABSTRACT"),
    "Passages alone": partial(recalled, "MESSAGE"),
}


def measure(api: Api, conversation: Conversation, find: Search) -> Iterator[tuple[float, float]]:
    """For each question: the share of its evidence's sessions that is found, and the time."""
    scope = scope_of(conversation)
    sessions = {turn.id: turn.session for turn in conversation.turns}
    for question in conversation.questions:
        if evidence := {sessions.get(id) for id in question.evidence} - {None}:
            took, found = timed(find, api, scope, question.text)
            yield len(evidence.intersection(found)) / len(evidence), took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="JSON Lines, or locomo10.json")
    add_store_option(parser)
    arguments = parser.parse_args()
    conversations = read_conversations(arguments.data)
    results: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with serving(arguments.store) as api:
        load(api, conversations)
        for conversation in conversations:
            api(_MAINTAIN, scope=scope_of(conversation))
            for name, find in _WAYS.items():
                results[name] += measure(api, conversation, find)
    print_heading("Search", "Questions", "Any evidence session", "Share of them", "p95 ms")
    for name, rows in results.items():
        if rows:
            shares, times = np.transpose(rows)
            cells = f"{np.mean(shares > 0):.3f}", f"{np.mean(shares):.3f}"
            print_row(name, len(rows), *cells, f"{np.percentile(times, 95):.0f}")


if __name__ == "__main__":
    main()
