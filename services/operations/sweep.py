"""One pass of the jobs over one scope, in short transactions.

A dry run takes the very same steps and rolls each transaction back, so it can't drift from a real
one. What a pass did is the events that its steps return.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from domain.core.paging import BATCH
from domain.core.scopes import Reach, Scope
from domain.events.events import EventType, NewEvent
from graph.core.transactions import LockedScope, write_scope
from graph.erasure import erasure
from graph.events import events
from services.resources import Caller, Resources

Work = Callable[[LockedScope], Awaitable[Sequence[NewEvent]]]
DueWork = Callable[[LockedScope, int], Awaitable[tuple[int, Sequence[NewEvent]]]]
"""Takes up to BATCH due items after skipping some. Returns how many it took, and the events."""


@dataclass(frozen=True)
class SweepReport:
    """The ids of what each kind of event happened to."""

    at: datetime
    dry: bool
    new_events: defaultdict[EventType, set[str]]


class _RolledBack(Exception):
    pass


@dataclass
class Sweep:
    resources: Resources
    scope: Scope
    now: datetime
    dry: bool
    new_events: defaultdict[EventType, set[str]] = field(default_factory=lambda: defaultdict(set))
    requested: bool = False
    """By a caller, who wants no change left to settle first."""

    async def commit(self, work: Work) -> None:
        """Runs `work` in one transaction under the scope's lock, with the sweep's time."""
        done: Sequence[NewEvent] = ()

        async def logged(locked: LockedScope) -> None:
            nonlocal done
            done = await work(locked)
            # A scope that was erased meanwhile must not come back for a job's sake.
            if self.dry or locked.created:
                raise _RolledBack
            await events.append(locked, done)

        with suppress(_RolledBack):
            await write_scope(self.resources.database, self.scope, lambda: self.now, logged)
        for type, subject in done:
            self.new_events[type].add(subject)

    async def drain(self, work: DueWork) -> None:
        """Repeats `work` until nothing is due. Whatever it takes must no longer be due after."""
        skip, taken = 0, BATCH

        async def batch(locked: LockedScope) -> Sequence[NewEvent]:
            nonlocal taken
            taken, new_events = await work(locked, skip)
            return new_events

        while taken == BATCH:
            await self.commit(batch)
            skip += BATCH * self.dry


async def sweep_on_request(
    caller: Caller,
    path: str | None,
    reach: Reach,
    steps: Callable[[Sweep], Awaitable[None]],
    *,
    dry_run: bool,
    at: datetime | None = None,
) -> SweepReport:
    view = caller.changing(path, reach, "Writing")
    report = SweepReport(at or caller.now, dry_run, defaultdict(set))
    for scope in await erasure.scopes_in(caller.database, view):
        await steps(Sweep(caller.resources, scope, report.at, dry_run, report.new_events, True))
    return report
