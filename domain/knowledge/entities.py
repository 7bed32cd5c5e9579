"""The things that memories speak of, and how a scope's names add up to them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from domain.core.scopes import Scope
from domain.knowledge.aliases import KnownName, block_of, resolve_aliases

UNKNOWN_TYPE = "THING"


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
        """A sort key: by key, then by id. No character of a key is as low as a tab."""
        return f"{self.key}\t{self.id}"


class MentionTrust(IntEnum):
    """How far a mention's spelling and type are trusted."""

    EXTRACTED = 0
    SPEAKER = 1
    GIVEN = 2


class NameUsage(NamedTuple):
    """One source's use of a name."""

    key: str
    form: str
    type: str
    standing: MentionTrust
    alias_of: str = ""
    """The key of the person whom the source says it stands for."""


@dataclass
class Name:
    """A key in one scope. `uid` is its salted hash: its entity's id, unless it is an alias."""

    uid: str
    key: str
    entity: str
    usages: Counter[NameUsage] = field(default_factory=Counter)

    @property
    def speaks(self) -> bool:
        return any(usage.standing is MentionTrust.SPEAKER for usage in self.usages)

    @property
    def alias_of(self) -> str | None:
        """The name that it is an alias of, unless sources disagree or it is a speaker's."""
        declared = {usage.alias_of for usage in self.usages} - {""}
        return declared.pop() if len(declared) == 1 and not self.speaks else None

    @property
    def block(self) -> str:
        """The block in which its aliases are resolved.

        A declared alias joins that of its person.
        """
        return block_of(self.alias_of or self.key)

    @property
    def as_person(self) -> KnownName | None:
        """What resolving aliases needs of it. None if it is unused, or can't be a person."""
        known = KnownName(self.key, _type_of(self.usages), self.speaks)
        return known if self.usages and known.may_have_alias else None


@dataclass(frozen=True)
class EntityNames:
    """What an entity is called."""

    id: str
    key: str
    name: str
    type: str
    aliases: list[str]


def entities_of(block: Sequence[Name], verdicts: Mapping[str, str]) -> dict[str, str]:
    """The entity of each name's uid. `verdicts` are callers' merges and splits, and come first."""
    known = [person for name in block if (person := name.as_person) and not name.alias_of]
    aliases, uids = resolve_aliases(known), {name.key: name.uid for name in block}
    full = {name.uid: uids[aliases.get(name.key, name.key)] for name in block}
    found = {uid: verdicts.get(uid) or verdicts.get(other, other) for uid, other in full.items()}
    declared = {name.uid: uids[name.alias_of] for name in block if name.alias_of in uids}
    return found | {uid: verdicts.get(uid) or found[person] for uid, person in declared.items()}


def names_of(entity: str, names: Sequence[Name]) -> EntityNames:
    main = max(names, key=lambda name: (name.uid == entity, len(name.key), name.key))
    return EntityNames(
        id=entity,
        key=main.key,
        name=_form_of(main),
        type=_type_of(sum((name.usages for name in names), Counter[NameUsage]())),
        aliases=sorted(_form_of(name) for name in names if name is not main),
    )


def _form_of(name: Name) -> str:
    return _commonest((usage.standing, usage.form, count) for usage, count in name.usages.items())


def _type_of(usages: Counter[NameUsage]) -> str:
    typed = [(u.standing, u.type, count) for u, count in usages.items() if u.type != UNKNOWN_TYPE]
    return _commonest(typed) if typed else UNKNOWN_TYPE


def _commonest(votes: Iterable[tuple[MentionTrust, str, int]]) -> str:
    tally: Counter[tuple[MentionTrust, str]] = Counter()
    for standing, value, count in votes:
        tally[standing, value] += count
    return min(tally, key=lambda vote: (-vote[0], -tally[vote], vote[1]))[1]
