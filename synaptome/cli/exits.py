"""Exit statuses. Scripts rely on them, so none ever changes."""

from domain.errors import SynaptomeError

FAILED = 1
PIPE_CLOSED = 141
STATUSES = {
    "INVALID_INPUT": 2,  # As Typer's own, for a wrong flag.
    "LIMIT_EXCEEDED": 3,
    "UNAUTHENTICATED": 4,
    "FORBIDDEN": 5,
    "NOT_FOUND": 6,
    "CONFLICT": 7,
    "CURSOR_EXPIRED": 8,
    "UNAVAILABLE": 9,
    "RATE_LIMITED": 10,
    "OVERLOADED": 11,
}


def status_of(error: SynaptomeError) -> int:
    return STATUSES.get(error.code, FAILED)
