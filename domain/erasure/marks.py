"""Hashes of what was erased, so that neither a restore nor an import brings it back.

Each is a hash. They are stored and exported, so none of them ever changes.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum

from pydantic import Field

from domain.core.digests import digest
from domain.core.scopes import Scope
from domain.core.settings import SettingsSection


class ErasureSettings(SettingsSection):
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


class ErasureKind(Enum):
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
        """A hash of what was erased.

        It has the tenant's random id, so the list confirms no guess.
        """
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
    return ErasureKind.SCOPE.mark(scope)


def tenant_mark(tenant: str) -> str:
    return ErasureKind.TENANT.mark(Scope(tenant, ""))


def erasure_of(
    target: ErasureKind, scope: Scope, identities: Iterable[object], now: datetime
) -> Erasure:
    return Erasure(now, place_of(scope), [target.mark(scope, each) for each in identities])


def of_memory(id: str, import_key: str | None = None, origin: str | None = None) -> list[str]:
    return [digest("memory", id), *of_record(import_key, origin)]


def of_record(import_key: str | None, origin: str | None) -> list[str]:
    """The marks of a file's record: by its content, and by its place in case that changes."""
    return [digest("record", each) for each in (import_key, origin) if each]


def of_revision(memory_id: str, number: int) -> str:
    return digest("revision", memory_id, number)


def of_assertion(words: str) -> str:
    return digest("assertion", words.casefold())


def of_question(text: str) -> str:
    return digest("question", text)


def of_session(id: str) -> str:
    return digest("session", id)


def of_working_item(key_or_number: str | int, written_at: datetime) -> str:
    return digest("item", key_or_number, written_at.astimezone(UTC).isoformat())
