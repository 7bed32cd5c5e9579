"""Helpers for rules: writing a list of words, and walking a dependency parse."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token


# This bounds the work for each word, whatever the parse of a strange text looks like.
_MOST_ANCESTORS = 12


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def ancestry(token: "Token") -> list["Token"]:
    """The token, then the nearest of the words that govern it."""
    return [token, *islice(token.ancestors, _MOST_ANCESTORS)]


def auxiliaries_of(verb: "Token") -> list["Token"]:
    return [child for child in verb.lefts if child.dep_ in ("aux", "auxpass")]


def ends_block(token: "Token") -> bool:
    """A line break, other than one in the middle of a wrapped sentence."""
    if not token.is_space or "\n" not in token.text:
        return False
    is_last = token.i + 1 == len(token.doc)
    return is_last or token.text.count("\n") > 1 or not token.nbor().is_alpha


def children(token: "Token", *deps: str) -> Iterator["Token"]:
    return (child for child in token.children if child.dep_ in deps)


def is_verbal(token: "Token") -> bool:
    return token.pos_ in ("VERB", "AUX")
