"""Whether a clause tells of an event, and of which type."""

from datetime import date
from typing import TYPE_CHECKING

from domain.knowledge.dates import DateSpan, TemporalFactType
from extraction.dates.tense import Tense, opens_with_past_verb, tense_at
from extraction.dates.words import WEEKDAYS
from extraction.occurrences.clauses import DOUBTING, EventClause
from extraction.text.words import auxiliaries_of, words

if TYPE_CHECKING:
    from spacy.tokens import Token


_STATES = words(
    """be have like love hate enjoy prefer adore know think believe feel seem sound look mean need
    want wish hope appreciate agree understand remember forget guess own belong contain include
    depend matter deserve miss care mind wonder thank inspire motivate remind amaze consider
    struggle worry say mention ask help keep let support cherish value hear stoke excite
    bless thrill"""
)
_UNREAL = words("would could should might may 'd ’d ought")
_PERHAPS = words("maybe perhaps hopefully possibly")
_INTENDING = words("plan intend aim prepare schedule decide")
_TRAVELLING = words("move fly travel head leave relocate go come drive")
_REPEATING = words(
    "usually daily weekly monthly yearly annually nightly quarterly fortnightly biweekly"
)
_PERIODS = words(
    "day week weekend weekday month quarter year morning afternoon evening night hour sprint "
    "spring summer autumn fall winter christmas"
) | set(WEEKDAYS)
_PLURAL_DAYS = {f"{day}s" for day in (*WEEKDAYS, "weekend", "weekday")}
_VAGUE_SUBJECTS = words("it that this which there what you these those everything something")
_GREETINGS = words("good nice great lovely happy merry thanks congrats congratulations")
_ADDRESSING = words("me us you your please")
_ASKING = words("have enjoy find show list give tell suggest recommend write plan help imagine")
_LIGHT_VERBS = words("do try get make")
_CONTENT = ("NOUN", "PROPN", "NUM")
# Last December is an earlier year in January, but hardly history.
_RECENT_DAYS = 183


def dated_kind(clause: EventClause, when: DateSpan, today: date) -> TemporalFactType | None:
    """The kind of a dated clause. With a date even a state is an event: "it is on Friday"."""
    if _is_unreal(clause) or _is_pleasantry(clause):
        return None
    if _is_request(clause) and not _is_to_do(clause, when, today):
        return None
    if _repeats(clause):
        return TemporalFactType.RECURRING
    if when.start > today:
        return TemporalFactType.PLANNED
    if when.end <= today:
        is_old = when.end <= date(today.year, 1, 1) and (today - when.start).days > _RECENT_DAYS
        return TemporalFactType.HISTORICAL if is_old else TemporalFactType.OCCURRED
    tense = tense_at(clause.verb)
    if tense is Tense.PAST:
        return TemporalFactType.OCCURRED
    return None if tense is Tense.PRESENT and _describes(clause) else TemporalFactType.PLANNED


def undated_kind(clause: EventClause) -> TemporalFactType | None:
    verb, subject = clause.verb, clause.subject
    if verb.pos_ != "VERB" or _is_unreal(clause) or _is_request(clause):
        return None
    if subject is not None and subject.lower_ in _VAGUE_SUBJECTS:
        return None
    action = _action_of(verb)
    if _repeats(clause) and (action.lemma_ == "have" or not _is_state(action)):
        return TemporalFactType.RECURRING
    if _is_state(action) or not _has_content(clause):
        return None
    tense = tense_at(verb)
    if tense is Tense.PAST:
        is_habit = verb.lower_ == "used" and action != verb
        return None if is_habit or _has(verb, "always") else TemporalFactType.OCCURRED
    if subject is None or not (
        subject.pos_ == "PROPN" or subject.lower_ in ("i", "we", "he", "she")
    ):
        return None
    if _has(verb, "always"):
        return None
    if _will(verb):
        # Undated, "we'll get there" is nearly always encouragement.
        return None if subject.lower_ == "we" else TemporalFactType.PLANNED
    if action != verb and _intends(verb):
        return TemporalFactType.PLANNED
    return _kind_of_progressive(verb) if verb.tag_ == "VBG" else None


def _kind_of_progressive(verb: "Token") -> TemporalFactType | None:
    """The kind of an -ing clause: "I'm moving" is a plan, and "I'm building" has begun."""
    if _intends(verb) or (verb.lemma_ in _TRAVELLING and _has(verb, "to")):
        return TemporalFactType.PLANNED
    has_object = any(child.dep_ == "dobj" for child in verb.rights)
    return TemporalFactType.OCCURRED if has_object and verb.lemma_ != "use" else None


