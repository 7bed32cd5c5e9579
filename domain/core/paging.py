"""Cutting lists into batches, and into pages. A cursor is the sort key of a page's last item."""

import base64
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Generic, TypeVar

from domain.core.checks import check_page_size
from domain.core.errors import InvalidInput
from domain.core.limits import Limits

T = TypeVar("T")

BATCH = 200
Count = int | Callable[[], Awaitable[int]]


def batches(items: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    cursors: list[str]
    has_next: bool
    total: Count
    """Counting may cost more than the page, so it waits until someone asks."""


@dataclass(frozen=True)
class PageRequest:
    """One page of the list called `listing`. `after` is a sort key, or None at the start."""

    listing: str
    size: int
    after: str | None = None

    @classmethod
    def of(cls, listing: str, first: int, cursor: str | None, limits: Limits) -> "PageRequest":
        check_page_size(first, "first", limits)
        return cls(listing, first, None if cursor is None else _sort_key(listing, cursor))

    @property
    def fetch(self) -> int:
        """How many to fetch: one more than the page, which tells whether another follows."""
        return self.size + 1

    def number(self, start: int) -> int:
        """The cursor's number, in a list that is sorted by a number."""
        if self.after is None:
            return start
        if not (self.after.isascii() and self.after.isdigit() and len(self.after) < 19):
            raise _foreign_cursor(self.listing)
        return int(self.after)

    def timed(self, now: datetime) -> tuple[int, str]:
        """The first page's epoch milliseconds and the cursor, in a list sorted by what decays."""
        if self.after is None:
            return round(now.timestamp() * 1000), ""
        at, _, after = self.after.partition(" ")
        return replace(self, after=at).number(0), after

    def page(self, items: Sequence[T], sort_key: Callable[[T], object], total: Count) -> Page[T]:
        """Makes a page from `items` in order, of which there are up to `fetch`."""
        shown = list(items[: self.size])
        cursors = [self.cursor(sort_key(item)) for item in shown]
        return Page(shown, cursors, len(items) > self.size, total)

    def ranked(self, items: Sequence[T], total: int) -> Page[T]:
        """Makes a page of a list whose only key is the rank, from the items after `number(0)`."""
        shown, start = list(items[: self.size]), self.number(0)
        cursors = [self.cursor(start + rank) for rank in range(1, len(shown) + 1)]
        return Page(shown, cursors, len(items) > self.size, total)

    def pages(
        self,
        owners: Sequence[str],
        found: Mapping[str, tuple[list[T], int]],
        sort_key: Callable[[T], object],
    ) -> list[Page[T]]:
        """A page for each owner, from its items and their total."""
        rows = [found.get(owner, ([], 0)) for owner in owners]
        return [self.page(items, sort_key, total) for items, total in rows]

    def cursor(self, sort_key: object) -> str:
        return base64.urlsafe_b64encode(f"{self.listing}:{sort_key}".encode()).decode()


def _sort_key(listing: str, cursor: str) -> str:
    try:
        decoded = base64.b64decode(cursor, altchars=b"-_", validate=True).decode()
    except ValueError:
        raise _foreign_cursor(listing) from None
    if not decoded.startswith(f"{listing}:") or len(decoded) > 4_000:
        raise _foreign_cursor(listing)
    return decoded.removeprefix(f"{listing}:")


def _foreign_cursor(listing: str) -> InvalidInput:
    return InvalidInput(f"after is not a cursor of this list ({listing})")
