"""One class for each of the API's error codes."""

from collections.abc import Mapping
from typing import Any


class SynaptomeError(Exception):
    """The base of them all. A code that this client doesn't know is raised as it."""

    code = "UNKNOWN"

    def __init__(self, message: str, extensions: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.extensions = dict(extensions or {})
        self.code = self.extensions.get("code", self.code)


class SetupError(SynaptomeError):
    """The client has no server or no key to use."""

    code = "SETUP"


class InvalidInput(SynaptomeError):
    """The request can never succeed as it is."""

    code = "INVALID_INPUT"


class LimitExceeded(SynaptomeError):
    """The request is past a limit. `extensions` has the `limit` and its `maximum`."""

    code = "LIMIT_EXCEEDED"


class Unauthenticated(SynaptomeError):
    """The key is unknown, revoked or expired."""

    code = "UNAUTHENTICATED"


class Forbidden(SynaptomeError):
    """The key may not do this, or not in this scope."""

    code = "FORBIDDEN"


class NotFound(SynaptomeError):
    """What the request names doesn't exist, or the key may not see it."""

    code = "NOT_FOUND"


class Conflict(SynaptomeError):
    """The request disagrees with what is stored."""

    code = "CONFLICT"


class CursorExpired(SynaptomeError):
    """Events after this cursor were expired or cleared."""

    code = "CURSOR_EXPIRED"


class Internal(SynaptomeError):
    """A fault of the server's. The message gives its reference in the server's log."""

    code = "INTERNAL"


class Unavailable(SynaptomeError):
    """The server, its database or a model is away."""

    code = "UNAVAILABLE"


class OutcomeUnknown(Unavailable):
    """A write was sent and not confirmed, so it may or may not have happened."""


class TurnedAway(SynaptomeError):
    """Refused before any of it ran, so it is safe to send again."""

    @property
    def retry_after(self) -> float:
        """In seconds."""
        return float(self.extensions.get("retryAfter", 0))


class RateLimited(TurnedAway):
    """The key is over its rate limit."""

    code = "RATE_LIMITED"


class Overloaded(TurnedAway):
    """One of the server's queues is full."""

    code = "OVERLOADED"


_BY_CODE = {
    each.code: each
    for each in (*SynaptomeError.__subclasses__(), RateLimited, Overloaded)
    if each is not TurnedAway
}


def from_graphql(error: Mapping[str, Any]) -> SynaptomeError:
    extensions = error.get("extensions") or {}
    kind = _BY_CODE.get(extensions.get("code", ""), SynaptomeError)
    return kind(error.get("message", "The server gave no reason"), extensions)
