"""Whether a clause speaks of the past or of the future."""

from enum import Enum
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token

# These bound the work for each word, whatever the parse of a strange text looks like.
_MOST_ANCESTORS = 12
_LONGEST_CLAUSE = 60
_FUTURE_AUXILIARIES = frozenset({"will", "'ll", "’ll", "shall", "wo"})
_LOOKING_AHEAD_WORDS = """
    plan schedule book intend aim hope want need expect prepare postpone reschedule wait due
    forward let remind
"""
_LOOKING_AHEAD = frozenset(_LOOKING_AHEAD_WORDS.split())
RESCHEDULING = ("move", "reschedule", "push", "postpone", "shift", "change", "extend", "delay")


class Tense(Enum):
    PAST = "past"
    PRESENT = "present"
    FUTURE = "future"


def ancestry(token: "Token") -> list["Token"]:
    """The token, then the nearest of the words that govern it."""
    return [token, *islice(token.ancestors, _MOST_ANCESTORS)]


def auxiliaries_of(verb: "Token") -> list["Token"]:
    return [child for child in verb.lefts if child.dep_ in ("aux", "auxpass")]


def tense_at(token: "Token") -> Tense:
    """That of the nearest verb above `token` that has one. A perfect counts as past."""
    for word in ancestry(token):
        if word.pos_ in ("VERB", "AUX") and (tense := _tense_of(word)):
            return tense
    return Tense.PRESENT


def tense_of_date(token: "Token") -> Tense:
    """As `tense_at`, but "I booked it for Friday" and "we fly on Friday" look ahead."""
    preposition = token.nbor(-1).lower_ if token.i else ""
    if preposition == "since":
        return Tense.PAST
    verb = next((word for word in ancestry(token) if word.pos_ in ("VERB", "AUX")), None)
    # The parser joins up the lines of a list or a table, which have nothing to do with each other.
    if verb is None or _is_on_another_line(verb, token):
        return Tense.PRESENT
    if verb.lemma_.lower() in _LOOKING_AHEAD and preposition in ("for", "to", "until"):
        return Tense.FUTURE
    if verb.lemma_.lower() in RESCHEDULING and preposition in ("from", "to"):
        return Tense.FUTURE if preposition == "to" else Tense.PRESENT
    tense = tense_at(token)
    if tense is Tense.PRESENT and verb.lemma_.lower() not in ("be", "have"):
        return Tense.FUTURE
    return tense


def ends_block(token: "Token") -> bool:
    """A line break, other than one in the middle of a wrapped sentence."""
    if not token.is_space or "\n" not in token.text:
        return False
    is_last = token.i + 1 == len(token.doc)
    return is_last or token.text.count("\n") > 1 or not token.nbor().is_alpha


def _is_on_another_line(verb: "Token", token: "Token") -> bool:
    first, last = sorted((verb.i, token.i))
    return last - first > _LONGEST_CLAUSE or any(map(ends_block, token.doc[first:last]))


def _tense_of(verb: "Token") -> Tense | None:
    """None where the verb takes its tense from the one above."""
    helpers = auxiliaries_of(verb)
    words = {helper.lower_ for helper in helpers}
    tags = {helper.tag_ for helper in helpers}
    if words & _FUTURE_AUXILIARIES:
        return Tense.FUTURE
    if "MD" in tags:
        return Tense.PAST if words & {"have", "'ve", "’ve"} else Tense.FUTURE
    if "TO" in tags:
        return Tense.FUTURE if _looks_ahead(verb.head) else None
    if verb.tag_ == "VBD" or "VBD" in tags:
        return Tense.PAST
    if verb.tag_ == "VBN":
        if any(helper.lower_ in ("is", "are", "am", "'m", "'re", "being") for helper in helpers):
            return Tense.PRESENT
        return Tense.PAST if helpers or verb.dep_ == "ROOT" else None
    if "been" in words:
        return Tense.PAST
    return Tense.PRESENT if helpers or verb.tag_ in ("VBP", "VBZ") else None


def _looks_ahead(verb: "Token") -> bool:
    if verb.tag_ == "VBD" or any(helper.tag_ == "VBD" for helper in auxiliaries_of(verb)):
        return False
    return verb.lower_ in ("going", "gon", "about") or verb.lemma_.lower() in _LOOKING_AHEAD
