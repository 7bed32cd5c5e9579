"""Judges short writes straight after their commit, and lets readers wait for that."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from domain.core.scopes import Scope, View

Judge = Callable[[Scope, Sequence[str]], Awaitable[Sequence[str]]]
"""Judges the memories with these uids, and returns those that must be judged in turn."""

MOST_WAITING = 64
"""In one scope. Any more are left to the job for pending memories."""
_QUIET_SECONDS = 0.15
_LONGEST_DELAY_SECONDS = 0.6
_LONGEST_WAIT_SECONDS = 5

log = logging.getLogger(__name__)


@dataclass
class _Round:
    uids: dict[str, None] = field(default_factory=dict)
    wanted: asyncio.Event = field(default_factory=asyncio.Event)
    done: asyncio.Event = field(default_factory=asyncio.Event)


class JudgingQueue:
    """Writes in quick succession share a round, which spares the scope's lock and the cores."""

    def __init__(self) -> None:
        self._rounds: dict[Scope, list[_Round]] = {}
        """The one that is being judged, if any, and then the one that takes new memories."""
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def busy(self) -> list[str]:
        return [uid for rounds in self._rounds.values() for each in rounds for uid in each.uids]

    def add(self, scope: Scope, uids: Collection[str], judge: Judge) -> None:
        if not uids or len(uids) > MOST_WAITING:
            return
        if scope not in self._rounds:
            self._rounds[scope] = [_Round()]
            task = asyncio.create_task(self._drain(scope, judge))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        if len((waiting := self._rounds[scope][-1].uids).keys() | uids) <= MOST_WAITING:
            waiting |= dict.fromkeys(uids)

    async def finished(self, view: View) -> None:
        """Waits for what has been written in the view so far, but not for ever."""
        scopes = [scope for scope in self._rounds if view.sees(scope)]
        if rounds := [each for scope in scopes for each in self._rounds[scope] if each.uids]:
            for each in rounds:
                each.wanted.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                    for each in rounds:
                        await each.done.wait()

    async def stop(self) -> None:
        """What is left stays pending, for the job."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _drain(self, scope: Scope, judge: Judge) -> None:
        rounds = self._rounds[scope]
        try:
            while (current := rounds[0]).uids:
                await _gather_company(current)
                rounds.append(_Round())
                again = await judge(scope, list(current.uids))
                if again:
                    await judge(scope, again[:MOST_WAITING])
                rounds.pop(0).done.set()
        except Exception as error:
            log.warning("Judging failed (%s), and is left to the job", type(error).__name__)
        finally:
            for each in self._rounds.pop(scope):
                each.done.set()


async def _gather_company(current: _Round) -> None:
    """Waits for more writes, until the scope is quiet or a reader wants the verdicts."""
    for _ in range(round(_LONGEST_DELAY_SECONDS / _QUIET_SECONDS)):
        size = len(current.uids)
        with suppress(TimeoutError):
            await asyncio.wait_for(current.wanted.wait(), _QUIET_SECONDS)
        if len(current.uids) == size:
            return
