"""Domain values as query parameters, and back."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, overload

from neo4j.time import DateTime

from domain.core.scopes import View

LAST = "\U0010ffff"
"""Sorts after any key."""
UNLIMITED = 2**31
"""LIMIT takes no null."""
DAWN = datetime.min.replace(tzinfo=UTC)
"""An index seek for the earliest time needs a lower bound."""


def uid(tenant: str, id: str) -> str:
    """An id with its tenant, since ids are unique per tenant and constraints span tenants."""
    return f"{tenant}:{id}"


def id_in(uid: str) -> str:
    return uid.partition(":")[2]


def uids_in(view: View, ids: Iterable[str]) -> list[str]:
    return [uid(view.scope.tenant, id) for id in ids]


def seen_by(view: View) -> dict[str, Any]:
    return {
        "scopes": [scope.key for scope in (*view.ancestors, view.scope)],
        "subtree": view.scope.key if view.subtree else None,
    }


def below(view: View) -> list[list[str]]:
    """The open range of the keys below a view's scope, in a list, if it sees them."""
    key = view.scope.key
    # "0" follows "/", so this range is every longer key that starts with ours.
    return [[key, key[:-1] + "0"]] if view.subtree else []


def to_utc(moment: datetime | None) -> datetime | None:
    """Converts to UTC, which alone is stored: Neo4j compares equal instants by their offsets."""
    return moment.astimezone(UTC) if moment else None


@overload
def native(moment: DateTime) -> datetime: ...
@overload
def native(moment: DateTime | None) -> datetime | None: ...
def native(moment: DateTime | None) -> datetime | None:
    return None if moment is None else moment.to_native().replace(tzinfo=UTC)
