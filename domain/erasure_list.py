"""The list of erasures, which a restore replays so that an old backup brings nobody back."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum

from pydantic import Field

from domain.digests import digest
from domain.scopes import Scope
from domain.settings import Section


class ErasureSettings(Section):
    list_days: float = Field(
        400,
        gt=0,
        le=36_500,
        description="How long the list of erasures keeps an entry. Keep no backup for longer.",
    )
    rewrite: bool = Field(
        True,
        description="Whether a server clears erased text from its local Neo4j's files by itself.",
    )


class Target(Enum):
    """The values are part of stored marks, and never change."""

    TENANT = "tenant"
    SCOPE = "scope"
    MEMORY = "memory"
    REVISION = "revision"
    ASSERTION = "assertion"
    QUESTION = "question"
    EVENT = "event"
    IMPORT = "import"
    SESSION = "session"
    WORKSPACE = "workspace"
    CHECKPOINT = "checkpoint"
    DESCRIPTION = "description"
    SLOT = "slot"
    ENTRY = "entry"
    CREDENTIAL = "credential"

    def mark(self, scope: Scope, *identity: object) -> str:
        """The scope's key has the tenant's random id, so the list alone confirms no guess."""
        return digest(self.value, scope.key, *identity)


@dataclass(frozen=True)
class Erasure:
    """What one transaction erased. Only those of keys and of tenants have no `place`."""

    at: datetime
    place: str | None
    marks: list[str]
    """A key's is its id, which is random."""
    events_before: datetime | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(16))


def place_of(scope: Scope) -> str:
    return Target.SCOPE.mark(scope)


def tenant_mark(tenant: str) -> str:
    return Target.TENANT.mark(Scope(tenant, ""))


def erasure_of(
    target: Target, scope: Scope, identities: Iterable[object], now: datetime
) -> Erasure:
    return Erasure(now, place_of(scope), [target.mark(scope, each) for each in identities])
