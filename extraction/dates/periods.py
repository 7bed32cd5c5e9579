"""Calendar arithmetic. Weeks start on Monday, and seasons are the northern ones, in whole months.

A day that the calendar lacks raises ValueError or OverflowError.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

DAY = timedelta(days=1)
THURSDAY, SATURDAY = 3, 5
NO_SUCH_DAY = (ValueError, OverflowError)
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120}
_DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "workweek": 7, "fortnight": 14}
_DAYS_OF_WEEK = {"week": (0, 7), "weekend": (5, 7), "workweek": (0, 5), "fortnight": (0, 14)}
# Where the middle and the end of each period begin, in months or days from its start.
_THIRDS_IN_MONTHS = {"decade": (48, 84), "year": (4, 8), "season": (1, 2), "quarter": (1, 2)}
_THIRDS_IN_DAYS = {"month": (10, 20), "week": (2, 4), "workweek": (2, 3)}


class Period(NamedTuple):
    """`end` is the day after the last."""

    start: date
    end: date
    unit: str = "range"


def one_day(day: date) -> Period:
    return Period(day, day + DAY, "day")


def months_from(year: int, month: int, count: int = 1, unit: str = "month") -> Period:
    start = date(year, month, 1)
    return Period(start, start + relativedelta(months=count), unit)


def whole_year(year: int) -> Period:
    return months_from(year, 1, 12, "year")


def shifted(day: date, count: int, unit: str) -> date:
    if unit in _MONTHS_IN:
        return day + relativedelta(months=count * _MONTHS_IN[unit])
    if unit != "workday":
        return day + DAY * count * _DAYS_IN[unit]
    step = DAY if count > 0 else -DAY
    weeks, rest = divmod(max(abs(count) - 1, 0), 5)
    day += step * 7 * weeks
    for _ in range(rest + 1 if count else 0):
        day += step
        while day.weekday() >= SATURDAY:
            day += step
    return day


def around(day: date, unit: str) -> Period:
    """The week, month or other unit that `day` is in. A weekend is that of its week."""
    if unit in _DAYS_OF_WEEK:
        first, last = _DAYS_OF_WEEK[unit]
        monday = day - DAY * day.weekday()
        return Period(monday + DAY * first, monday + DAY * last, unit)
    if unit in _MONTHS_IN:
        count = _MONTHS_IN[unit]
        year, month = divmod((day.year * 12 + day.month - 1) // count * count, 12)
        return months_from(year, month + 1, count, unit)
    return one_day(day)


def weekday_in_week(day: date, weekday: int) -> date:
    return day + DAY * (weekday - day.weekday())


def nth_weekday(period: Period, weekday: int, place: int) -> date:
    """The last one if `place` is -1, and the one before it if -2."""
    if place < 0:
        last = period.end - DAY
        return last - DAY * ((last.weekday() - weekday) % 7 - 7 * (place + 1))
    return period.start + DAY * ((weekday - period.start.weekday()) % 7 + 7 * (place - 1))


def nth_part(period: Period, unit: str, place: int) -> Period | None:
    """A period's nth day, week or month. A week belongs where its Thursday does, as in ISO 8601."""
    if unit in _DAYS_OF_WEEK:
        day = nth_weekday(period, SATURDAY if unit == "weekend" else THURSDAY, place)
    elif unit == "workday":
        day = shifted(period.end if place < 0 else period.start - DAY, place, unit)
    else:
        day = shifted(period.start, place - 1, unit)
        day = shifted(period.end - DAY, place + 1, unit) if place < 0 else day
    return around(day, unit) if period.start <= day < period.end else None


def third_of(period: Period, third: int) -> Period:
    """The start (0), middle (1) or end (2). All of a period that is too short to divide."""
    if period.unit in _THIRDS_IN_MONTHS:
        cuts = [shifted(period.start, n, "month") for n in _THIRDS_IN_MONTHS[period.unit]]
    elif period.unit in _THIRDS_IN_DAYS:
        cuts = [period.start + DAY * n for n in _THIRDS_IN_DAYS[period.unit]]
    else:
        return period
    edges = [period.start, *cuts, period.end]
    return Period(edges[third], edges[third + 1])


def midpoint(period: Period) -> date:
    if period.unit == "year":
        return period.start.replace(month=7)
    if period.unit == "month":
        return period.start.replace(day=16)
    return period.start + DAY * ((period.end - period.start).days // 2)


def existing(make: Callable[[int], Period], numbers: Iterable[int]) -> list[Period]:
    """Leaves out such days as 29 February in a common year."""
    periods = []
    for number in numbers:
        with suppress(*NO_SUCH_DAY):
            periods.append(make(number))
    return periods
