"""Searching episodes, facts and procedures in a large scope, and consolidating, through HTTP.

Usage: python benchmarks/experience.py [--episodes 10000]
The scope also gets five facts for each episode, and a procedure for every twenty.
"""

import argparse
import asyncio
import random
import uuid
from pathlib import Path

import numpy as np

from benchmarks.experience_data import FACTS_PER_EPISODE, FACTS_PER_SUBJECT, episode, fill, task
from benchmarks.harness import Api, serving
from benchmarks.operations import count_memories, record_episodes
from benchmarks.reporting import print_heading, print_row, timed

_WARM_UP = 100

_SEARCHES = {
    "Episode search": "searchEpisodes(scope: $scope, query: $q) { score episode { task outcome } }",
    "Episode search, among failures": "searchEpisodes(scope: $scope, query: $q, "
    "filter: {outcomes: [FAILURE]}) { score episode { task outcome } }",
    "Fact search, by common words": "facts(scope: $scope, query: $q) { nodes { subject object } }",
    "The same with its count": "facts(scope: $scope, query: $q) { totalCount nodes { object } }",
    "Fact search, by subject": "facts(scope: $scope, subject: $q) { totalCount nodes { object } }",
    "Procedure match": "searchProcedures(scope: $scope, query: $q) "
    "{ score procedure { name steps outcomes { successRate } } }",
}
_CONSOLIDATE = """mutation ($scope: String) {
  maintain(scope: $scope, cycle: HEAVY) { lessonsLearned proceduresLearned } }"""


def search(api: Api, scope: str, episodes: int, queries: int) -> None:
    chance, subjects = random.Random(1), max(1, FACTS_PER_EPISODE * episodes // FACTS_PER_SUBJECT)
    print()
    print_heading("Measure", "p50 ms", "p95 ms")
    for name, field in _SEARCHES.items():
        document, times = f"query ($scope: String, $q: String!) {{ {field} }}", []
        for _ in range(min(_WARM_UP, queries) + queries):
            asked = f"team{chance.randrange(subjects)}" if "subject:" in field else task(chance)
            times.append(timed(api, document, scope=scope, q=asked)[0])
        p50, p95 = np.percentile(times[-queries:], [50, 95])
        print_row(name, f"{p50:.1f}", f"{p95:.1f}")


def consolidate(api: Api, count: int) -> None:
    """In a scope of their own, read by the real models, so that every run has the same work."""
    chance, scope = random.Random(2), f"consolidation/{uuid.uuid4()}"
    inputs = [
        {"task": e.task, "taskType": e.task_type, "outcome": e.outcome.name, "lessons": e.lessons}
        | {"actions": [{"name": name} for name in e.steps]}
        for e in (episode(chance) for _ in range(count))
    ]
    took, _ = timed(record_episodes, api, scope, inputs)
    print(f"\nRecording {count:,} episodes: {took / 1000:.1f} s")
    took, report = timed(api, _CONSOLIDATE, scope=scope)
    print(f"The heavy cycle over them: {took / 1000:.1f} s, {report}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--queries", type=int, default=200)
    kept = Path(__file__).parent.parent / ".benchmarks" / "experience"
    parser.add_argument("--store", type=Path, default=kept, help="a data folder of its own")
    arguments = parser.parse_args()
    size, scope = arguments.episodes, f"experience/{arguments.episodes}"
    with serving(arguments.store) as api:
        stored = count_memories(api, scope)
        asyncio.run(fill(arguments.store, scope, size, stored))
        search(api, scope, size, arguments.queries)
        consolidate(api, min(size, 1_000))


if __name__ == "__main__":
    main()
