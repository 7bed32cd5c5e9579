"""Writing through HTTP, against the bare models. Usage: python benchmarks/write_speed.py DATA"""

import argparse
import statistics
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.conversations import Turn, read_conversations
from benchmarks.harness import BATCH, Api, add_store_option, remember, serving
from benchmarks.operations import erase_scope
from benchmarks.reporting import print_heading, print_row, timed
from benchmarks.samples import load_bare_embedder, load_parser

# PyTorch's threads spin after a call, and Neo4j tidies up after a commit.
_PAUSE_SECONDS = 0.03

Times = list[tuple[float, float]]
"""Milliseconds for each turn: ours, and the bare models'."""


def unseen_turns(path: Path) -> list[Turn]:
    """No text twice, and each with a mark of this run, so that no cache has met it."""
    mark = f"({uuid.uuid4().int % 10**4})"
    turns = {
        turn.text: turn.model_copy(
            update={
                "id": f"{conversation.id}/{turn.id}",
                "session": f"{conversation.id}/{turn.session}",
                "text": f"{turn.text} {mark}",
            }
        )
        for conversation in read_conversations(path)
        for turn in conversation.turns
        if turn.text.strip()
    }
    return list(turns.values())


def compare(
    api: Api, scope: str, turns: Sequence[Turn], size: int, bare: Callable[[list[str]], object]
) -> Times:
    """Interleaved, so that both meet the same state of the machine."""
    batches = [turns[start : start + size] for start in range(0, len(turns), size)]
    return [
        (
            _milliseconds(partial(remember, api, scope, batch)) / len(batch),
            _milliseconds(partial(bare, [turn.text for turn in batch])) / len(batch),
        )
        for batch in batches
    ]


def _milliseconds(call: Callable[[], object]) -> float:
    time.sleep(_PAUSE_SECONDS)
    return timed(call)[0]


def _report(label: str, times: Times) -> None:
    ours, bare = map(statistics.median, zip(*times, strict=True))
    print_row(label, len(times), f"{ours:.1f}", f"{bare:.1f}", f"{ours / bare:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="JSON Lines, or locomo10.json")
    parser.add_argument("--warm-up", type=int, default=300, help="single writes that aren't timed")
    parser.add_argument("--singles", type=int, default=100, help="single writes that are")
    parser.add_argument("--batches", type=int, default=3, help=f"timed batches of {BATCH}")
    add_store_option(parser)
    arguments = parser.parse_args()
    if min(arguments.singles, arguments.batches) < 1 or arguments.warm_up < 0:
        parser.error("--singles and --batches must be at least 1, and --warm-up at least 0")
    turns = unseen_turns(arguments.data)
    first_single = BATCH + arguments.warm_up
    first_bulk = first_single + arguments.singles
    if len(turns) < (end := first_bulk + arguments.batches * BATCH):
        sys.exit(f"This run needs {end} different turns, and {arguments.data} has {len(turns)}.")

    with serving(arguments.store) as api:
        model, nlp = load_bare_embedder(), load_parser().nlp

        def both(texts: list[str]) -> object:
            return model.encode(texts), list(nlp.pipe(texts))

        scope = f"benchmarks/write-speed-{uuid.uuid4().hex}"
        try:
            compare(api, scope, turns[:BATCH], BATCH, both)
            for turn in turns[BATCH:first_single]:
                remember(api, scope, [turn])
            single = compare(
                api, scope, turns[first_single:first_bulk], 1, lambda texts: model.encode(texts[0])
            )
            bulk = compare(api, scope, turns[first_bulk:end], BATCH, both)
        finally:
            erase_scope(api, scope)
    print_heading("Write", "Calls", "Median ms a turn", "Bare models", "Ratio")
    _report("One turn, against `SentenceTransformer.encode`", single)
    _report(f"Batches of {BATCH}, against batched `encode` plus `nlp.pipe`", bulk)


if __name__ == "__main__":
    main()
