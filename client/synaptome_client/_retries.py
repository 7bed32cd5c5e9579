"""Which requests may be sent again, and when."""

import random
import uuid
from dataclasses import dataclass
from typing import Any

import httpx

from synaptome_client._requests import Request
from synaptome_client.errors import SynaptomeError, TurnedAway, Unavailable, from_graphql

_IDENTITIES = {
    "remember": ("memories", ("id", "externalId")),
    "recordEpisodes": ("episodes", ("id", "externalId")),
    "addMessages": ("messages", ("externalId",)),
    "saveSummary": ("summary", ("externalId",)),
    "appendScratchpad": ("entries", ("id",)),
}
"""The argument with a write's items, and the fields that name one. We fill in the first."""

_NAMED = ("writeDocument", "saveProcedure", "closeSession")
"""Writes to something that the caller names, where the same again changes nothing."""

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_LONGEST_PAUSE = 5.0
_LONGEST_RETRY_AFTER = 60.0


@dataclass(frozen=True)
class Setback:
    """A failure that another try may mend."""

    error: SynaptomeError
    may_have_run: bool
    retry_after: float = 0


def made_repeatable(request: Request) -> tuple[Request, bool]:
    """Gives a write its ids or its idempotency key, and says whether it may then be sent twice."""
    arguments = request.arguments
    if "idempotencyKey" in request.types:
        key = arguments.get("idempotencyKey", str(uuid.uuid4()))
        return request.given(idempotencyKey=key), True
    if request.field not in _IDENTITIES:
        return request, request.field in _NAMED and "ifRevision" not in arguments
    name, identities = _IDENTITIES[request.field]
    given = arguments.get(name)
    items = given if isinstance(given, list) else [given]
    if not all(isinstance(item, dict) for item in items):
        return request, False
    named: list[Any] = [_identified(item, identities) for item in items]
    # A batch that revises its own item would add those revisions again.
    revised = [str(item["externalId"]) for item in named if item.get("externalId")]
    repeatable = len(revised) == len(set(revised))
    return request.given(**{name: named if items is given else named[0]}), repeatable


def outcome_of(response: httpx.Response) -> dict[str, Any] | Setback:
    """The reply's data. An error that no retry would mend is raised."""
    try:
        reply = response.json()
    except ValueError:
        reply = None
    error: SynaptomeError
    match reply:
        case {"errors": [dict(first), *_]}:
            error = from_graphql(first)
        case {"data": dict(data)}:
            return data
        case _:
            passing = response.is_server_error or response.status_code in (408, 429)
            message = f"{response.url} answered HTTP {response.status_code}, and not in GraphQL"
            error = Unavailable(message) if passing else SynaptomeError(message)
    turned_away = response.status_code == 429 or isinstance(error, TurnedAway)
    if not (turned_away or isinstance(error, Unavailable)):
        raise error
    asked = response.headers.get("retry-after", "")
    wait = as_asked(float(asked)) if asked.isdecimal() else 0
    return Setback(error, may_have_run=not turned_away, retry_after=wait)


def setback_of(failure: httpx.RequestError) -> Setback:
    error = Unavailable(f"No answer from {failure.request.url} ({type(failure).__name__})")
    error.__cause__ = failure
    return Setback(error, may_have_run=not isinstance(failure, _NEVER_SENT))


def pause(failures: int) -> float:
    """In seconds, and jittered so that clients don't all come back at once."""
    return min(0.1 * 4.0 ** min(failures - 1, 8), _LONGEST_PAUSE) * random.uniform(0.5, 1)


def as_asked(seconds: float) -> float:
    """The pause that a server asked for, and up to a quarter more, for the same reason."""
    return min(seconds * random.uniform(1, 1.25), _LONGEST_RETRY_AFTER)


def _identified(item: Any, identities: tuple[str, ...]) -> Any:
    unnamed = all(item.get(name) is None for name in identities)
    return item | {identities[0]: str(uuid.uuid4())} if unnamed else item
