"""The schedule. The jobs' bodies live in `services`."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from domain.errors import Unavailable
from jobs.settings import JobSettings
from services import erasure, pending
from services.resources import Resources

Job = Callable[[Resources], Awaitable[object]]

log = logging.getLogger(__name__)


@asynccontextmanager
async def scheduled(resources: Resources, settings: JobSettings) -> AsyncIterator[None]:
    # A run that outlasts its interval is normal here, and APScheduler would warn of each.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = AsyncIOScheduler(
        timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None}
    )
    for job in (pending.finish_pending, _reembed, erasure.erase_due):
        scheduler.add_job(
            _run,
            "interval",
            args=[job, resources],
            name=job.__name__,
            seconds=settings.pending_seconds,
            next_run_time=datetime.now(UTC),
        )
    scheduler.start(paused=not settings.enabled)
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)
        await asyncio.sleep(0)  # The shutdown, which cancels running jobs, is a callback.


async def _reembed(resources: Resources) -> None:
    while await pending.reembed_batch(resources):
        pass


async def _run(job: Job, resources: Resources) -> None:
    try:
        await job(resources)
    except (Unavailable, asyncio.CancelledError):
        log.debug("%s was cut short, and resumes at its next run", job.__name__)
