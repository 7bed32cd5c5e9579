"""The client of Synaptome, long-term memory for AI agents."""

from synaptome_client._async.client import AsyncSynaptome
from synaptome_client._async.pages import AsyncPages
from synaptome_client._async.subscription import AsyncSubscription
from synaptome_client._generated.sync.client import Synaptome
from synaptome_client._generated.sync.pages import Pages
from synaptome_client._generated.sync.subscription import Subscription
from synaptome_client.errors import (
    Conflict,
    CursorExpired,
    Forbidden,
    Internal,
    InvalidInput,
    LimitExceeded,
    NotFound,
    OutcomeUnknown,
    Overloaded,
    RateLimited,
    SetupError,
    SynaptomeError,
    TurnedAway,
    Unauthenticated,
    Unavailable,
)

__all__ = [
    "AsyncPages",
    "AsyncSubscription",
    "AsyncSynaptome",
    "Conflict",
    "CursorExpired",
    "Forbidden",
    "Internal",
    "InvalidInput",
    "LimitExceeded",
    "NotFound",
    "OutcomeUnknown",
    "Overloaded",
    "Pages",
    "RateLimited",
    "SetupError",
    "Subscription",
    "Synaptome",
    "SynaptomeError",
    "TurnedAway",
    "Unauthenticated",
    "Unavailable",
]