def _has(verb: "Token", *dependents: str) -> bool:
    return any(child.lower_ in dependents for child in verb.children)


def _will(verb: "Token") -> bool:
    return any(helper.lower_ in ("will", "'ll", "’ll", "shall") for helper in auxiliaries_of(verb))


def _intends(verb: "Token") -> bool:
    return verb.lower_ in ("going", "gon") or verb.lemma_.lower() in _INTENDING


def _action_of(verb: "Token") -> "Token":
    """The "move" of "I'm going to move"."""
    if _intends(verb) or verb.lower_ == "used":
        return next((child for child in verb.rights if child.dep_ == "xcomp"), verb)
    return verb


def _is_state(verb: "Token") -> bool:
    """Whether a verb tells a state: "I have a dog" does, and "I had a party" is an event."""
    if verb.lower_ == "had":
        return not any(child.dep_ == "dobj" for child in verb.rights)
    if verb.lower_ == "got" and auxiliaries_of(verb):
        return not _has(verb, "was", "were", "just")
    return verb.lemma_.lower() in _STATES and verb.lower_ not in ("helped", "missed")


def _has_content(clause: EventClause) -> bool:
    """Whether a clause tells anything. "I did it" and "I'll try" don't."""
    subject = clause.subject
    if subject is not None and subject.pos_ in _CONTENT:
        return True
    if any(token.pos_ in _CONTENT and token.i > clause.verb.i for token in clause.tokens):
        return True
    if subject is None:
        return False
    return clause.verb.tag_ in ("VBD", "VBN") and clause.verb.lemma_ not in _LIGHT_VERBS


def _describes(clause: EventClause) -> bool:
    """Whether it only describes: "I'm tired today", as against "I have a test today"."""
    verb = clause.verb
    if verb.lemma_ == "be":
        return any(child.dep_ == "acomp" and child.lower_ != "due" for child in verb.children)
    return verb.lemma_ != "have" and _is_state(verb)


def _is_unreal(clause: EventClause) -> bool:
    verb = clause.verb
    if verb.lower_ == "wait" or verb.lower_ == "believe":  # "Can't wait for Friday's show"
        return False
    for helper in auxiliaries_of(verb):
        if helper.lower_ in _UNREAL and not (helper.lower_ in ("'d", "’d") and verb.tag_ == "VBN"):
            return True
    if verb.lemma_.lower() in DOUBTING:
        # "I wanted to tell you about the race last week" is a way to begin.
        told = (child.lemma_ in ("tell", "share", "let", "show") for child in verb.rights)
        return not any(told)
    return _has(verb, *_PERHAPS) or any(child.dep_ == "neg" for child in verb.children)


def _is_request(clause: EventClause) -> bool:
    verb = clause.verb
    is_imperative = verb.tag_ == "VB" and clause.subject is None and not auxiliaries_of(verb)
    if verb.is_sent_start and opens_with_past_verb(verb):
        return False
    return is_imperative and verb.lower_ not in ("let", "see", "check", "look", "guess")


def _is_to_do(clause: EventClause, when: DateSpan, today: date) -> bool:
    """Whether an imperative is a note to oneself, "Renew the lease by 3 May", and asks nothing."""
    addressed = any(word.lower_ in _ADDRESSING for word in clause.tokens)
    is_task = clause.verb.lower_ == "remind" or not (addressed or clause.verb.lower_ in _ASKING)
    return is_task and when.start > today and when.days == 1


def _is_pleasantry(clause: EventClause) -> bool:
    """Whether it is a pleasantry: "Good to see you today", "Happy Easter"."""
    return clause.subject is None and clause.tokens[0].lower_ in _GREETINGS


def _repeats(clause: EventClause) -> bool:
    for token in clause.tokens:
        if token.lower_ in _REPEATING and token.dep_ not in ("amod", "compound"):
            return True
        if token.lower_ in _PLURAL_DAYS and token.head.lower_ == "on":
            return True
        if token.lower_ in ("every", "each") and token.head.lemma_.lower() in _PERIODS:
            return True
        if token.lower_ in ("once", "twice", "times"):
            following = [word.lower_ for word in token.doc[token.i + 1 : token.i + 3]]
            if len(following) == 2 and following[0] in ("a", "per") and following[1] in _PERIODS:
                return True
    return False
