"""The server's log, as text or JSON. Whoever writes to it, it holds no key and no memory."""

import json
import linecache
import logging
import sys
import threading
import warnings
from datetime import UTC, datetime
from typing import Any

from domain.core.tracebacks import traceback_of
from services.core.request_context import current_request
from synaptome.settings import Settings

_OWN_PACKAGES = ("synaptome", "graphql_api", "jobs", "services", "graph", "extraction")
_LIBRARY_LEVELS = {
    "neo4j": logging.CRITICAL,  # It logs every retry of every call.
    "apscheduler": logging.ERROR,  # It warns of each run that outlasts its interval.
}

log = logging.getLogger(__name__)


def set_up_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if settings.log_format == "json" else TextFormatter())
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    # Below a warning, libraries log headers, frames and queries' parameters.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING))
    for name, own_level in (dict.fromkeys(_OWN_PACKAGES, level) | _LIBRARY_LEVELS).items():
        logging.getLogger(name).setLevel(own_level)
    # Python would print these by itself, with their messages.
    threading.excepthook = sys.unraisablehook = _log_uncaught
    warnings.showwarning = _log_warning


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        head = [entry.pop("time"), entry.pop("level").upper(), entry.pop("logger") + ":"]
        message, traceback = entry.pop("message"), entry.pop("traceback", None)
        details = [f"{k}={','.join(v) if isinstance(v, list) else v}" for k, v in entry.items()]
        line = " ".join([*head, message, *details])
        return f"{line}\n{traceback}" if traceback else line


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    own = record.name.partition(".")[0] in _OWN_PACKAGES
    entry: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": record.getMessage() if own else _fixed_words(record),
    }
    if own:
        entry |= getattr(record, "details", {})
        entry["traceback"] = getattr(record, "traceback", None)
    if record.exc_info and record.exc_info[1]:
        entry["traceback"] = traceback_of(record.exc_info[1])
    if request := current_request():
        entry["request_id"] = request.id
        if request.key:
            entry |= {"tenant": request.key.tenant, "key_id": request.key.id}
    return {name: value for name, value in entry.items() if value is not None}


def _fixed_words(record: logging.LogRecord) -> str:
    """A library's log message without its arguments, which may quote a memory."""
    words = record.msg.strip().partition("\n")[0] if isinstance(record.msg, str) else ""
    if words and any(words in line for line in linecache.getlines(record.pathname)):
        return words
    return f"A message from {record.filename}:{record.lineno}, withheld"


def _log_uncaught(uncaught: Any) -> None:
    log.error("An error that nothing caught", exc_info=uncaught.exc_value)


def _log_warning(
    message: object, category: type[Warning], filename: str, lineno: int, *_: object, **__: object
) -> None:
    log.warning("%s at %s:%s", category.__name__, filename, lineno)
