"""A simulated year of daily writes, recalls, feedback and jobs, on invented notes.

Usage: python benchmarks/year.py docs/images/year.png
"""

import argparse
import asyncio
import random
from collections import defaultdict
from datetime import timedelta
from itertools import product
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.inside import SetClock, fresh_caller
from benchmarks.reporting import print_heading, print_row
from domain.core.scopes import Reach
from domain.learning.associations import AssociationKind
from domain.learning.feedback import Feedback, Verdict
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content, Draft, GivenEntity
from domain.operations.jobs import Cycle
from services.learning import associations, feedback
from services.memories import remember
from services.operations import maintenance
from services.recall import recall
from services.resources import Caller

_DAYS = 365
_GIVEN_UP_ON = 60
_PASSING_NOTES = 4
_SYLLABLES = ("ba", "dor", "fen", "gil", "kor", "lum", "mar", "nev", "pol", "sat", "tev", "zin")
_DOINGS = ("reviewed the budget of", "signed a contract with", "visited", "sent an offer to")

Couple = tuple[str, str]
Series = dict[str, list[float]]


class Office:
    """Some people deal with one firm every week, some give that up, and most pass by once."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._chance = caller, random.Random(0)
        names = ["".join(parts).title() for parts in product(_SYLLABLES, repeat=3)]
        self._chance.shuffle(names)
        couples = list(zip(names[::2], names[1::2], strict=True))
        self.groups = {
            "used weekly": couples[:7],
            f"used weekly until day {_GIVEN_UP_ON}": couples[7:14],
            "used once": couples[14:21],
        }
        self._people, self._firms = zip(*couples[21:], strict=True)
        self.written: list[str] = []

    async def live(self, day: int) -> None:
        weekly, given_up, once = self.groups.values()
        couples = [weekly[day % 7]] + [given_up[day % 7]] * (day < _GIVEN_UP_ON) + once * (day == 0)
        couples += [
            (self._chance.choice(self._people), self._chance.choice(self._firms))
            for _ in range(_PASSING_NOTES)
        ]
        stored = await remember.remember(self._caller, None, list(map(self._note, couples)))
        self.written += [memory.id for memory in stored]
        await self._ask("What did {} do?", couples[0][0], Verdict.HELPFUL)
        await self._ask("Who dealt with {}?", couples[-1][1], self._chance.choice(list(Verdict)))

    async def weight(self, couple: Couple) -> float:
        page = await associations.list_associations(
            self._caller,
            None,
            Reach.SCOPE,
            self._caller.window("associations", 1, None),
            entity=couple[0],
            memory_id=None,
            kinds=[AssociationKind.ENTITIES],
        )
        return page.items[0].trace.weight(self._caller.now) if page.items else 0.0

    def _note(self, couple: Couple) -> Draft:
        person, firm = couple
        content = Content(
            text=f"{person} {self._chance.choice(_DOINGS)} {firm}",
            kind=MemoryKind.NOTE,
            at=self._caller.now,
            entities=(GivenEntity(person, "PERSON"), GivenEntity(firm, "ORG")),
        )
        return Draft(content=content, dated=True)

    async def _ask(self, question: str, name: str, verdict: Verdict) -> None:
        """Only hits about `name` are judged, or a stray one would be in use too."""
        query = question.format(name)
        found = await recall.recall(self._caller, None, query, reach=Reach.SCOPE, limit=2)
        ids = [hit.memory.id for hit in found.hits if name in hit.excerpt.split()]
        if ids:
            judged = Feedback(verdict=verdict, query=query, memory_ids=ids)
            await feedback.learn(self._caller, None, judged)


async def simulate() -> tuple[Series, Series]:
    """Weekly samples: the graph's size, and each group's mean weight."""
    sizes: Series = defaultdict(list)
    weights: Series = defaultdict(list)
    clock = SetClock()
    async with fresh_caller(clock) as caller:
        office = Office(caller)
        for day in range(_DAYS):
            await office.live(day)
            clock.now += timedelta(days=1)
            assert not await maintenance.run_cycle(Cycle.HEAVY, caller.resources)
            if day % 7 == 0:
                graph = await associations.statistics(caller, None, Reach.SCOPE)
                sizes["written"].append(len(office.written))
                sizes["memories"].append(sum(graph.tiers.values()) - graph.archived)
                sizes["edges"].append(sum(group.count for group in graph.edges))
                for name, couples in office.groups.items():
                    each = [await office.weight(couple) for couple in couples]
                    weights[name].append(sum(each) / len(each))
                    sizes[name].append(sum(map(bool, each)))
    return sizes, weights


def plot(sizes: Series, weights: Series, path: Path) -> None:
    days = range(1, _DAYS + 1, 7)
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    size, ratio, weight = figure.subplots(1, 3)
    for name in ("memories", "edges"):
        size.plot(days, sizes[name], label=name)
    ratio.plot(days, [e / m for e, m in zip(sizes["edges"], sizes["memories"], strict=True)])
    for name, series in weights.items():
        weight.plot(days, series, label=name)
    titles = ("The graph", "Edges per memory", "Mean weight of associations")
    for axes, title in zip((size, ratio, weight), titles, strict=True):
        axes.set(title=title, xlabel="day", ylim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
    size.legend(frameon=False)
    weight.legend(frameon=False, loc="center right", fontsize="small")
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path, help="a PNG file to write")
    path = parser.parse_args().plot
    sizes, weights = asyncio.run(simulate())
    plot(sizes, weights, path)
    print_heading("Day", *sizes)
    for week in range(0, _DAYS // 7 + 1, 13):
        print_row(week * 7 + 1, *(series[week] for series in sizes.values()))


if __name__ == "__main__":
    main()
