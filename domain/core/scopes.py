"""Scope paths, and the set of scopes that one request may touch."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from domain.core.checks import check_unicode
from domain.core.errors import InvalidInput
from domain.core.limits import Limits


class Reach(Enum):
    SCOPE = "scope"
    ANCESTORS = "ancestors"
    SUBTREE = "subtree"
    ALL = "all"

    @property
    def upward(self) -> bool:
        return self in (Reach.ANCESTORS, Reach.ALL)

    @property
    def downward(self) -> bool:
        return self in (Reach.SUBTREE, Reach.ALL)


@dataclass(frozen=True)
class Scope:
    tenant: str
    path: str

    @classmethod
    def from_key(cls, key: str) -> "Scope":
        tenant, _, path = key.partition("/")
        return cls(tenant, path.removesuffix("/"))

    @property
    def key(self) -> str:
        """A key that is unique across tenants. It ends in a slash, so a subtree is a prefix."""
        return f"{self.tenant}/{self.path}/" if self.path else f"{self.tenant}/"

    @property
    def ancestors(self) -> list["Scope"]:
        """Its ancestors, from the root to the parent."""
        segments = self.path.split("/") if self.path else []
        return [Scope(self.tenant, "/".join(segments[:n])) for n in range(len(segments))]

    def contains(self, other: "Scope") -> bool:
        return other.key.startswith(self.key)


@dataclass(frozen=True)
class View:
    """What a request sees. Only `domain.core.keys.Key` makes one, and every read takes one."""

    scope: Scope
    ancestors: tuple[Scope, ...] = ()
    subtree: bool = False

    def sees(self, scope: Scope) -> bool:
        below = self.subtree and self.scope.contains(scope)
        return below or scope == self.scope or scope in self.ancestors


@dataclass(frozen=True)
class ScopeSummary:
    scope: Scope
    memory_count: int
    created_at: datetime
    written_at: datetime | None


def check_path(path: str, limits: Limits) -> None:
    limits.check("scope_characters", len(path), "The length of the scope")
    check_unicode(path, "scope")
    segments = path.split("/") if path else []
    limits.check("scope_segments", len(segments), "The number of segments in the scope")
    for segment in segments:
        # Never tidied: "users/" usually means a missing id, and would write where all users read.
        if not segment.strip():
            raise InvalidInput(
                f"scope {path!r} has an empty segment; write it like 'shop/users/42'"
            )
        if segment in (".", ".."):
            raise InvalidInput(f"scope {path!r} has a {segment!r} segment; paths are absolute")
        if any(unicodedata.category(character) == "Cc" for character in segment):
            raise InvalidInput(f"scope {path!r} has a control character")
