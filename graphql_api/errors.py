"""Gives every error a stable code, and masks what callers shouldn't see."""

import logging

from graphql import GraphQLError

from domain.errors import InvalidInput, LimitExceeded, SetupError, SynaptomeError, Unavailable
from services.request_context import report_internal

_LONGEST_MESSAGE = 600

log = logging.getLogger(__name__)


def extensions_of(error: SynaptomeError) -> dict[str, object]:
    if isinstance(error, LimitExceeded):
        return {"code": error.code, "limit": error.limit, "maximum": error.maximum}
    return {"code": error.code}


def classify(error: GraphQLError) -> None:
    """Rewrites `error` in place. Cached errors come by again, so it is repeatable."""
    if error.extensions and "code" in error.extensions:
        return
    cause: BaseException | None = error
    while isinstance(cause, GraphQLError):
        cause = cause.original_error
    if isinstance(cause, SetupError):
        log.error("%s", cause)
        cause = Unavailable("The server is set up wrongly; its log says how")
        error.message = str(cause)
    if isinstance(cause, SynaptomeError):
        error.extensions = extensions_of(cause)
    elif cause is None or error.path is None:
        # Without a path no resolver has run: the document or its variables are at fault.
        error.extensions = {"code": InvalidInput.code}
    else:
        error.message = report_internal(cause)
        error.extensions = {"code": "INTERNAL"}
    if len(error.message) > _LONGEST_MESSAGE:
        half = _LONGEST_MESSAGE // 2
        error.message = f"{error.message[:half]} ... {error.message[-half:]}"
