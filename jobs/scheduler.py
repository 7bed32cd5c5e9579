"""The schedule. The jobs' bodies and their leases live in `services`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from datetime import UTC, datetime, time, timedelta
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from domain.core.errors import Unavailable
from jobs.settings import JobSettings
from services.operations import jobs
from services.operations.health import IndexKeeper
from services.resources import Resources

Pause = Callable[[], AbstractAsyncContextManager[None]]

_FAREWELL_SECONDS = 5


@asynccontextmanager
async def scheduled(resources: Resources, settings: JobSettings) -> AsyncIterator[Pause]:
    """Yields what stops the jobs for a while."""
    scheduler = AsyncIOScheduler(job_defaults={"coalesce": True, "misfire_grace_time": None})
    running: set[asyncio.Task[object]] = set()

    async def attempt(work: Callable[[], Awaitable[object]]) -> None:
        task = asyncio.current_task()
        assert task
        running.add(task)
        task.add_done_callback(running.discard)
        with suppress(Unavailable, asyncio.CancelledError):
            await work()

    light = IntervalTrigger(minutes=settings.light_minutes)
    nightly = CronTrigger(hour=settings.heavy_at.hour, minute=settings.heavy_at.minute)
    # The heavy cycle is also tried in between, to make up for a night when no server ran.
    triggers = {"light": light, "heavy": OrTrigger([nightly, light])}
    for name in jobs.JOBS:
        trigger = triggers.get(name) or IntervalTrigger(seconds=settings.pending_seconds)
        # The cycles wait an interval, which leaves a fresh server to its first callers.
        first = {} if name in triggers else {"next_run_time": datetime.now(UTC)}
        work = partial(run_if_due, resources, name, settings)
        scheduler.add_job(attempt, trigger, args=[work], name=name, **first)
    often = IntervalTrigger(seconds=settings.pending_seconds)
    scheduler.add_job(attempt, often, args=[IndexKeeper(resources).look], name="indexes")

    @asynccontextmanager
    async def paused() -> AsyncIterator[None]:
        scheduler.pause()
        try:
            await asyncio.sleep(0)  # So that one that was just submitted is among those running.
            for task in running:
                task.cancel()
            if running:
                await asyncio.wait(running)
            yield
        finally:
            if settings.enabled and scheduler.running:
                scheduler.resume()

    scheduler.start(paused=not settings.enabled)
    try:
        yield paused
    finally:
        scheduler.shutdown(wait=False)
        await asyncio.sleep(0)  # The shutdown, which cancels running jobs, is a callback.
        if running:
            await asyncio.wait(running, timeout=_FAREWELL_SECONDS)  # They hand back their leases.


async def run_if_due(resources: Resources, name: str, settings: JobSettings) -> bool:
    """Runs a job, unless another replica has just run it."""
    now = resources.clock()
    periods = {
        "light": now - timedelta(minutes=settings.light_minutes / 2),
        "heavy": _latest(settings.heavy_at, now),
    }
    terms = jobs.JobLimits(timedelta(seconds=settings.lease_seconds), settings.runs_kept)
    return await jobs.run(resources, name, terms, periods.get(name))


def _latest(hour: time, now: datetime) -> datetime:
    """When the server's wall clock last showed `hour`."""
    today = now.astimezone().date()
    times = (datetime.combine(today - timedelta(days=n), hour).astimezone(UTC) for n in (0, 1))
    return next(moment for moment in times if moment <= now)
