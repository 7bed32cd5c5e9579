"""How long the jobs take. Usage: python benchmarks/cycles.py DATA"""

import argparse
import asyncio
import time
from collections.abc import Awaitable, Sequence
from datetime import timedelta
from itertools import count, islice
from pathlib import Path

from benchmarks.conversations import Turn, read_conversations
from benchmarks.inside import SetClock, fresh_caller, store
from domain.core.scopes import Reach
from domain.operations.jobs import Cycle
from services.operations import jobs, maintenance

_TERMS = jobs.JobLimits(timedelta(minutes=10), runs_kept=1)


async def timed(what: str, work: Awaitable[object]) -> None:
    started = time.perf_counter()
    await work
    print(f"| {what} | {time.perf_counter() - started:.2f} |", flush=True)


async def measure(turns: Sequence[Turn]) -> None:
    copies = (
        turn.model_copy(update={"id": f"{copy} {n}", "session": f"{copy} {turn.session}"})
        for copy in count()
        for n, turn in enumerate(turns[:1_000])
    )
    clock = SetClock()
    print("| Run | Seconds |\n|---|---|")
    async with fresh_caller(clock) as caller:
        resources = caller.resources
        await store(caller, "", list(islice(copies, 1_000)))
        clock.now += timedelta(days=1)
        await timed("Heavy cycle over 1,000 new memories", jobs.run(resources, "heavy", _TERMS))
        await store(caller, "", list(islice(copies, 9_000)))
        clock.now += timedelta(days=1)
        await timed("Light cycle over 9,000 new memories", jobs.run(resources, "light", _TERMS))
        await timed("Light cycle with nothing due, at 10,000", jobs.run(resources, "light", _TERMS))
        asked = maintenance.maintain(caller, None, Reach.SCOPE, Cycle.LIGHT, False, None)
        await timed("The same through `maintain`, which visits the scope", asked)
        assert not any(run.error for job in await jobs.list_jobs(caller) for run in job.runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    conversations = read_conversations(parser.parse_args().data)
    asyncio.run(measure([t for each in conversations for t in each.turns if t.text.strip()]))


if __name__ == "__main__":
    main()
