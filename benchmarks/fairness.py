"""One tenant's recalls beside another's bulk import, over the same on an idle server.

Usage: python benchmarks/fairness.py DATA
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.conversations import Turn, read_conversations
from benchmarks.harness import BATCH, Api, load, scope_of, serving
from benchmarks.recall_speed import RECALL
from benchmarks.write_speed import unseen_turns
from synaptome.local.folder import DataFolder

_PROGRAM = (sys.executable, "-m", "synaptome")
_LONGEST_THOUGHT = 0.1
"""Seconds between two recalls, at random, so that they meet every part of the import's work."""
_STATISTICS = "{ stats(reach: SUBTREE) { memories pending } }"

Questions = Iterator[tuple[str, str]]


def recall_for(api: Api, questions: Questions, seconds: float) -> list[float]:
    """The milliseconds of each."""
    chance, times, end = random.Random(0), [], time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(chance.uniform(0, _LONGEST_THOUGHT))
        scope, text = next(questions)
        started = time.perf_counter()
        api(RECALL, scope=scope, query=text)
        times.append((time.perf_counter() - started) * 1000)
    return times


def endless(turns: Sequence[Turn]) -> Iterator[dict[str, object]]:
    for number, turn in enumerate(cycle(turns)):
        lap = number // len(turns)
        yield turn.model_dump(mode="json", exclude={"id"}) | {
            "text": f"{turn.text} ({lap})",
            "session": f"{lap}/{turn.session}",
        }


@contextmanager
def importing(url: str, key: str, file: Path, models_first: bool) -> Iterator[None]:
    """In a process of its own, which must outlast the block."""
    by_batches = (sys.executable, __file__, "--send")
    command = (*by_batches, file) if models_first else (*_PROGRAM, "import", file)
    variables = os.environ | {"SYNAPTOME_URL": url, "SYNAPTOME_API_KEY": key}
    with subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not progress_of(Api(url, key))[0]:
                time.sleep(0.5)
            yield
            if process.poll() is not None:
                sys.exit(f"The import ended early, with status {process.returncode}.")
        finally:
            process.kill()


def send(file: Path) -> None:
    api = Api(os.environ["SYNAPTOME_URL"], os.environ["SYNAPTOME_API_KEY"])
    document = "mutation ($all: [MemoryInput!]!) { remember(memories: $all) { memories { id } } }"
    memories = [json.loads(line) for line in file.read_text().splitlines()]
    for start in range(0, len(memories), BATCH):
        api(document, all=memories[start : start + BATCH])


def progress_of(api: Api) -> tuple[int, int]:
    """The memories that are stored, and those of them that the models have read."""
    counts = api(_STATISTICS)
    return counts["memories"], counts["memories"] - counts["pending"]


def new_tenant(store: Path) -> str:
    command = (*_PROGRAM, "key", "create", f"--data={store}", f"--tenant={uuid.uuid4().hex}")
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout.strip()


def measure(api: Api, questions: Questions, folder: Path, seconds: float) -> None:
    running = DataFolder(folder / "data").running()
    assert running
    keys = [new_tenant(folder / "data") for _ in range(2)]
    idle = np.percentile(recall_for(api, questions, seconds), [50, 95])
    print("| Beside | p50 ms | p95 ms | Ratio of p95 | Stored a second | Read a second |")
    print(f"|---|---|---|---|---|---|\n| Nothing | {idle[0]:.1f} | {idle[1]:.1f} | | | |")

    def report(label: str, key: str) -> None:
        other = Api(running.url, key)
        before = progress_of(other)
        p50, p95 = np.percentile(recall_for(api, questions, seconds), [50, 95])
        stored, read = (np.array(progress_of(other)) - before) / seconds
        ratio = p95 / idle[1]
        print(f"| {label} | {p50:.1f} | {p95:.1f} | {ratio:.2f} | {stored:.0f} | {read:.0f} |")

    with importing(running.url, keys[0], folder / "turns.jsonl", models_first=True):
        report(f"`remember`, {BATCH} at a time", keys[0])
    with importing(running.url, keys[1], folder / "turns.jsonl", models_first=False):
        report("`synaptome import`", keys[1])
    report("The backlog that it leaves the models", keys[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=30, help="of each measure")
    parser.add_argument("--records", type=int, default=30_000, help="more than it can import")
    parser.add_argument("--conversations", type=int, default=2, help="to recall from")
    parser.add_argument("--send", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.send:
        send(arguments.data)
        return
    conversations = read_conversations(arguments.data)[: arguments.conversations]
    asked = [(scope_of(each), q.text) for each in conversations for q in each.questions]
    # Numbered, so that no embedding comes from the server's cache.
    questions = ((scope, f"{text} (q{n})") for n, (scope, text) in enumerate(cycle(asked)))
    with tempfile.TemporaryDirectory() as name:
        folder, records = Path(name), endless(unseen_turns(arguments.data))
        lines = (json.dumps(next(records)) + "\n" for _ in range(arguments.records))
        (folder / "turns.jsonl").write_text("".join(lines))
        os.environ.pop("SYNAPTOME_URL", None)  # It makes tenants, so it needs a server of its own.
        with serving(folder / "data") as api:
            load(api, conversations)
            recall_for(api, questions, arguments.seconds)
            measure(api, questions, folder, arguments.seconds)


if __name__ == "__main__":
    main()
