"""Errors that callers may see. Each `code` is part of the API and never changes."""

from typing import ClassVar


class SynaptomeError(Exception):
    code: ClassVar[str]


class InvalidInput(SynaptomeError):
    """The request can never succeed as it is. The message names the field."""

    code = "INVALID_INPUT"


class LimitExceeded(SynaptomeError):
    """The request is past a limit. `extensions.limit` names the setting."""

    code = "LIMIT_EXCEEDED"

    def __init__(self, what: str, limit: str, maximum: int) -> None:
        super().__init__(f"{what} is over the limit of {maximum:,} (limits.{limit})")
        self.limit = limit
        self.maximum = maximum


class Unauthenticated(SynaptomeError):
    """The key is missing, unknown, revoked or expired. Over HTTP the status is 401."""

    code = "UNAUTHENTICATED"


class Forbidden(SynaptomeError):
    """The key may not do this, or not in this scope."""

    code = "FORBIDDEN"


class NotFound(SynaptomeError):
    """What the request names doesn't exist, or the key may not see it."""

    code = "NOT_FOUND"


class Conflict(SynaptomeError):
    """The request disagrees with what is stored, such as an id that is taken."""

    code = "CONFLICT"


class CursorExpired(SynaptomeError):
    """Events after this cursor were expired or cleared. Start again without it."""

    code = "CURSOR_EXPIRED"


class Unavailable(SynaptomeError):
    """Neo4j or a model is away. Try again; a write with an `externalId` is safe to repeat."""

    code = "UNAVAILABLE"


class TurnedAway(Exception):
    """Refused before any of it ran, so it is safe to send again after `retry_after` seconds."""

    def __init__(self, reason: str, retry_after: int) -> None:
        super().__init__(f"{reason}. Try again in {retry_after} s")
        self.retry_after = retry_after


class RateLimited(TurnedAway, SynaptomeError):
    """The key is over its rate limit. Nothing ran; try again in `extensions.retryAfter` seconds."""

    code = "RATE_LIMITED"


class Overloaded(TurnedAway, SynaptomeError):
    """A queue is full. Nothing ran; try again in `extensions.retryAfter` seconds."""

    code = "OVERLOADED"


class SetupError(Exception):
    """The installation can't run. The message says why and how to mend it."""
