"""Which names in a scope stand for the same thing.

Only people have aliases, and a doubt leaves two entities: a wrong merge mixes up two lives.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from nicknames import NickNamer

_OPENING = 3
# Nicknames that don't start like the name: "bob" is looked for among the names in "rob".
_OTHER_OPENINGS = {
    "bob": "rob",
    "bil": "wil",
    "liz": "eli",
    "mik": "mic",
    "jim": "jam",
    "joe": "jos",
    "tom": "tho",
    "ton": "ant",
    "bec": "reb",
}
_WHOLE_NAMES = """
    ana ann anna anne mary maria marie marta paul paula carl carla carol clara john joan jean jane
    julia julie eva eve rose rosa mark eric erica dana lisa laura lucy luke ella ellen emma elsa
    sara sarah nora lena leo leon ida ada amy ian max jack kim lee eli eliza alan alice helen diana
    susan karl henry harry frank louis simon adam emil jose juan grace hope faith katia mara mia
    flora freda della adele lilly lily mercy claud jenny king wood west moss asa ari mona nina
"""
_NAMES_IN_THEIR_OWN_RIGHT = frozenset(_WHOLE_NAMES.split())
_LONGEST_NICKNAME = 5
_MOST_WORDS = 4
_PERSONAL_TYPES = ("PERSON", "THING")
_PUNCTUATION = str.maketrans("", "", "-'.")


@dataclass(frozen=True)
class KnownName:
    """A key that a scope's memories use. `speaks` means that it is some memory's speaker."""

    key: str
    type: str
    speaks: bool = False

    @property
    def may_have_alias(self) -> bool:
        return may_have_alias(self.key, "PERSON" if self.speaks else self.type)


def block_of(key: str) -> str:
    """A name's block. Aliases stay within a block, so a new name changes nothing outside it."""
    if not _looks_personal(key):
        return key
    opening = key.split()[0][:_OPENING]
    return _OTHER_OPENINGS.get(opening, opening)


def may_have_alias(key: str, type: str) -> bool:
    """Whether a name may have an alias, or be one. Any other has no bearing on its block."""
    return type in _PERSONAL_TYPES and _looks_personal(key)


def resolve_aliases(names: Sequence[KnownName]) -> dict[str, str]:
    """Maps the key of each alias in one block, in any order, to that of the name it stands for."""
    speakers = {name.key for name in names if name.speaks}
    people = speakers | {name.key for name in names if name.type == "PERSON"}
    keys = {name.key for name in names if name.may_have_alias}
    by_first: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        by_first[key.split()[0]].append(key)
    longer = {first: _longer_forms(first, by_first) for first in by_first}
    aliases: dict[str, str] = {}
    # The fullest names go first, so that a shorter one finds them already settled.
    for key in sorted(keys, key=lambda key: (-len(key.split()), -len(key), key)):
        first, _, rest = key.partition(" ")
        if rest:
            fuller = [each for form in longer[first] if (each := f"{form} {rest}") in keys]
        else:
            fuller = [each for form in (first, *longer[first]) for each in by_first[form]]
            fuller.remove(key)
        meant = {aliases.get(each, each) for each in fuller}
        if len(meant) != 1 or not any(_stands_for(key, each, people) for each in fuller):
            continue
        full = meant.pop()
        # A speaker called John who mentions John Lennon is not speaking of himself.
        if key in speakers and (full in speakers or full.count(" ") > key.count(" ")):
            continue
        aliases[key] = full
        if key in speakers:
            speakers.add(full)
    return aliases


def is_first_name(word: str) -> bool:
    """Whether a word in lower case is a well-known English first name or nickname."""
    return word in _first_names()


def _looks_personal(key: str) -> bool:
    words = key.split(" ")
    is_spelt = all(word.translate(_PUNCTUATION).isalpha() for word in words)
    return is_spelt and len(words) <= _MOST_WORDS


def _longer_forms(short: str, firsts: Iterable[str]) -> list[str]:
    """The first names that `short` might be short for. Even a far-fetched one is a rival."""
    if not _OPENING <= len(short) <= _LONGEST_NICKNAME or short in _NAMES_IN_THEIR_OWN_RIGHT:
        return []
    listed = _nicknamer().canonicals_of(short)
    return [
        first
        for first in firsts
        if len(first) > len(short)
        and (first.startswith(short) or (first in listed and block_of(first) == block_of(short)))
    ]


def _stands_for(key: str, fuller: str, people: set[str]) -> bool:
    short, long = key.split()[0], fuller.split()[0]
    is_personal = key in people or fuller in people
    if short == long:
        return is_personal or is_first_name(short)
    # One more letter makes another name: Dan and Dana.
    if long.startswith(short) and len(long) - len(short) < 2:
        return False
    listed = _nicknamer().canonicals_of(short)
    if long in listed:
        return True
    if not (is_personal and is_first_name(long)):
        return False
    is_clipping = any(name.startswith(short) for name in listed)
    return is_clipping or (len(short) == 4 and key in people and not is_first_name(short))


@cache
def _nicknamer() -> NickNamer:
    return NickNamer()


@cache
def _first_names() -> frozenset[str]:
    lookup = _nicknamer().nickname_lookup
    return _NAMES_IN_THEIR_OWN_RIGHT.union(lookup, *lookup.values())
