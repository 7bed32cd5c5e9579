"""Whether a change is ranked and marked, through HTTP. Usage: python -m benchmarks.changes PAIRS...

A scope holds 20 pairs: the earlier statements over some days, and the later ones months after.
"""

import argparse
import uuid
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.changes.pairs import Pair, read_pairs
from benchmarks.harness import REMEMBER, Api, add_store_option, await_models, serving
from benchmarks.operations import erase_scope
from benchmarks.reporting import print_heading, print_row

_PAIRS_IN_A_SCOPE = 20
_SAID = {"earlier": datetime(2025, 1, 6, 9, tzinfo=UTC), "later": datetime(2025, 6, 2, tzinfo=UTC)}
_RECALL = """query ($scope: String, $query: String!) {
  recall(scope: $scope, query: $query, limit: 40) { hits { memory { externalId } } } }"""
_CONTEXT = """query ($scope: String, $query: String!) {
  context(scope: $scope, query: $query) { sources { externalId superseded } } }"""
_MARKED = """query ($scope: String, $id: String) {
  memory(scope: $scope, externalId: $id) { superseded } }"""


class Outcome(NamedTuple):
    changed: bool
    later_first: bool
    marked: bool
    alone: bool
    """The context has the earlier statement, unmarked and without the later one."""


def measure(api: Api, pairs: Sequence[Pair]) -> list[Outcome]:
    scope = f"benchmarks/changes-{uuid.uuid4().hex}"
    try:
        for side, start in _SAID.items():
            memories = [
                {
                    "text": getattr(pair, side),
                    "externalId": f"{side}-{number}",
                    "at": (start + timedelta(days=number)).isoformat(),
                }
                for number, pair in enumerate(pairs)
            ]
            api(REMEMBER, scope=scope, memories=memories)
        await_models(api, scope)
        return [_outcome(api, scope, number, pair) for number, pair in enumerate(pairs)]
    finally:
        erase_scope(api, scope)


def _outcome(api: Api, scope: str, number: int, pair: Pair) -> Outcome:
    earlier, later = f"earlier-{number}", f"later-{number}"
    hits = api(_RECALL, scope=scope, query=pair.question)["hits"]
    order = [*(hit["memory"]["externalId"] for hit in hits), earlier, later]
    sources: list[dict[str, Any]] = api(_CONTEXT, scope=scope, query=pair.question)["sources"]
    shown = {each["externalId"]: each["superseded"] for each in sources}
    return Outcome(
        changed=pair.changed,
        later_first=order.index(later) < order.index(earlier),
        marked=api(_MARKED, scope=scope, id=earlier)["superseded"],
        alone=shown.get(earlier) is False and later not in shown,
    )


def _report(name: str, outcomes: Sequence[Outcome]) -> None:
    changes = [each for each in outcomes if each.changed]
    others = [each for each in outcomes if not each.changed]
    columns = (
        [each.later_first for each in changes],
        [each.marked for each in changes],
        [each.marked for each in others],
        [each.alone for each in changes],
        [each.later_first for each in others],
    )
    shares = (f"{sum(column) / max(len(column), 1):.3f}" for column in columns)
    print_row(name, f"{len(changes)}, {len(others)}", *shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, nargs="+", help="JSON Lines")
    add_store_option(parser)
    arguments = parser.parse_args()
    sets: dict[str, list[Pair]] = defaultdict(list)
    for path in arguments.pairs:
        for pair in read_pairs(path):
            sets[f"{path.stem}: {pair.domain}"].append(pair)
    with serving(arguments.store) as api:
        print_heading(
            *("Set", "Changes, look-alikes", "New above old", "Old marked", "Look-alikes marked"),
            *("Old alone in a context", "Look-alikes above what holds"),
        )
        for name, pairs in sets.items():
            starts = range(0, len(pairs), _PAIRS_IN_A_SCOPE)
            scopes = (pairs[start : start + _PAIRS_IN_A_SCOPE] for start in starts)
            _report(name, [each for scope in scopes for each in measure(api, scope)])


if __name__ == "__main__":
    main()
