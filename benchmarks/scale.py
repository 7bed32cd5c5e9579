"""A write, a recall, an erasure and a light cycle in a large store, over the same in a small one.

Usage: python benchmarks/scale.py DATA [--memories 10000 100000 | --scopes 1 50000]
"""

import argparse
import asyncio
import secrets
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.conversations import Turn, read_conversations
from benchmarks.harness import Api, serving
from benchmarks.inside import SetClock, caller_beside
from benchmarks.large_stores import COPIED, SCOPE, many_scopes, one_scope, turns_of
from benchmarks.recall_speed import RECALL
from domain.core.clock import system_clock
from domain.operations.jobs import Cycle
from services.operations import maintenance
from services.resources import Resources

_WARM_UP_ROUNDS, _ROUNDS, _CALLS = 12, 12, 25
_IDLE = timedelta(hours=2)
_REMEMBER = """mutation ($scope: String, $memory: MemoryInput!) {
  remember(scope: $scope, memories: [$memory]) { memories { id } } }"""
_ERASE = "mutation ($scope: String, $id: ID!) { erase(scope: $scope, ids: [$id]) { erased } }"


@dataclass
class Store:
    api: Api
    resources: Resources
    clock: SetClock
    milliseconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.milliseconds[what].append((time.perf_counter() - started) * 1000)

    async def converse(self, turns: Sequence[Turn], questions: Sequence[str]) -> None:
        """Writes a session, asks, lets the jobs see to it, and leaves the store as it was."""
        session, ids = secrets.token_hex(8), []
        for turn in turns:
            memory = {"text": turn.text, "speaker": turn.speaker, "session": session}
            with self.timing("Write"):
                ids.append(self.api(_REMEMBER, scope=SCOPE, memory=memory)["memories"][0]["id"])
        for question in questions:
            with self.timing("Recall"):
                assert self.api(RECALL, scope=SCOPE, query=question)["hits"]
        self.clock.now = system_clock() + _IDLE
        with self.timing("Light cycle"):
            assert await maintenance.run_cycle(Cycle.LIGHT, self.resources) is None
        for id in ids:
            with self.timing("Erase"):
                assert self.api(_ERASE, scope=SCOPE, id=id)["erased"] == 1


async def compare(folders: Sequence[Path], turns: Sequence[Turn], questions: Sequence[str]) -> None:
    async with AsyncExitStack() as stack:
        stores = []
        for folder in folders:
            api, clock = stack.enter_context(serving(folder, jobs_enabled=False)), SetClock()
            caller = await stack.enter_async_context(caller_beside(folder, clock))
            stores.append(Store(api, caller.resources, clock))
        for number in range(_WARM_UP_ROUNDS + _ROUNDS):
            share = slice(number * _CALLS, (number + 1) * _CALLS)
            for store in stores if number % 2 else reversed(stores):
                if number == _WARM_UP_ROUNDS:
                    store.milliseconds.clear()
                await store.converse(turns[share], questions[share])
    small, large = (store.milliseconds for store in stores)
    print(f"\n| p50 (p95) ms | {folders[0].name} | {folders[1].name} | Ratio |\n|---|---|---|---|")
    for what in small:
        (a, a95), (b, b95) = (np.percentile(each[what], [50, 95]) for each in (small, large))
        print(f"| {what} | {a:.1f} ({a95:.1f}) | {b:.1f} ({b95:.1f}) | {b / a:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    sizes = parser.add_mutually_exclusive_group()
    sizes.add_argument(
        "--memories", type=int, nargs=2, default=[10_000, 100_000], help="in whole thousands"
    )
    sizes.add_argument("--scopes", type=int, nargs=2, help="among which one of 100 is measured")
    arguments = parser.parse_args()
    conversations = read_conversations(arguments.data)
    turns = turns_of(conversations)
    questions = list(dict.fromkeys(q.text for each in conversations for q in each.questions))
    if arguments.scopes:
        folders = [many_scopes(turns, count) for count in arguments.scopes]
    else:
        folders = [one_scope(turns, size) for size in arguments.memories]
    asyncio.run(compare(folders, turns[COPIED:], questions))


if __name__ == "__main__":
    main()
