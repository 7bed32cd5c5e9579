"""A parsed passage in its setting: what each extractor reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


@dataclass(frozen=True)
class Utterance:
    """`doc` is freed after its batch, so nothing that an extractor returns may refer to it."""

    doc: "Doc"
    speaker: str | None
    at: datetime
    """When it was said, in the speaker's own offset."""
    borrowed: Sequence[tuple[int, int]] = ()
    """Ranges of characters in `doc` that are quoted, pasted or fenced."""

    def is_borrowed(self, token: "Token") -> bool:
        return any(start <= token.idx < end for start, end in self.borrowed)
