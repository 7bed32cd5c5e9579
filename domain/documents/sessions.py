"""Sessions: conversations that open, close and are archived."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Any

from pydantic import Field

from domain.core.checks import check_metadata, check_name
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.scopes import Scope
from domain.core.settings import SettingsSection


class SessionSettings(SettingsSection):
    idle_seconds: int = Field(
        3_600,
        ge=0,
        lt=2**31,
        description="A session closes when nothing was written to it for this long. 0 is never.",
    )
    max_messages: int = Field(
        1_000,
        ge=0,
        lt=2**31,
        description="A session closes at this many messages since it last opened. 0 is never.",
    )


class SessionState(Enum):
    OPEN = "open"
    CLOSED = "closed"
    ARCHIVED = "archived"


class CloseReason(Enum):
    REQUESTED = "requested"
    IDLE = "idle"
    FULL = "full"


@dataclass(frozen=True, kw_only=True)
class SessionTerms:
    """What a caller says about a session. None says nothing."""

    title: str | None = None
    metadata: Any = None
    idle_seconds: int | None = None
    max_messages: int | None = None

    def check(self, limits: Limits) -> None:
        check_name(self.title, "title", limits)
        check_metadata(self.metadata, "metadata", limits)
        if min(self.idle_seconds or 0, self.max_messages or 0) < 0:
            raise InvalidInput("idleSeconds and maxMessages can't be negative; 0 means never")


@dataclass(frozen=True, kw_only=True)
class Session:
    id: str
    scope: Scope
    name: str
    position: str
    state: SessionState
    terms: SessionTerms
    messages: int
    created_at: datetime
    written_at: datetime
    closed_at: datetime | None
    close_reason: CloseReason | None
    archived_at: datetime | None
