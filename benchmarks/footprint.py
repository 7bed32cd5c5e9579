"""What a large store takes: time to start, memory, disk, and processor time for each call.

Usage: python benchmarks/footprint.py DATA
"""

import argparse
import asyncio
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil

from benchmarks.conversations import Turn, read_conversations
from benchmarks.harness import BATCH, Api, remember, serving
from benchmarks.large_stores import COPIED, SCOPE, one_scope, turns_of
from benchmarks.recall_speed import RECALL
from synaptome.local.folder import DataFolder
from synaptome.operations.backend import backend_for
from synaptome.settings import load_settings

_STARTS, _SINGLE_WRITES, _BULK_WRITES = 5, 300, 2_000
_SCRATCH = "scratch"
_ERASE = "mutation ($scope: String) { erase(scope: $scope, everything: true) { erased } }"


async def neo4j_boot(store: Path) -> float:
    """Until it answers a query, with nothing beside it."""
    folder, started = DataFolder(store), time.perf_counter()
    with folder.claimed():
        async with backend_for(load_settings(data=store), folder):
            return time.perf_counter() - started


def warm_start(store: Path) -> float:
    """From the command until it answers a query."""
    started = time.perf_counter()
    with serving(store) as api:
        api("{ currentKey { id } }")
        return time.perf_counter() - started


def processor_time(processes: Sequence[psutil.Process], work: Callable[[], int]) -> str:
    """Milliseconds for each of the items that `work` says it did."""
    before = [sum(each.cpu_times()[:2]) for each in processes]
    items = work()
    spent = (sum(each.cpu_times()[:2]) - was for each, was in zip(processes, before, strict=True))
    return " | ".join(f"{seconds * 1000 / items:.1f}" for seconds in spent)


def use(api: Api, store: Path, turns: Sequence[Turn], questions: Sequence[str]) -> None:
    running = DataFolder(store).running()
    assert running
    server = psutil.Process(running.pid)
    processes = [server, *server.children()]

    def recalls(asked: Sequence[str]) -> int:
        return len([api(RECALL, scope=SCOPE, query=question) for question in asked])

    def writes(written: Sequence[Turn], at_once: int) -> int:
        for start in range(0, len(written), at_once):
            remember(api, _SCRATCH, written[start : start + at_once])
        return len(written)

    numbered = [turn.model_copy(update={"id": str(n)}) for n, turn in enumerate(turns)]
    warming, singles = numbered[:_SINGLE_WRITES], numbered[_SINGLE_WRITES : 2 * _SINGLE_WRITES]
    bulk = numbered[2 * _SINGLE_WRITES :][:_BULK_WRITES]
    recalls(questions[::2])
    writes(warming, 1)
    print("| | API | Neo4j |\n|---|---|---|")
    for name, work in {
        "a recall": lambda: recalls(questions[1::2]),
        "a single write": lambda: writes(singles, 1),
        "a memory in bulk": lambda: writes(bulk, BATCH),
    }.items():
        print(f"| CPU ms for {name} | {processor_time(processes, work)} |")
    resident = [each.memory_info().rss / 1e9 for each in processes]
    print(f"| Resident GB ({sum(resident):.2f}) | {' | '.join(f'{gb:.2f}' for gb in resident)} |")
    api(_ERASE, scope=_SCRATCH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--memories", type=int, default=100_000, help="in whole thousands")
    arguments = parser.parse_args()
    conversations = read_conversations(arguments.data)
    turns = turns_of(conversations)
    store = one_scope(turns, arguments.memories)

    starts = [(asyncio.run(neo4j_boot(store)), warm_start(store)) for _ in range(_STARTS)]
    boot, start = map(statistics.median, zip(*starts, strict=True))
    print(f"Neo4j boots in {boot:.1f} s, and the server starts in {start:.1f} s.")
    files = (DataFolder(store).neo4j_home / "data" / "databases").rglob("*")
    size = sum(file.stat().st_size for file in files if file.is_file())
    print(f"A memory takes {size / arguments.memories / 1000:.1f} kB on disk.\n")
    questions = list(dict.fromkeys(q.text for each in conversations for q in each.questions))
    with serving(store, jobs_enabled=False) as api:
        use(api, store, turns[COPIED:], questions)


if __name__ == "__main__":
    main()
