"""Running a background job under a lease, so that one server at a time does, and its record."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from domain.core.errors import Unavailable
from domain.operations.jobs import Cycle, Job, JobRun
from graph.operations import jobs
from services.core.metrics import Metrics
from services.erasure import expiry
from services.knowledge import llm
from services.memories import pending, rereading
from services.operations import maintenance
from services.resources import Caller, Resources

_INTERRUPTED = "interrupted"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobDefinition:
    """`work` returns the kind of an error that it went on past, if any.

    A frequent chore first asks `is_due`, which writes nothing.
    """

    work: Callable[[Resources], Awaitable[str | None]]
    is_due: Callable[[Resources], Awaitable[bool]] | None = None


@dataclass(frozen=True)
class JobLimits:
    lease: timedelta
    runs_kept: int


JOBS = {
    "light": JobDefinition(partial(maintenance.run_cycle, Cycle.LIGHT)),
    "heavy": JobDefinition(maintenance.run_nightly),
    "pending": JobDefinition(pending.finish_all, pending.any_pending),
    "embedding": JobDefinition(pending.reembed_all, pending.any_stale),
    "extraction": JobDefinition(rereading.reread_all, rereading.any_due),
    "expiry": JobDefinition(expiry.erase_due, expiry.any_due),
    "llm": JobDefinition(llm.write_due, llm.any_due),
}


async def run(
    resources: Resources, name: str, terms: JobLimits, since: datetime | None = None
) -> bool:
    """Runs a job under its lease.

    False if it was another's turn, nothing was due, or a run has begun and ended `since`.
    """
    definition, database = JOBS[name], resources.database
    if definition.is_due and not await definition.is_due(resources):
        return False
    holder, started, timer = secrets.token_hex(8), resources.clock(), time.perf_counter()
    until = started + terms.lease
    if not await jobs.take_lease(
        database, name, holder, JobRun(started), until=until, since=since, kept=terms.runs_kept
    ):
        return False

    error: str | None = _INTERRUPTED
    whole = False
    working = asyncio.ensure_future(definition.work(resources))
    try:
        while not (await asyncio.wait([working], timeout=terms.lease.total_seconds() / 3))[0]:
            if not await jobs.renew_lease(database, name, holder, resources.clock() + terms.lease):
                return True
        error, whole = working.result(), True
    except Exception as failure:
        error = type(failure).__name__
        log.error("The job %r failed (%s), and resumes at its next run", name, error)
        log.debug("Its failure", exc_info=failure)
    finally:
        working.cancel()
        seconds = time.perf_counter() - timer
        _record(resources.metrics, name, seconds, error)
        with suppress(Unavailable):
            await jobs.end_lease(database, name, holder, JobRun(started, seconds, error), whole)
    return True


def _record(metrics: Metrics, name: str, seconds: float, error: str | None) -> None:
    outcome = "OK" if error is None else "CANCELLED" if error == _INTERRUPTED else "FAILED"
    metrics.job_runs.labels(name, outcome).inc()
    metrics.job_seconds.labels(name).observe(seconds)
    details = {"name": name, "outcome": outcome, "duration_ms": round(seconds * 1000, 2)}
    log.info("job", extra={"details": details})


async def list_jobs(caller: Caller) -> list[Job]:
    return await jobs.list_jobs(caller.database, list(JOBS), caller.now)
