"""The arguments that several tools take."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
)

from synaptome.mcp_api.tool import Tool

_MOST_ITEMS = 50


def _as_list(value: object) -> object:
    """Models often send one item bare, or a list as a string of JSON."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(value), list):
            return parsed
    return [value]


def _checked_time(value: str) -> str:
    try:
        datetime.fromisoformat(value.upper())
    except ValueError:
        raise ValueError("write it like 2025-03-01 or 2025-03-01T09:30:00+01:00") from None
    return value


_AS_LIST = BeforeValidator(_as_list)
ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Strings = Annotated[list[str], _AS_LIST]
Time = Annotated[str, AfterValidator(_checked_time)]
Kind = Annotated[
    Literal[
        "note",
        "message",
        "document",
        "correction",
        "instruction",
        "episode",
        "procedure",
        "summary",
    ],
    ANY_CASE,
]
Ids = Annotated[
    list[str],
    Field(
        min_length=1,
        max_length=_MOST_ITEMS,
        description="Memory ids, as other tools showed them.",
        validation_alias=AliasChoices("ids", "id", "memory_ids", "memory_id"),
    ),
    _AS_LIST,
]
Limit = Annotated[int, Field(ge=1, le=_MOST_ITEMS, description="The most to return.")]
Cursor = Annotated[str | None, Field(description="From the last reply, for the next page.")]
Offset = Annotated[int, Field(ge=0, description="From the last reply, to read on in a long text.")]


class Filtered(Tool):
    kinds: Annotated[list[Kind], _AS_LIST] | None = Field(None, description="Any of these kinds.")
    tags: Strings | None = Field(None, description="All of these tags.")
    speakers: Strings | None = Field(None, description="Said by any of these.")
    since: Time | None = Field(None, description="Said at or after this ISO date or time.")
    before: Time | None = Field(None, description="Said before this ISO date or time.")

    @property
    def filter(self) -> dict[str, object]:
        return {
            "kinds": [kind.upper() for kind in self.kinds] if self.kinds else None,
            "tags": self.tags or None,
            "speakers": self.speakers or None,
            "since": self.since,
            "before": self.before,
        }
