"""The calendars that were set for scopes."""

from functools import reduce

from domain.calendars import Calendar, DateOrder
from domain.scopes import Scope
from graph.database import Runner
from graph.scopes import LockedScope


async def own(runner: Runner, scopes: list[Scope]) -> list[Calendar]:
    """Of those that have one, from the root inwards."""
    rows = await runner.run("read_calendars", scopes=[each.key for each in scopes])
    return [Calendar(row["zone"], row["order"] and DateOrder(row["order"])) for row in rows]


async def in_force(runner: Runner, scope: Scope) -> Calendar:
    """Each part is that of the nearest scope that sets it."""
    found = await own(runner, [*scope.ancestors, scope])
    return reduce(lambda outer, inner: inner.over(outer), found, Calendar())


async def write(locked: LockedScope, calendar: Calendar) -> None:
    order = calendar.date_order and calendar.date_order.value
    await locked.run("write_calendar", tenant=locked.scope.tenant, zone=calendar.zone, order=order)
