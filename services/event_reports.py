"""What the log says about a period."""

from itertools import chain

from domain.checks import check_page_size
from domain.event_reports import HEADINGS, Activity, Changes, under_headings
from domain.events import Period
from domain.scopes import Reach
from graph import event_reports
from services.resources import Caller


async def consolidation_report(
    caller: Caller, path: str | None, reach: Reach, period: Period, limit: int
) -> dict[str, Changes]:
    view = caller.reading(path, reach)
    period.check()
    check_page_size(limit, "limit", caller.limits)
    types = chain.from_iterable(HEADINGS.values())
    tallies = await event_reports.tallies(caller.database, view, period, types, limit)
    return under_headings(tallies, limit)


async def activity(caller: Caller, path: str | None, reach: Reach, period: Period) -> Activity:
    view = caller.reading(path, reach)
    period.check()
    return await event_reports.activity(caller.database, view, period)
