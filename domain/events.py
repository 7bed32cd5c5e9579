"""The log of changes. An event names its subject by id and never holds text."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from domain.scopes import Scope


class EventType(Enum):
    REMEMBERED = "remembered"
    REVISED = "revised"
    ENRICHED = "enriched"


@dataclass(frozen=True)
class Event:
    number: int
    type: EventType
    scope: Scope
    subject_id: str
    at: datetime
