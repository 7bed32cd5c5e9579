"""The log of changes. An event names its subject by id and never holds text."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from domain.scopes import Scope
from domain.settings import Section


class EventSettings(Section):
    pass


class EventType(Enum):
    REMEMBERED = "remembered"
    REVISED = "revised"
    ENRICHED = "enriched"
    ERASED = "erased"
    FACT_FORMED = "fact formed"
    FACT_CLOSED = "fact closed"
    FACT_REOPENED = "fact reopened"
    FACT_WITHDRAWN = "fact withdrawn"
    FACT_DISTILLED = "fact distilled"
    FACT_FADED = "fact faded"
    HELPED = "helped"
    MISLED = "misled"
    ACCESSED = "accessed"
    PROMOTED = "promoted"
    BOOSTED = "boosted"
    COMPENSATED = "compensated"
    ARCHIVED = "archived"
    RESTORED = "restored"
    EDGE_FORMED = "edge formed"
    EDGE_STRENGTHENED = "edge strengthened"
    EDGE_WEAKENED = "edge weakened"
    EDGE_PROMOTED = "edge promoted"
    EDGE_POTENTIATED = "edge potentiated"
    EDGE_FADED = "edge faded"
    EDGE_PRUNED = "edge pruned"
    ENTITY_LINKED = "entity linked"
    COMMUNITY_FORMED = "community formed"


Happened = tuple[EventType, str]
"""An event to log: its type, and its subject's id."""


@dataclass(frozen=True)
class Event:
    number: int
    type: EventType
    scope: Scope
    subject_id: str
    at: datetime
