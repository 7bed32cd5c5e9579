"""Whether a clause speaks of the past or of the future."""

from enum import Enum
from typing import TYPE_CHECKING

from extraction.text.words import ancestry, auxiliaries_of, ends_block, is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Token

_LONGEST_CLAUSE = 60
_FUTURE_AUXILIARIES = words("will 'll ’ll shall wo")
_LOOKING_AHEAD = words("""
    plan schedule book intend aim hope want need expect prepare postpone reschedule wait due
    forward let remind
""")
RESCHEDULING = ("move", "reschedule", "push", "postpone", "shift", "change", "extend", "delay")


class Tense(Enum):
    PAST = "past"
    PRESENT = "present"
    FUTURE = "future"


def tense_at(token: "Token") -> Tense:
    """The tense of the nearest verb above `token` that has one. A perfect counts as past."""
    for word in ancestry(token):
        if is_verbal(word) and (tense := _tense_of(word)):
            return tense
    return Tense.PRESENT


def tense_of_date(token: "Token") -> Tense:
    """The tense around a date. "I booked it for Friday" and "we fly on Friday" look ahead."""
    preposition = token.nbor(-1).lower_ if token.i else ""
    if preposition == "since":
        return Tense.PAST
    verb = next((word for word in ancestry(token) if is_verbal(word)), None)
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


def _is_on_another_line(verb: "Token", token: "Token") -> bool:
    first, last = sorted((verb.i, token.i))
    return last - first > _LONGEST_CLAUSE or any(map(ends_block, token.doc[first:last]))


def _tense_of(verb: "Token") -> Tense | None:
    """A verb's tense, or None where it takes that of the verb above."""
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
