"""Times, as programs and people spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Annotated, NamedTuple

from dateutil import parser
from pydantic import BeforeValidator

from domain.core.calendars import DateOrder
from domain.core.unicode_forms import normalised

_LONGEST_TIME = 200
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?")
_SHORT = re.compile(r"\b(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/])")
_YEAR_FIRST = re.compile(r"^(\d{4})[./年] ?(\d\d?)[./月] ?(\d\d?)日?")
# dateutil would read "GMT+2" the POSIX way, as two hours behind.
_AROUND_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|\(.*\)$|\[.*\]$")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 (a spreadsheet has no zone)
_SPREADSHEET_DAYS = (10_000, 80_000)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_SECONDS = (1e8, 1e11)
_UNLIKE = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip


class AmbiguousDate(ValueError):
    def __init__(self, value: str) -> None:
        cause = "the day or the month may come first. "
        cause += "Say which with --date-order dmy or --date-order mdy"
        if (short := _short_date(value)) and len(short[4]) == 2:
            cause = "the day, the month or the year may come first. "
            cause += "Say which with --date-order dmy, mdy or ymd"
        super().__init__(f"the date {value!r} is ambiguous: {cause}")


def parse_time(value: object, order: DateOrder | None = None) -> datetime:
    """Parses a time, which is naive if `value` names no zone."""
    if isinstance(value, datetime):
        return value
    text = normalised("NFKC", str(value)).strip().lstrip("'")
    try:
        if len(text) > _LONGEST_TIME:
            raise ValueError
        moment = _from_number(text) if _NUMBER.fullmatch(text) else _from_words(text, order)
        if not 1 < moment.year < 9999:
            raise ValueError
        moment.utcoffset()
    except AmbiguousDate:
        raise
    except (ValueError, ArithmeticError):
        as_told = f" in the order {order}" if order and _SHORT.search(text) else ""
        raise ValueError(
            f"{text[:60]!r} is not a date{as_told}; write it like 2025-03-01 or 2025-03-01 09:30"
        ) from None
    return moment


class DateSurvey(NamedTuple):
    order: DateOrder | None
    """The one that the dates agree on."""
    shown_at: int
    doubtful: tuple[int, object] | None
    """The first date that could be read either way."""


def survey(values: Iterable[tuple[int, object]]) -> DateSurvey:
    """Works out whether a column's dates put the day or the month first."""
    shown: dict[DateOrder, int] = {}
    doubtful = None
    year_first = _YearFirst()
    for line, value in values:
        if short := _short_date(value):
            year_first.consider(line, value, short)
            first, second = int(short[1]), int(short[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                shown.setdefault(DateOrder.DMY if first > 12 else DateOrder.MDY, line)
            elif not doubtful and _is_ambiguous(value):
                doubtful = line, value
    if year_first.is_likely:
        return DateSurvey(None, 0, year_first.first)
    return (
        DateSurvey(*shown.popitem(), doubtful) if len(shown) == 1 else DateSurvey(None, 0, doubtful)
    )


class _YearFirst:
    """Whether dates such as 25/03/04 may all start with the year, and are then no further off."""

    def __init__(self) -> None:
        self.first: tuple[int, object] | None = None
        self._possible, self._distances = True, (0, 0)
        self._year = datetime.now(UTC).year

    def consider(self, line: int, value: object, short: re.Match[str]) -> None:
        try:
            leading = datetime.fromisoformat(_spelled_out(short, DateOrder.YMD)).year
        except ValueError:
            leading = None
        if leading is None or len(short[1]) != 2 or len(short[4]) != 2:
            self._possible = False
            return
        self.first = self.first or (line, value)
        one, other = self._distances
        trailing = _full_year(int(short[4]))
        self._distances = (
            max(one, abs(leading - self._year)),
            max(other, abs(trailing - self._year)),
        )

    @property
    def is_likely(self) -> bool:
        return self._possible and self._distances[0] < self._distances[1]


def _full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 70 else 1900)


def _is_ambiguous(value: object) -> bool:
    """Whether day and month could be swapped. With dots, the day comes first everywhere."""
    if not (short := _short_date(value)) or short[2] == ".":
        return False
    first, second = int(short[1]), int(short[3])
    return first != second and min(first, second) > 0 and max(first, second) <= 12


def localised(moment: datetime, zone: tzinfo | None) -> datetime:
    """Programs log in UTC wherever the speaker is, but any other offset is the speaker's own."""
    if moment.tzinfo is None:
        return moment.replace(tzinfo=zone or UTC)
    return moment if moment.utcoffset() else moment.astimezone(zone or UTC)


def _short_date(value: object) -> re.Match[str] | None:
    return _SHORT.search(normalised("NFKC", value)) if isinstance(value, str) else None


def _from_number(text: str) -> datetime:
    if re.fullmatch(r"(19|20)\d{6}(\d{6})?", text):
        return parser.parse(text)
    number = float(text.replace(",", "."))
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH_SECONDS[0] <= number / per_second < _EPOCH_SECONDS[1]:
            return _EPOCH + timedelta(seconds=number / per_second)
    raise ValueError


def _from_words(text: str, order: DateOrder | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text.upper())
    if order is None and _is_ambiguous(text):
        raise AmbiguousDate(text)
    text = _AROUND_OFFSET.sub("", _YEAR_FIRST.sub(r"\1-\2-\3 ", text))
    text = _SHORT.sub(lambda short: _spelled_out(short, order), text, count=1)
    # What the text leaves out comes from the default, and so differs.
    one, other = (parser.parse(text, default=each, tzinfos=_zone) for each in _UNLIKE)
    if one != other:
        raise ValueError
    return one


def _spelled_out(short: re.Match[str], order: DateOrder | None) -> str:
    day, month, year = int(short[1]), int(short[3]), int(short[4])
    if order is DateOrder.YMD:
        day, year = year, day
    elif order is DateOrder.MDY or (order is None and month > 12):
        day, month = month, day
    return datetime(_full_year(year), month, day, tzinfo=UTC).date().isoformat()


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name not in _ZONE_HOURS:
        raise ValueError
    return _ZONE_HOURS[name] * 3_600


Time = Annotated[datetime | None, BeforeValidator(lambda at: parse_time(at) if at else None)]
