"""How often reflection finds a planted factor first, and how often it finds anything in noise.

Usage: python benchmarks/reflection.py [--http]
Each episode takes each of 12 actions with a chance of 0.4, in a random order.
"""

import argparse
import random
import uuid
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.harness import Api, add_store_option, serving
from benchmarks.operations import record_episodes
from benchmarks.reporting import print_heading, print_row
from domain.tasks.attempts import Attempt
from domain.tasks.episodes import Outcome
from domain.tasks.experience import ExperienceSettings
from domain.tasks.reflection import reflect

PLANTED = "tool_0"
_ACTIONS = [f"tool_{number}" for number in range(12)]
_EFFECTS = ((0.85, 0.35), (0.8, 0.45), (0.75, 0.45), (0.2, 0.6))
_REFLECT = """query ($scope: String) { reflect(scope: $scope) {
  successFactors { name } failureFactors { name } insights { text } } }"""

Found = tuple[list[str], list[str], int]
"""The names of the success and the failure factors, and the number of all findings."""


def simulated(seed: int, with_it: float, without: float, size: int = 200) -> list[Attempt]:
    chance, attempts = random.Random(f"{seed} {with_it} {without}"), []
    for number in range(size):
        actions = [name for name in _ACTIONS if chance.random() < 0.4]
        chance.shuffle(actions)
        succeeds = chance.random() < (with_it if PLANTED in actions else without)
        outcome = Outcome.SUCCESS if succeeds else Outcome.FAILURE
        attempts.append(Attempt(str(number), "", outcome, actions=actions))
    return attempts


def in_process(attempts: Sequence[Attempt]) -> Found:
    found = reflect(attempts, attempts, [], ExperienceSettings().significance, 20)
    good, bad = found.success_factors, found.failure_factors
    return [each.name for each in good], [each.name for each in bad], len(found.insights)


def through(api: Api, attempts: Sequence[Attempt]) -> Found:
    scope = f"reflection/{uuid.uuid4()}"
    episodes = [
        {"task": "Ship it", "outcome": a.outcome.name, "actions": [{"name": n} for n in a.actions]}
        for a in attempts
    ]
    record_episodes(api, scope, episodes)
    good, bad, insights = api(_REFLECT, scope=scope).values()
    return [each["name"] for each in good], [each["name"] for each in bad], len(insights)


def measure(find: Callable[[Sequence[Attempt]], Found], runs: int) -> None:
    print_heading("Success with, and without", "Measure", "Runs")
    for with_it, without in _EFFECTS:
        found = [find(simulated(seed, with_it, without)) for seed in range(runs)]
        first = sum((good if with_it > without else bad)[:1] == [PLANTED] for good, bad, _ in found)
        print_row(f"{with_it:.0%}, {without:.0%}", "Planted factor first", f"{first / runs:.1%}")
    found = [find(simulated(seed, 0.55, 0.55)) for seed in range(runs)]
    print_row("55%, 55%", "Any factor", f"{sum(bool(f[0] or f[1]) for f in found) / runs:.1%}")
    print_row("55%, 55%", "Any finding", f"{sum(bool(f[2]) for f in found) / runs:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--http", action="store_true", help="record the episodes in a server")
    add_store_option(parser)
    arguments = parser.parse_args()
    if arguments.http:
        with serving(arguments.store) as api:
            measure(partial(through, api), arguments.runs)
    else:
        measure(in_process, arguments.runs)


if __name__ == "__main__":
    main()
