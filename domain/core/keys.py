"""API keys: what each allows, and its rate limit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.core.errors import Forbidden, RateLimited
from domain.core.limits import Limits
from domain.core.scopes import Reach, Scope, View, check_path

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
        """Spends calls from all allowances or from none.

        `refund` calls are given back either way.
        """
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


@dataclass(frozen=True)
class Grant:
    """The rights of a key. The default is everything in the tenant."""

    pin: str = ""
    read_only: bool = False
    reads_ancestors: bool = True
    manages_keys: bool = True
    expires_at: datetime | None = None
    calls_per_minute: int | None = None

    def excess_over(self, other: "Grant") -> str | None:
        """How this grant is wider than `other`, if it is."""
        if not Scope("", other.pin).contains(Scope("", self.pin)):
            return f"reach outside {other.pin!r}"
        if other.read_only and not self.read_only:
            return "write"
        if self.reads_ancestors and other.pin and not other.reads_ancestors:
            return "read ancestors"
        if self.manages_keys and not other.manages_keys:
            return "manage keys"
        if other.expires_at and (not self.expires_at or self.expires_at > other.expires_at):
            return f"last beyond {other.expires_at.isoformat()}"
        if (most := other.calls_per_minute) and (self.calls_per_minute or math.inf) > most:
            return f"make over {most:,} calls a minute"
        return None


@dataclass(frozen=True)
class Key:
    id: str
    tenant: str
    name: str | None
    grant: Grant
    created_at: datetime
    created_by: str | None = None
    revoked_at: datetime | None = None
    inherited: tuple[Allowance, ...] = ()
    """The rate limits of the keys that it descends from, each lower than the one before."""

    @property
    def allowances(self) -> tuple[Allowance, ...]:
        """The key's rate limits, without one that equals an inherited one."""
        own = self.grant.calls_per_minute
        if own is None or (self.inherited and self.inherited[-1].calls_per_minute == own):
            return self.inherited
        return (*self.inherited, Allowance(self.id, own))

    @property
    def home(self) -> Scope:
        return Scope(self.tenant, self.grant.pin)

    @property
    def horizon(self) -> View:
        """A view of everything that this key may read."""
        ancestors = self.home.ancestors if self.grant.reads_ancestors else []
        return View(self.home, tuple(ancestors), subtree=True)

    def reading(self, path: str | None, reach: Reach, limits: Limits) -> View:
        scope = self._named(path, limits)
        horizon = self.horizon
        if not horizon.sees(scope) or (reach.downward and not self.home.contains(scope)):
            raise Forbidden(f"This key is pinned to {self.grant.pin!r} and can't read there")
        ancestors = filter(horizon.sees, scope.ancestors) if reach.upward else ()
        return View(scope, tuple(ancestors), reach.downward)

    def writing(self, path: str | None, limits: Limits) -> Scope:
        if self.grant.read_only:
            raise Forbidden("This key is read-only")
        scope = self._named(path, limits)
        if not self.home.contains(scope):
            raise Forbidden(f"This key is pinned to {self.grant.pin!r} and can't write there")
        return scope

    def _named(self, path: str | None, limits: Limits) -> Scope:
        if path is None:
            return self.home
        check_path(path, limits)
        return Scope(self.tenant, path)
