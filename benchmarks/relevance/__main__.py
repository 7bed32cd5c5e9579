"""Contexts and scores among near misses. Usage: python -m benchmarks.relevance FILE...

A file of scopes (see `benchmarks/scopes.py`) is stored as it is. Of a file of pairs (see
`benchmarks/changes`), half of each 40 earlier statements are stored, and all are asked about.
"""

import argparse
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.changes.pairs import read_pairs
from benchmarks.harness import REMEMBER, Api, add_store_option, await_models, serving
from benchmarks.operations import erase_scope
from benchmarks.reporting import print_heading, print_row
from benchmarks.scopes import LabelledScope, Note, Query, read_scopes

_FEW_SOURCES = 5
_STORED = 20
_CLOSE, _UNRELATED = 0.5, 0.2
_CONTEXT = """query ($scope: String, $query: String!) {
  context(scope: $scope, query: $query) { sources { externalId } } }"""
_RECALL = """query ($scope: String, $query: String!) {
  recall(scope: $scope, query: $query) { hits { score memory { externalId } } } }"""


class Outcome(NamedTuple):
    query: Query
    sources: set[int]
    scores: dict[int, float]
    seconds: float


def halved(path: Path) -> Iterator[LabelledScope]:
    pairs = read_pairs(path)
    for start in range(0, len(pairs), 2 * _STORED):
        some = list(enumerate(pairs[start : start + 2 * _STORED]))
        yield LabelledScope(
            path.stem,
            [Note(number, pair.earlier) for number, pair in some[::2]],
            [Query("fact", p.question, [] if number % 2 else [number], []) for number, p in some],
        )


def measure(api: Api, labelled: LabelledScope) -> list[Outcome]:
    scope = f"benchmarks/relevance-{uuid.uuid4().hex}"
    memories = [
        {"text": note.text, "externalId": str(note.number), "speaker": note.speaker}
        | ({"session": str(note.session)} if note.session else {})
        for note in labelled.notes
    ]
    try:
        api(REMEMBER, scope=scope, memories=memories)
        await_models(api, scope)
        return [_outcome(api, scope, query) for query in labelled.queries]
    finally:
        erase_scope(api, scope)


def _outcome(api: Api, scope: str, query: Query) -> Outcome:
    started = time.perf_counter()
    sources = api(_CONTEXT, scope=scope, query=query.text)["sources"]
    seconds = time.perf_counter() - started
    hits = api(_RECALL, scope=scope, query=query.text)["hits"]
    scores = {int(hit["memory"]["externalId"]): hit["score"] for hit in hits}
    return Outcome(query, {int(each["externalId"]) for each in sources}, scores, seconds)


def _report(name: str, outcomes: Sequence[Outcome]) -> None:
    told = [each for each in outcomes if each.query.needed]
    untold = [each for each in outcomes if not each.query.needed]

    def found(kind: str) -> list[float]:
        some = (each for each in told if each.query.kind == kind)
        return [len(e.sources.intersection(e.query.needed)) / len(e.query.needed) for e in some]

    def bears(low: float, high: float) -> list[bool]:
        return [
            number in each.query.needed + each.query.allowed
            for each in outcomes
            for number, score in each.scores.items()
            if low <= score < high
        ]

    columns: tuple[Sequence[float], ...] = (
        *map(found, ("fact", "list", "request")),
        [len(each.sources) <= _FEW_SOURCES for each in told],
        [not each.sources for each in untold],
        bears(_CLOSE, 2),
        bears(0, _UNRELATED),
    )
    shares = (f"{sum(column) / len(column):.3f}" if column else "" for column in columns)
    milliseconds = 1000 * median(each.seconds for each in outcomes)
    print_row(name, f"{len(told)}, {len(untold)}", *shares, f"{milliseconds:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help=".txt of scopes, or .jsonl of pairs")
    add_store_option(parser)
    arguments = parser.parse_args()
    with serving(arguments.store) as api:
        print_heading(
            *("Set", "Told, untold", "The answer is in", "A list's items", "A request's needs"),
            *("At most five sources", "Empty if untold", "Hits from 0.5 that bear"),
            *("Hits under 0.2 that bear", "p50 ms"),
        )
        for path in arguments.files:
            scopes = halved(path) if path.suffix == ".jsonl" else read_scopes(path)
            _report(path.stem, [each for scope in scopes for each in measure(api, scope)])


if __name__ == "__main__":
    main()
