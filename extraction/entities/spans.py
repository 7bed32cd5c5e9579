"""Where a passage names things."""

from typing import NamedTuple

from domain.knowledge.entities import Mention
from extraction.text.names import key_of

_LONGEST_NAME = 100


class NameSpan(NamedTuple):
    """A mention, and its range of tokens."""

    start: int
    end: int
    mention: Mention


def named(start: int, end: int, text: str, kind: str) -> NameSpan | None:
    """A name's span, or None for a text that is unfit for a name."""
    name = " ".join(text.split())
    if len(name) > _LONGEST_NAME or not name.isprintable() or not any(map(str.isalpha, name)):
        return None
    return NameSpan(start, end, Mention(key_of(name), name, kind))
