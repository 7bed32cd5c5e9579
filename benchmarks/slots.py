"""Getting and setting a slot through HTTP, against a bare driver's read and write.

Usage: python benchmarks/slots.py
"""

import argparse
import json
import uuid
from collections.abc import Callable
from pathlib import Path

import neo4j
import numpy as np

from benchmarks.harness import add_store_option, serving
from benchmarks.operations import erase_scope
from benchmarks.reporting import print_heading, print_row, timed
from synaptome.local.folder import DataFolder
from synaptome.operations.backend import connection_of
from synaptome.settings import load_settings

GET = "query ($scope: String, $key: String!) { slot(scope: $scope, key: $key) { value } }"
SET = """mutation ($scope: String, $key: String!, $value: JSON!) {
  setSlot(scope: $scope, key: $key, value: $value) { version } }"""
_SLOT = "MATCH (slot:Slot {scope: $scope, holder: $holder, key: $key})"
_FIND = "MATCH (slot:Slot) WHERE slot.scope ENDS WITH $path RETURN slot.scope, slot.holder LIMIT 1"
_KEYS = 200
_BLOCK = 50


def value_of(number: int) -> object:
    return {"step": number, "plan": ["read the diff", "run the tests", "report"]}


def measure(calls: dict[str, Callable[[int], object]], count: int) -> dict[str, list[float]]:
    """In alternating blocks, so that the machine's moods fall on all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for start in range(0, count, _BLOCK):
        for name, call in calls.items():
            for number in range(start, min(start + _BLOCK, count)):
                times[name].append(timed(call, number)[0])
    return times


def driver_beside(store: Path) -> neo4j.Driver:
    running = DataFolder(store).running()
    settings = connection_of(running) if running else load_settings(data=store).neo4j
    login = (settings.user, settings.password.get_secret_value())
    return neo4j.GraphDatabase.driver(settings.uri or "", auth=login)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2_000)
    parser.add_argument("--warm-up", type=int, default=3_000, help="calls that aren't timed")
    add_store_option(parser)
    arguments = parser.parse_args()
    path = f"benchmarks/{uuid.uuid4()}"
    with serving(arguments.store) as api, driver_beside(arguments.store) as driver:
        for number in range(_KEYS):
            api(SET, scope=path, key=str(number), value=value_of(number))
        scope, holder = driver.execute_query(_FIND, path=f"/{path}/").records[0]

        def bare(action: str, number: int) -> object:
            at = {"scope": scope, "holder": holder, "key": str(number % _KEYS)}
            with driver.session(database="neo4j") as session:
                value = json.dumps(value_of(number))
                return session.run(f"{_SLOT} {action}", at, value=value).data()

        calls: dict[str, Callable[[int], object]] = {
            "Get": lambda n: api(GET, scope=path, key=str(n % _KEYS)),
            "Bare read": lambda n: bare("RETURN slot.versioned", n),
            "Set": lambda n: api(SET, scope=path, key=str(n % _KEYS), value=value_of(-n)),
            "Bare write": lambda n: bare("SET slot.versioned = ['1', $value]", n),
        }
        measure(calls, arguments.warm_up)
        times = measure(calls, arguments.calls)
        erase_scope(api, path)
    print_heading("Call", "p50 ms", "p95 ms", "Bare p50", "Bare p95", "Ratio at p95")
    for ours, floor in (("Get", "Bare read"), ("Set", "Bare write")):
        figures = [*np.percentile(times[ours], [50, 95]), *np.percentile(times[floor], [50, 95])]
        print_row(ours, *(f"{figure:.2f}" for figure in (*figures, figures[1] / figures[3])))


if __name__ == "__main__":
    main()
