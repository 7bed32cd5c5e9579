"""The request that is being served, for the log."""

import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from domain.core.keys import Key
from domain.core.tracebacks import traceback_of

# Too short for a key, should one be sent in the wrong header.
_WELL_FORMED_ID = re.compile(r"[A-Za-z0-9._:=+/-]{1,64}")

log = logging.getLogger(__name__)


@dataclass
class RequestContext:
    """Of an HTTP request, or of a socket and all its operations."""

    id: str
    key: Key | None = None
    operations: int = 0
    ended: bool = False


_current: ContextVar[RequestContext | None] = ContextVar("request", default=None)


@contextmanager
def serving(offered_id: str) -> Iterator[RequestContext]:
    id = offered_id if _WELL_FORMED_ID.fullmatch(offered_id) else _new_id()
    request = RequestContext(id)
    token = _current.set(request)
    try:
        yield request
    finally:
        request.ended = True
        _current.reset(token)


def current_request() -> RequestContext | None:
    """The request being served, or None in a task that has outlived its request."""
    request = _current.get()
    return None if request is None or request.ended else request


def note_key(key: Key) -> None:
    if request := current_request():
        request.key = key


def report_internal(error: BaseException) -> str:
    """Logs an error that nobody expected, and returns what to tell the caller."""
    request = current_request()
    reference = request.id if request else _new_id()
    log.error("Internal error %s", reference, extra={"traceback": traceback_of(error)})
    return f"Internal error; the server's log has it under {reference}"


def _new_id() -> str:
    return secrets.token_hex(8)
