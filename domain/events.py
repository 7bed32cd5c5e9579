"""The log of changes. An event names its subject by id and never holds text."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from domain.scopes import Scope


class EventType(Enum):
    REMEMBERED = "remembered"
    REVISED = "revised"
    ENRICHED = "enriched"
    ERASED = "erased"
    FACT_FORMED = "fact formed"
    FACT_CLOSED = "fact closed"
    FACT_REOPENED = "fact reopened"
    FACT_WITHDRAWN = "fact withdrawn"


Happened = tuple[EventType, str]
"""An event to log: its type, and its subject's id."""


@dataclass(frozen=True)
class Event:
    number: int
    type: EventType
    scope: Scope
    subject_id: str
    at: datetime
