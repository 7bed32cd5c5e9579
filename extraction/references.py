"""What a word stands for."""

from typing import TYPE_CHECKING

from domain.entities import YOU, Mention
from extraction.names import key_of
from extraction.utterance import Utterance

if TYPE_CHECKING:
    from spacy.tokens import Token


def speaker_of(utterance: Utterance) -> Mention:
    """A memory without a speaker is the user's."""
    name = utterance.speaker or "user"
    return Mention(key_of(name), name, "PERSON")


def referent(token: "Token", utterance: Utterance) -> Mention | None:
    """The person or named thing that `token` is, or is part of. None for a common noun or a doubt.

    "I" and "my" are the speaker, "you" is YOU, and "he" or "she" is the obvious antecedent.
    """
    if token.lower_ in ("i", "me", "my", "myself"):
        return None if utterance.is_borrowed(token) else speaker_of(utterance)
    if token.lower_ in ("you", "your"):
        return None if utterance.is_borrowed(token) else YOU
    for entity in token.doc.ents:
        if entity.start <= token.i < entity.end:
            return Mention(key_of(entity.text), entity.text, entity.label_)
    return Mention(key_of(token.text), token.text, "THING") if token.pos_ == "PROPN" else None
