"""Working memory: slots, a task, a scratchpad, and checkpoints of the three."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum
from typing import Any

from pydantic import Field

from domain.core.checks import check_metadata, check_name, check_text
from domain.core.errors import Conflict, InvalidInput
from domain.core.limits import Limits
from domain.core.scopes import Scope
from domain.core.settings import SettingsSection
from domain.tasks.episodes import Outcome

ABSENT = 0
"""The version of what doesn't exist."""


class WorkingMemorySettings(SettingsSection):
    ttl_seconds: int = Field(
        7 * 86_400,
        ge=0,
        lt=2**31,
        description="The life of a slot that is set without one. 0 keeps it for ever.",
    )

    def expiry(self, ttl_seconds: int | None, expires: bool, now: datetime) -> datetime | None:
        if ttl_seconds is not None and not expires:
            raise InvalidInput("Give either ttlSeconds or `expires: false`")
        if ttl_seconds is not None and ttl_seconds < 1:
            raise InvalidInput("ttlSeconds must be 1 or more; `expires: false` keeps a slot")
        seconds = ttl_seconds or self.ttl_seconds
        return now + timedelta(seconds=seconds) if expires and seconds else None


@dataclass(frozen=True)
class Workspace:
    """Whose working memory it is: a session's, or the scope's own."""

    scope: Scope
    session: str | None


@dataclass(frozen=True, kw_only=True)
class Slot:
    key: str
    value: Any
    version: int = ABSENT
    updated_at: datetime
    expires_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Task:
    id: str
    goal: str
    type: str | None = None
    state: Any = None
    outcome: Outcome | None = None
    tokens: int | None = None
    started_at: datetime
    ended_at: datetime | None = None
    after_entry: int = 0
    """The scratchpad's entries up to this number belong to earlier tasks."""
    version: int = ABSENT

    def check(self, limits: Limits) -> None:
        check_name(self.type, "task.type", limits)
        check_metadata(self.state, "task.state", limits, "slot_bytes")
        if self.tokens is not None and self.tokens < 0:
            raise InvalidInput("task.tokens can't be negative")


class ScratchpadEntryKind(Enum):
    NOTE = "note"
    ACTION = "action"
    LESSON = "lesson"


@dataclass(frozen=True, kw_only=True)
class ScratchpadEntry:
    text: str
    kind: ScratchpadEntryKind
    data: Any = None
    id: str | None = None
    at: datetime
    number: int = 0

    def check(self, where: str, limits: Limits) -> None:
        limit = "name_characters" if self.kind is ScratchpadEntryKind.ACTION else "slot_bytes"
        check_text(self.text, f"{where}.text", limits, limit)
        check_metadata(self.data, f"{where}.data", limits, "slot_bytes")
        check_name(self.id, f"{where}.id", limits)


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    id: str
    name: str | None
    number: int
    created_at: datetime
    slots: int
    entries: int


def check_expected(expected: int | None) -> None:
    if expected is not None and expected < ABSENT:
        raise InvalidInput("ifVersion can't be negative")


def check_version(what: str, found: int, expected: int | None) -> None:
    if expected not in (None, found):
        state = "doesn't exist" if found == ABSENT else f"is at version {found}"
        raise Conflict(f"The {what} {state}, and ifVersion is {expected}")
