"""A parsed passage in its setting: what each extractor reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar, cast

from domain.core.calendars import DateOrder
from domain.memories.messages import Voice

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Utterance:
    """`doc` is freed after its batch, so nothing that an extractor returns may refer to it."""

    doc: "Doc"
    speaker: str | None
    at: datetime
    """When it was said, in the speaker's own offset."""
    quoted_ranges: Sequence[tuple[int, int]] = ()
    """Ranges of characters in `doc` that are quoted, pasted or fenced."""
    voice: Voice = Voice.PERSON
    date_order: DateOrder | None = None

    def is_quoted(self, token: "Token") -> bool:
        return any(start <= token.idx < end for start, end in self.quoted_ranges)


def cached(compute: Callable[[Utterance], _Result], utterance: Utterance) -> _Result:
    """Keeps the result with the doc, so that it is freed with it."""
    setting = (utterance.speaker, utterance.quoted_ranges, utterance.voice)
    slot = f"{compute.__module__}.{compute.__name__}"
    kept = utterance.doc.user_data.get(slot)
    if kept is None or kept[0] != setting:
        kept = utterance.doc.user_data[slot] = (setting, compute(utterance))
    return cast("_Result", kept[1])
