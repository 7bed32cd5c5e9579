"""Gives every error a stable code, and masks what callers shouldn't see."""

import json
import logging
from typing import Any

from graphql import GraphQLError
from starlette.responses import JSONResponse, Response

from domain.core.errors import (
    InvalidInput,
    LimitExceeded,
    SetupError,
    SynaptomeError,
    TurnedAway,
    Unavailable,
)
from services.core.request_context import report_internal

_LONGEST_MESSAGE = 600
_OUTAGE_SECONDS = 5
_STATUSES = {
    "UNAUTHENTICATED": 401,
    "FORBIDDEN": 403,
    "CONFLICT": 409,
    "LIMIT_EXCEEDED": 413,
    "RATE_LIMITED": 429,
    "INTERNAL": 500,
    "OVERLOADED": 503,
    "UNAVAILABLE": 503,
}

log = logging.getLogger(__name__)


def extensions_of(error: SynaptomeError) -> dict[str, object]:
    if isinstance(error, LimitExceeded):
        return {"code": error.code, "limit": error.limit, "maximum": error.maximum}
    if isinstance(error, TurnedAway):
        return {"code": error.code, "retryAfter": error.retry_after}
    return {"code": error.code}


def failure_of(cause: Exception) -> dict[str, Any]:
    """Formats an error as a resolver's would be, which keeps memories out of the log."""
    error = GraphQLError(str(cause), original_error=cause, path=["request"])
    classify(error)
    return {"message": error.message, "extensions": error.extensions}


def refusal(error: Exception, status: int | None = None) -> Response:
    """The HTTP reply to a request that failed as a whole, on any route."""
    failure = failure_of(error)
    extensions, headers = failure["extensions"], {}
    status = status or _STATUSES.get(extensions["code"], 400)
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    elif status in (429, 503):
        headers["Retry-After"] = str(extensions.get("retryAfter", _OUTAGE_SECONDS))
    return Response(json.dumps({"errors": [failure]}), status, headers, JSONResponse.media_type)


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
