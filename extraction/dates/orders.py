"""What a text itself says about the order of its dates in figures."""

import re
from datetime import date

from domain.calendars import DateOrder

_PAIR = re.compile(r"(?<!\d)\d\d? ?[-/\\] ?\d\d?(?!\d)")
_WHOLE = re.compile(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)\2(?:19|20)\d\d(?![\d/-])")
_ALL_SHORT = re.compile(r"(?<![\d/-])(\d\d)([/-])\d\d?\2(\d\d)(?![\d/-])")
_NEAR_YEARS, _FAR_YEARS = 3, 6


def shown_in(text: str) -> DateOrder | None:
    """The one in which its dates must be, as 25/12/2026 shows."""
    pairs = [(int(found[1]), int(found[3])) for found in _WHOLE.finditer(text)]
    shown = {
        DateOrder.DMY if first > 12 else DateOrder.MDY
        for first, second in pairs
        if min(first, second) <= 12 < max(first, second) <= 31
    }
    return shown.pop() if len(shown) == 1 else None


def possible_in(text: str, today: date) -> list[DateOrder]:
    if not _PAIR.search(text):
        return [DateOrder.MDY]
    year = today.year % 100
    year_may_lead = any(
        abs(int(found[1]) - year) <= _NEAR_YEARS and abs(int(found[3]) - year) >= _FAR_YEARS
        for found in _ALL_SHORT.finditer(text)
    )
    return [DateOrder.MDY, DateOrder.DMY, *[DateOrder.YMD] * year_may_lead]
