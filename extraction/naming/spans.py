"""Where a passage names things."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

from domain.entities import Mention
from extraction.names import key_of
from extraction.utterance import Utterance

LONGEST_NAME = 100
_Result = TypeVar("_Result")


class Named(NamedTuple):
    """A mention, and its range of tokens."""

    start: int
    end: int
    mention: Mention


def named(start: int, end: int, text: str, kind: str) -> Named | None:
    """None for a text that is unfit for a name."""
    name = " ".join(text.split())
    if len(name) > LONGEST_NAME or not name.isprintable() or not any(map(str.isalpha, name)):
        return None
    return Named(start, end, Mention(key_of(name), name, kind))


def once(compute: Callable[[Utterance], _Result], utterance: Utterance) -> _Result:
    """Keeps the result with the doc, so that it is freed with it."""
    setting = (utterance.speaker, utterance.borrowed)
    slot = f"{compute.__module__}.{compute.__name__}"
    kept = utterance.doc.user_data.get(slot)
    if kept is None or kept[0] != setting:
        kept = utterance.doc.user_data[slot] = (setting, compute(utterance))
    return cast("_Result", kept[1])
