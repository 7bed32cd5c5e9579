"""Tells the server whose days are meant."""

import os
import time
import warnings
from contextlib import suppress

import tzlocal


def chosen_calendar(time_zone: str | None, date_order: str | None) -> dict[str, str]:
    chosen = {"X-Synaptome-Time-Zone": time_zone, "X-Synaptome-Date-Order": date_order}
    return {name: value for name, value in chosen.items() if value}


def usual_calendar() -> dict[str, str]:
    chosen = map(os.environ.get, ("SYNAPTOME_TIME_ZONE", "SYNAPTOME_DATE_ORDER"))
    return {"X-Synaptome-Device-Zone": _device_zone(), **chosen_calendar(*chosen)}


def _device_zone() -> str:
    with suppress(LookupError, ValueError, OSError), warnings.catch_warnings(action="ignore"):
        if name := tzlocal.get_localzone_name():
            return name
    return time.strftime("%z")
