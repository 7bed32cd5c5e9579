"""What a word stands for."""

from typing import TYPE_CHECKING

from domain.entities import YOU, Mention
from domain.roles import DEFAULT_SPEAKER
from extraction.entities.language import is_english
from extraction.entities.pronouns import antecedents, is_generic_you
from extraction.entities.proper_names import find_names
from extraction.names import key_of
from extraction.utterance import Utterance, cached
from extraction.word_sets import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_FIRST_PERSON = words("i me my mine myself")
_SECOND_PERSON = words("you your yours yourself")


def speaker_of(utterance: Utterance) -> Mention:
    return speaker_named(utterance.speaker)


def speaker_named(speaker: str | None) -> Mention:
    """A memory without a speaker is the user's."""
    name = (speaker or "").strip() or DEFAULT_SPEAKER
    return Mention(key_of(name), name, "PERSON")


def referent(token: "Token", utterance: Utterance) -> Mention | None:
    """The person or named thing that `token` is, or is part of. None for a common noun or a doubt.

    "I" and "my" are the speaker, "you" is YOU, and "he" or "she" is the obvious antecedent.
    """
    return cached(_referents, utterance).get(token.i)


def _referents(utterance: Utterance) -> dict[int, Mention]:
    names = {
        index: each.mention
        for each in cached(find_names, utterance)
        for index in range(each.start, each.end)
    }
    if not cached(is_english, utterance):
        return names
    speaker = speaker_of(utterance)
    people = antecedents(utterance, names)
    for token in utterance.doc:
        if token.lower_ in _FIRST_PERSON:
            if _is_pronoun(token) and not utterance.is_borrowed(token):
                people[token.i] = speaker
        elif token.lower_ in _SECOND_PERSON and not (
            utterance.is_borrowed(token) or is_generic_you(token)
        ):
            people[token.i] = YOU
    return people | names


def _is_pronoun(token: "Token") -> bool:
    """Not the "i" of "i = 0" or "I/O", nor a coal mine."""
    doc = token.doc
    before = doc[token.i - 1].lower_ if token.i else ""
    after = doc[token.i + 1].text if token.i + 1 < len(doc) else ""
    if token.lower_ == "mine":
        return token.pos_ == "PRON" or before in ("of", "is", "'s", "are")
    if token.lower_ == "i":
        return after not in ("=", "/", ")", "]", "+", "<", "`") and token.pos_ in ("PRON", "")
    return True
