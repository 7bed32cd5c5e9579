"""Stores that are too large to fill through the models, kept between runs.

They hold copies of the first 1,000 turns, with their entities and with noise on each vector.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.conversations import Conversation, Turn
from benchmarks.harness import serving
from benchmarks.inside import RememberingAnalyser, SetClock, caller_beside, draft_of
from domain.core.scopes import Reach
from domain.knowledge.readings import Extraction
from domain.memories.analysis import Analysis, AnalysisInput, Passage
from domain.operations.jobs import Cycle
from graph.memories.memories import count_scopes, list_scopes
from graph.operations import jobs
from services.memories import remember
from services.operations import maintenance
from services.resources import Caller

KEPT = Path(__file__).parent.parent / ".benchmarks"
SCOPE = "measured"
COPIED = 1_000
_NOISE = 0.02
"""For each dimension. Two copies are then about as far apart as two turns."""
_AGE = timedelta(days=2)
_SMALL_SCOPE, _NEIGHBOUR, _WRITERS = 100, 2, 4


class Copier(RememberingAnalyser):
    """Reads each text once, whenever it was said, and blurs its vectors anew each time."""

    _chance = np.random.default_rng()

    async def analyse(self, said: Sequence[AnalysisInput], known: object = None) -> list[Analysis]:
        read = await super().analyse([each._replace(at="2024-01-01T00:00:00Z") for each in said])
        return [
            replace(
                each,
                passages=list(map(self._blurred, each.passages)),
                reading=Extraction(mentions=tuple(each.reading.named)),
            )
            for each in read
        ]

    def _blurred(self, passage: Passage) -> Passage:
        if passage.vector is None:
            return passage
        vector = passage.vector + self._chance.normal(0, _NOISE, len(passage.vector))
        return replace(passage, vector=(vector / np.linalg.norm(vector)).astype(np.float32))


def turns_of(conversations: Sequence[Conversation]) -> list[Turn]:
    return [
        turn.model_copy(update={"session": f"{each.id} {turn.session}"})
        for each in conversations
        for turn in each.turns
        if turn.text.strip()
    ]


def one_scope(turns: Sequence[Turn], memories: int) -> Path:
    async def fill(caller: Caller) -> None:
        view = caller.reading(SCOPE, Reach.SCOPE)
        found = await list_scopes(caller.database, view, None, 1, caller.now)
        for copy in range(sum(s.memory_count for s in found) // COPIED, memories // COPIED):
            await _write(caller, SCOPE, turns[:COPIED], copy)
            _progress((copy + 1) * COPIED, memories)

    return _filled(KEPT / f"{memories}-memories", fill)


def many_scopes(turns: Sequence[Turn], count: int) -> Path:
    """One scope of 100 memories, among idle ones of two that mention the same names."""

    async def fill(caller: Caller) -> None:
        await _write(caller, SCOPE, turns[:_SMALL_SCOPE], 0)
        others = await count_scopes(caller.database, caller.reading("users", Reach.SUBTREE))
        numbers = iter(range(max(0, others - _WRITERS), count - 1))

        async def writer() -> None:
            for number in numbers:
                path, start = f"users/{number}", number * _NEIGHBOUR % COPIED
                await _write(caller, path, turns[start : start + _NEIGHBOUR], 0)
                await jobs.set_due(caller.database, caller.writing(path), dict.fromkeys(Cycle))
                if number % 100 == 0:
                    _progress(number, count)

        await asyncio.gather(*(writer() for _ in range(_WRITERS)))

    return _filled(KEPT / f"{count}-scopes", fill)


def _filled(store: Path, fill: Callable[[Caller], Awaitable[None]]) -> Path:
    """Written two days ago, and with no light cycle's work left over since."""

    async def fill_and_settle() -> None:
        clock = SetClock()
        async with _copying(store, clock) as caller:
            clock.now -= _AGE
            await fill(caller)
            for _ in range(2):
                clock.now += _AGE / 2
                assert await maintenance.run_cycle(Cycle.LIGHT, caller.resources) is None

    if not (done := store / "filled").exists():
        with serving(store, jobs_enabled=False):
            asyncio.run(fill_and_settle())
        done.touch()
    return store


@asynccontextmanager
async def _copying(store: Path, clock: SetClock) -> AsyncIterator[Caller]:
    async with caller_beside(store, clock) as real:
        with closing(Copier(real.resources.analyser)) as copier:
            yield Caller(replace(real.resources, analyser=copier), real.key)


async def _write(caller: Caller, path: str, turns: Sequence[Turn], copy: int) -> None:
    earlier = timedelta(days=30 * copy)
    copies = [
        turn.model_copy(
            update={
                "id": f"{copy} {n}",
                "session": f"{copy} {turn.session}",
                "at": turn.at - earlier,
            }
        )
        for n, turn in enumerate(turns)
    ]
    await remember.remember(caller, path, list(map(draft_of, copies)))


def _progress(done: int, total: int) -> None:
    print(f"\r{done:,} of {total:,}", end="", file=sys.stderr)
