"""The jobs' leases and runs, which scopes have work for them, and how much the store holds."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import TypeAdapter

from domain.core.scopes import Scope
from domain.operations.jobs import Cycle, Job, JobRun
from graph.core.database import Database, Runner
from graph.core.parameters import DAWN, native
from graph.core.transactions import LockedScope

_RUN = TypeAdapter(JobRun)


async def take_lease(
    database: Database,
    name: str,
    holder: str,
    run: JobRun,
    *,
    until: datetime,
    since: datetime | None,
    kept: int,
) -> bool:
    (row,) = await database.run(
        "take_lease",
        name=name,
        holder=holder,
        run=_RUN.dump_json(run).decode(),
        now=run.started_at,
        until=until,
        since=since,
        kept=kept,
    )
    return bool(row["taken"])


async def renew_lease(database: Database, name: str, holder: str, until: datetime) -> bool:
    (row,) = await database.run("renew_lease", name=name, holder=holder, until=until)
    return bool(row["held"])


async def end_lease(database: Database, name: str, holder: str, run: JobRun, whole: bool) -> None:
    """A run that wasn't `whole` leaves its period's work to the next."""
    await database.run(
        "end_lease",
        name=name,
        holder=holder,
        run=_RUN.dump_json(run).decode(),
        covered=run.started_at if whole else None,
    )


async def list_jobs(database: Database, names: Sequence[str], now: datetime) -> list[Job]:
    return [
        Job(row["name"], row["running"], [_RUN.validate_json(run) for run in row["runs"]])
        for row in await database.run("list_jobs", names=names, now=now)
    ]


async def due_scopes(database: Database, cycle: Cycle, now: datetime, limit: int) -> list[Scope]:
    rows = await database.run("due_scopes", heavy=cycle is Cycle.HEAVY, now=now, limit=limit)
    return [Scope.from_key(row["key"]) for row in rows]


async def next_upkeep(locked: LockedScope) -> tuple[list[datetime], list[datetime]]:
    """The times at which the light cycle has work, and those at which a policy has."""
    (row,) = await locked.run("next_upkeep", ever=DAWN)
    return [native(at) for at in row["light"]], [native(at) for at in row["retention"]]


async def set_due(runner: Runner, scope: Scope, times: Mapping[Cycle, datetime | None]) -> None:
    named = {f"{cycle.value}At": at for cycle, at in times.items()}
    await runner.run("set_due", scope=scope.key, times=named)


async def count_everything(database: Database) -> tuple[dict[str, int], int]:
    """The items by kind, and the pending memories."""
    (row,) = await database.run("take_census", ever=DAWN)
    return row["items"], row["pending"]
