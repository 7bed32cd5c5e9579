"""Which names in a scope stand for the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class KnownName:
    """A key that a scope's memories use. `speaks` means that it is some memory's speaker."""

    key: str
    type: str
    speaks: bool = False


def block_of(key: str) -> str:
    """Names can only be aliases within a block, so a new name changes nothing outside its own."""
    return key


def resolve_aliases(names: Sequence[KnownName]) -> dict[str, str]:
    """For one block, in any order: each alias's key, and the key of a name that is no alias."""
    return {}
