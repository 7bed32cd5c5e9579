"""What "it" and "they" stand for, when the words just before leave one candidate."""

from typing import TYPE_CHECKING

from extraction.claims.words import PASTIMES, PEOPLE, PETS, VAGUE
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_REACH = 28
_INTERESTS = words("nature fashion guitar piano violin garden fantasy fitness politics")
_ROLES = words("nsubj csubj dobj pobj xcomp pcomp attr")


def topic_of(pronoun: "Token") -> "Token | None":
    """The "yoga" of "I took up yoga. It calms me." Only pastimes, pets and people are followed."""
    is_plural = pronoun.lower_ in ("they", "them")
    if not is_plural and (pronoun.lower_ != "it" or _is_placeholder(pronoun)):
        return None
    if any(child.dep_ == "neg" for child in pronoun.head.children):
        return None
    before = pronoun.doc[max(0, pronoun.i - _REACH) : pronoun.i]
    starts = [token.i for token in pronoun.doc[before.start : pronoun.i + 1] if token.is_sent_start]
    if len(starts) > 1:
        before = pronoun.doc[starts[-2] : pronoun.i]
    if any(token.text == "?" or token.lower_ in ("you", "your") for token in before):
        return None
    nouns = [token for token in before if _is_candidate(token, is_plural)]
    topics = [token for token in nouns if _is_topic(token, is_plural)]
    if len(topics) != 1:
        return None
    rivals = (token for token in nouns if token.i > topics[0].i and token.dep_ != "pobj")
    return topics[0] if all(topics[0].is_ancestor(token) for token in rivals) else None


def _is_placeholder(pronoun: "Token") -> bool:
    """The "it" of "it helps me to talk" and "I love it when it rains"."""
    verb = pronoun.head
    if pronoun.dep_ == "dobj":
        return any(child.dep_ in ("advcl", "ccomp") for child in verb.rights)
    return verb.lemma_ != "help" and any(child.dep_ == "xcomp" for child in verb.rights)


def _is_candidate(token: "Token", is_plural: bool) -> bool:
    if token.dep_ not in _ROLES or token.lemma_ in VAGUE:
        return False
    if is_plural:
        return token.tag_ == "NNS" or token.lower_ == "family"
    return token.tag_ in ("NN", "NNP") or token.lower_ in PASTIMES


def _is_topic(token: "Token", is_plural: bool) -> bool:
    if any(child.dep_ == "dobj" for child in token.rights):
        return False
    if is_plural:
        return token.lemma_.lower() in PEOPLE | PETS | PASTIMES | {"family", "book"}
    return token.lower_ in PASTIMES or token.lower_ in _INTERESTS
