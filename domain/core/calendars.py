"""A person's calendar: their time zone, and the order in which they write a date in figures."""

import re
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, UTC, datetime, timedelta, timezone, tzinfo
from enum import StrEnum
from zoneinfo import ZoneInfo

from domain.core.errors import InvalidInput

ZONE_HEADER = "X-Synaptome-Time-Zone"
ORDER_HEADER = "X-Synaptome-Date-Order"
DEVICE_ZONE_HEADER = "X-Synaptome-Device-Zone"
CALENDAR_HEADERS = (ZONE_HEADER, ORDER_HEADER, DEVICE_ZONE_HEADER)

UNZONED = timezone(timedelta(), "unzoned")
"""Of a time that came without an offset. It is UTC until a calendar says otherwise."""

_IN_FIGURES = re.compile(r"\d ?[-/.\\] ?\d")
_LONGEST_ZONE = 64


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


@dataclass(frozen=True)
class Calendar:
    """`zone` was chosen for a call or a scope. `device_zone` is only where the client runs."""

    zone: str | None = None
    date_order: DateOrder | None = None
    device_zone: str | None = None

    @classmethod
    def of(cls, zone: str | None, order: str | None, device_zone: str | None = None) -> "Calendar":
        if zone:
            zone_named(zone)
        if order and order.lower() not in list(DateOrder):
            raise InvalidInput(f"{order[:20]!r} is no date order; write dmy, mdy or ymd")
        try:
            zone_named(device_zone or "UTC")
        except InvalidInput:
            device_zone = None  # Nobody chose it, so nobody could put it right.
        return cls(zone or None, DateOrder(order.lower()) if order else None, device_zone or None)

    def over(self, other: "Calendar") -> "Calendar":
        return Calendar(
            self.zone or other.zone,
            self.date_order or other.date_order,
            self.device_zone or other.device_zone,
        )

    @property
    def tzinfo(self) -> tzinfo:
        name = self.zone or self.device_zone
        return zone_named(name) if name else UTC

    def local(self, moment: datetime) -> datetime:
        """The same instant, on this calendar's clock."""
        try:
            return _with_fixed_offset(moment.astimezone(self.tzinfo))
        except OverflowError:
            return moment

    def meant_by(self, moment: datetime) -> datetime:
        """Programs log in UTC wherever the speaker is, but any other offset is the speaker's."""
        if moment.tzinfo is UNZONED:
            inside = MINYEAR < moment.year < MAXYEAR
            return _with_fixed_offset(moment.replace(tzinfo=self.tzinfo if inside else UTC))
        return self.local(moment) if self.zone and not moment.utcoffset() else moment

    def order_in(self, text: str) -> DateOrder | None:
        """The order of day and month, or None for a text on which it has no bearing."""
        return self.date_order if self.date_order and _IN_FIGURES.search(text) else None


def zone_named(name: str) -> tzinfo:
    try:
        if re.fullmatch(r"[+-]\d\d(:?\d\d)?", name):
            return datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo or UTC
        return ZoneInfo(name[:_LONGEST_ZONE])
    except (KeyError, ValueError, OSError):
        raise InvalidInput(
            f"{name[:_LONGEST_ZONE]!r} is no time zone; write it like Europe/Lisbon or +05:30"
        ) from None


def _with_fixed_offset(moment: datetime) -> datetime:
    return moment.replace(tzinfo=timezone(moment.utcoffset() or timedelta()))
