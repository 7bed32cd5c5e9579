"""Whether a clause speaks of the past or of the future."""

from enum import Enum
from typing import TYPE_CHECKING

from extraction.dates.words import WEEKDAYS
from extraction.text.words import ancestry, auxiliaries_of, ends_block, is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Token

_LONGEST_CLAUSE = 60
_FUTURE_AUXILIARIES = words("will 'll ’ll shall wo")
_LOOKING_AHEAD = words("""
    plan schedule book intend aim hope want need expect prepare postpone reschedule wait due
    forward let remind
""")
_LOOKING_UP = words("show list find count export get see check report compare fetch pull chart")
"""An order to look something up is about the nearest such date, on either side."""
_OPENERS = words("just finally also already -")
_IRREGULAR_PASTS = words("""
    went had got made took saw met ran ate drank bought sold paid spent left lost found won sent
    wrote read did came gave flew drove rode swam slept spoke told broke fell caught began built
    brought threw woke sang taught quit
""")
_ARRANGED = words("scheduled planned expected booked needed reserved confirmed limited")
"""These also open notes on what is to come: "Booked flights for Monday"."""
RESCHEDULING = ("move", "reschedule", "push", "postpone", "shift", "change", "extend", "delay")


class Tense(Enum):
    PAST = "past"
    PRESENT = "present"
    FUTURE = "future"


def tense_at(token: "Token") -> Tense:
    """The tense of the nearest verb above `token` that has one. A perfect counts as past."""
    if token.is_sent_start and opens_with_past_verb(token):
        return Tense.PAST
    for word in ancestry(token):
        if is_verbal(word) and (tense := _tense_of(word)):
            return tense
    return Tense.PRESENT


def tense_of_date(token: "Token") -> Tense:
    """The tense around a date. "I booked it for Friday" and "we fly on Friday" look ahead."""
    preposition = token.nbor(-1).lower_ if token.i else ""
    if preposition == "since":
        return Tense.PAST
    if opens_with_past_verb(token):
        return Tense.PAST
    if token.sent[0].lower_ in _ARRANGED and (preposition == "for" or token.lower_ in WEEKDAYS):
        return Tense.FUTURE
    verb = next((word for word in ancestry(token) if is_verbal(word)), None)
    # The parser joins up the lines of a list or a table, which have nothing to do with each other.
    if verb is None or _is_on_another_line(verb, token):
        return Tense.PRESENT
    if verb.is_sent_start and verb.lower_ in _LOOKING_UP:
        return Tense.PRESENT
    if verb.lemma_.lower() in _LOOKING_AHEAD and preposition in ("for", "to", "until"):
        return Tense.FUTURE
    if verb.lemma_.lower() in RESCHEDULING and preposition in ("from", "to"):
        return Tense.FUTURE if preposition == "to" else Tense.PRESENT
    tense = tense_at(token)
    # "The interview is on Monday" is never last Monday, but "it is May 3" may be yesterday.
    is_appointed = preposition == "on" or token.lower_ in WEEKDAYS
    if tense is Tense.PRESENT and (is_appointed or verb.lemma_.lower() not in ("be", "have")):
        return Tense.FUTURE
    return tense


def opens_with_past_verb(token: "Token") -> bool:
    """Whether it is in a note like "Went hiking on Saturday", which the parser misreads."""
    words = token.doc[max(token.sent.start, token.i - _LONGEST_CLAUSE) : token.i + 1]
    first = next((word for word in words if word.lower_ not in _OPENERS), token)
    name = first.lower_
    regular = name.endswith("ed") and not name.endswith("eed") and len(name) > len("used") - 1
    if first.i - token.sent.start > 1 or not (name in _IRREGULAR_PASTS or regular):
        return False
    if name in _ARRANGED or any(_starts_clause(word) for word in words if word.i > first.i):
        return False
    # "Revised draft is due on Friday" has a verb of its own.
    return not any(word.tag_ in ("VBZ", "MD") and word.dep_ == "ROOT" for word in token.sent)


def _starts_clause(word: "Token") -> bool:
    return (
        ends_block(word)
        or word.tag_ in ("VBZ", "VBP", "MD", "TO", ",", ":", "CC")
        or (
            word.lower_ in ("for", "until", "due", "to")
            and word.i + 1 < len(word.doc)
            and word.nbor().ent_type_ == "DATE"
        )
    )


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
