"""Whether a phrase is the kind of object that a predicate takes."""

import re

from extraction.claims.phrases import Phrase, is_identifier
from extraction.claims.words import (
    BELONGINGS,
    DIVISIONS,
    FIELDS,
    GROUPS,
    LANGUAGES,
    PASTIMES,
    PEOPLE,
    SOFTWARE,
    VAGUE,
    WORKPLACES,
)
from extraction.text.words import words

PLACES = words("GPE LOC FAC")
_NOT_NAMES = words("DATE TIME MONEY CARDINAL ORDINAL PERCENT QUANTITY")
_LIKED_AT_LARGE = words("""
    beach sea ocean mountain outdoor outdoors countryside forest wood rain snow sun theater theatre
    opera cinema gym piano guitar violin series genre
""")
_COMPANY_NAME = re.compile(
    r"(?:bank|soft|tech|corp|labs?|works|ify|trix|ics|systems|inc|ltd|gmbh)\.?$", re.IGNORECASE
)
_LONG_TIME = re.compile(
    r"\d{4}|year|month|spring|summer|autumn|fall|winter|\w+(?:uary|ber)|march|april|may|ju..|august"
)
_NOT_PLACES = (VAGUE | FIELDS | WORKPLACES | BELONGINGS) | words("""
    fear hope denial peace poverty luxury sin pain chaos harmony silence exile isolation town dawn
    noon midnight cache code disk storage bed squalor comfort shame debt free scale random
""")
_NOT_HOBBIES = words("shape fight argument accident position character gear town port mischief")
_OCCASION = words("at for with on in a the alone behind to")


def is_name(phrase: Phrase) -> bool:
    is_named = phrase.is_name or _is_uncased_name(phrase) or phrase.head.ent_type_ in ("GPE", "ORG")
    return is_named and phrase.head.ent_type_ not in _NOT_NAMES and not _is_division(phrase)


def _is_uncased_name(phrase: Phrase) -> bool:
    """In a note without capitals, a bare noun may be a name: "bruno lives in ghent"."""
    doc, word = phrase.head.doc, phrase.head
    if len(doc) > 5 or len(phrase.span) > 1 or word.i < 3 or not doc.text.islower():
        return False
    is_common = word.is_stop or word.lemma_ in _NOT_PLACES or word.tag_ in ("NNS", "VBG")
    return word.is_alpha and doc[word.i - 2].lemma_ in ("live", "work") and not is_common


def is_place(phrase: Phrase) -> bool:
    if phrase.head.lower_ in SOFTWARE or is_identifier(phrase.head):
        return False
    return is_name(phrase) and phrase.determiner in ("", "the")


def is_employer(phrase: Phrase) -> bool:
    return is_name(phrase) or (phrase.noun in WORKPLACES and phrase.determiner in ("a", "an"))


def _is_division(phrase: Phrase) -> bool:
    return any(token.lower_ in DIVISIONS for token in phrase.span)


def is_company(phrase: Phrase) -> bool:
    """What one joins or leaves as a job: not a club, a town, or a friend for lunch."""
    if not is_place(phrase) or phrase.determiner or is_group(phrase):
        return False
    kind = "ORG" if _COMPANY_NAME.search(phrase.span.text) else phrase.head.ent_type_
    if kind in PLACES and phrase.head.head.lemma_ == "join":
        kind = "ORG"  # Nobody joins a town.
    following = phrase.span.doc[phrase.span.end : phrase.span.end + 2]
    first, second = [*(token.lower_ for token in following), "", ""][:2]
    # One joins a person for an hour, and a company in a month or a year.
    if first == "as" or (first in ("in", "last", "this") and _LONG_TIME.fullmatch(second)):
        return kind not in PLACES
    is_dated = first == "on" and following[-1].ent_type_ == "DATE"
    return kind not in PLACES | {"PERSON"} and (is_dated or first not in _OCCASION)


def is_group(phrase: Phrase) -> bool:
    return phrase.noun in GROUPS


def is_language(phrase: Phrase) -> bool:
    return phrase.is_name or phrase.head.lower_ in LANGUAGES or phrase.noun == "language"


def is_person(phrase: Phrase) -> bool:
    is_other = phrase.head.ent_type_ in PLACES or phrase.head.lower_ in LANGUAGES | SOFTWARE
    return is_name(phrase) and not is_other and phrase.determiner != "the"


def is_party(phrase: Phrase) -> bool:
    return is_name(phrase) or phrase.noun in PEOPLE | GROUPS | WORKPLACES


def is_pastime(phrase: Phrase) -> bool:
    return phrase.head.lower_ in PASTIMES or phrase.noun in PASTIMES


def is_hobby(phrase: Phrase) -> bool:
    """One gets into "politics" or "vinyl", but also into "trouble" or "a fight"."""
    is_bare = not phrase.determiner and not phrase.is_name and phrase.noun not in _NOT_HOBBIES
    return is_pastime(phrase) or (is_bare and phrase.noun not in _NOT_PLACES - FIELDS)


def is_likeable(phrase: Phrase) -> bool:
    """ "I love the colours" is a compliment."""
    is_general = all(token.text[0].isupper() for token in phrase.span[1:2])
    is_general = is_general or phrase.noun in _LIKED_AT_LARGE or phrase.head.pos_ == "VERB"
    return is_general or phrase.determiner != "the" or phrase.head.head.tag_ == "VBZ"


def is_tool(phrase: Phrase) -> bool:
    return any(token.text[0].isupper() or is_identifier(token) for token in phrase.span) or (
        phrase.determiner != "the" and phrase.head.pos_ == "NOUN"
    )
