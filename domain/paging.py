"""Keyset pages. A cursor is the sort key of the last item, so writes never shift a page."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from domain.checks import check_page_size
from domain.errors import InvalidInput
from domain.limits import Limits

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    cursors: list[str]
    has_next: bool


@dataclass(frozen=True)
class Window:
    """One page of the list called `listing`. `after` is a sort key, or None at the start."""

    listing: str
    size: int
    after: str | None = None

    @classmethod
    def of(cls, listing: str, first: int, cursor: str | None, limits: Limits) -> "Window":
        check_page_size(first, "first", limits)
        return cls(listing, first, None if cursor is None else _sort_key(listing, cursor))

    @property
    def fetch(self) -> int:
        """One more than the page, which tells whether another follows."""
        return self.size + 1

    def number(self, start: int) -> int:
        """`after`, in a list that is sorted by a number."""
        if self.after is None:
            return start
        if not (self.after.isascii() and self.after.isdigit() and len(self.after) < 19):
            raise _foreign_cursor(self.listing)
        return int(self.after)

    def page(self, rows: Sequence[tuple[object, T]]) -> Page[T]:
        """`rows` are (sort key, item), up to `fetch` of them."""
        shown = rows[: self.size]
        cursors = [
            base64.urlsafe_b64encode(f"{self.listing}:{key}".encode()).decode() for key, _ in shown
        ]
        return Page([item for _, item in shown], cursors, len(rows) > self.size)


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
