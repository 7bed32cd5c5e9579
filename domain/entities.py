"""The things that memories speak of."""

from dataclasses import dataclass

from domain.scopes import Scope


@dataclass(frozen=True)
class Mention:
    """A thing as one text names it. Equal keys in a scope are one entity."""

    key: str
    name: str
    type: str


YOU = Mention("\tyou", "you", "PERSON")
"""The other party of a conversation. Who that is depends on the session, so it is settled later."""


@dataclass(frozen=True)
class Entity:
    id: str
    scope: Scope
    key: str
    name: str
    type: str
    aliases: list[str]

    @property
    def position(self) -> str:
        """Sorts by key, then by id: no character of a key is as low as a tab."""
        return f"{self.key}\t{self.id}"
