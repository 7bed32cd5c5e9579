"""Keys' rate limits, as token buckets that hold a minute's calls."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.errors import Forbidden, RateLimited

_MINUTE = timedelta(minutes=1)
_TICK = timedelta(microseconds=1)
_CALL = _MINUTE // _TICK
"""In these units a bucket drains by its limit each tick, so nothing is rounded."""
_FEWEST_SWEPT = 1_024


class Allowance(NamedTuple):
    """The rate limit of the key `holder`, which the keys that it made draw on too."""

    holder: str
    calls_per_minute: int


class Rates:
    def __init__(self) -> None:
        self._used: dict[Allowance, tuple[int, datetime]] = {}
        self._sweep_at = _FEWEST_SWEPT

    def spend(
        self, allowances: Sequence[Allowance], calls: int, now: datetime, refund: int = 0
    ) -> None:
        """From all of them or from none. `refund` calls are given back either way."""
        if not allowances:
            return
        least = min(each.calls_per_minute for each in allowances)
        if calls > least:
            raise Forbidden(
                f"This key may make {least:,} calls a minute, and the operation has {calls:,}"
            )
        used = {each: max(0, self._use_of(each, now) - refund * _CALL) for each in allowances}
        wait, tightest = max((_seconds_until(calls, used[each], each), each) for each in used)
        spent = 0 if wait > 0 else calls * _CALL
        self._used |= {each: (used[each] + spent, now) for each in used}
        self._sweep(now)
        if wait > 0:
            limit = tightest.calls_per_minute
            raise RateLimited(f"This key is over its limit of {limit:,} calls a minute", wait)

    def _use_of(self, allowance: Allowance, now: datetime) -> int:
        used, then = self._used.get(allowance, (0, now))
        # A clock that is set back gives nothing, and takes nothing.
        return max(0, used - max(0, (now - then) // _TICK) * allowance.calls_per_minute)

    def _sweep(self, now: datetime) -> None:
        if len(self._used) >= self._sweep_at:
            self._used = {each: use for each, use in self._used.items() if self._use_of(each, now)}
            self._sweep_at = max(_FEWEST_SWEPT, 2 * len(self._used))


def _seconds_until(calls: int, used: int, allowance: Allowance) -> int:
    excess = used + (calls - allowance.calls_per_minute) * _CALL
    return -(-excess * 60 // (allowance.calls_per_minute * _CALL))
