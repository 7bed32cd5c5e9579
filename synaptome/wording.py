"""What the command line and the MCP tools put in the same words."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SHORT_ID = 8


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def days_of(temporal_fact: Mapping[str, Any]) -> str:
    """Its first and last day, or the day that it was said if it gives none."""
    first = date.fromisoformat(temporal_fact["when"]["start"])
    last = date.fromisoformat(temporal_fact["when"]["end"]) - timedelta(days=1)
    if not temporal_fact["dated"]:
        return f"said {first}"
    return f"{first} to {last}" if last > first else str(first)


def short_id(id: str) -> str:
    """The start of an id that the server made. A caller's stays whole."""
    return id[:_SHORT_ID] if _UUID.fullmatch(id) else id


def stands_for(given: str, id: str) -> bool:
    """Whether `given` is a short form of `id`. "ticket-12" never means "ticket-123"."""
    return given == id or (short_id(id) != id and id.startswith(given))


def redaction_note(count: int) -> str:
    return f"Redacted {counted(count, 'credential')}."
