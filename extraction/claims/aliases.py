"""The other names that a text gives a person: "Margaret goes by Peggy", "Hi, I'm Sam"."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.knowledge.claims import Claim, FactType
from domain.knowledge.entities import YOU
from extraction.claims.stance import Stance
from extraction.entities.proper_names import find_names
from extraction.entities.references import referent
from extraction.text.utterance import Utterance, cached

if TYPE_CHECKING:
    from spacy.tokens import Span

_LEAD_CHARACTERS = 80
_GOES_BY = re.compile(
    r"(?P<who>\w+)(?:,| is|['’]s|['’]m| am)? (?:(?:also|usually|better|now|just) )?"
    r"\(?(?:go(?:es)? by(?: the name(?: of)?)?|known(?: to \w+)? as|a\.?k\.?a\.?|nicknamed"
    r"|(?:prefers?|likes?) to be called) [\"“']?$",
    re.IGNORECASE,
)
_CALLED = re.compile(r"\bcalls? (?P<who>me|him|her) [\"“']?$", re.IGNORECASE)
_INTRODUCED = re.compile(r"\b(?P<who>I)(?:['’]?m| am) $", re.IGNORECASE)
_ENDS_A_NAME = re.compile(r"[\"”']?(?:\s*(?:$|[^\w\s'’])| (?:and|from|by|now|at|please|these)\b)")


def other_names(sentence: "Span", stance: Stance, utterance: Utterance) -> Iterator[Claim]:
    doc = sentence.doc
    for name in cached(find_names, utterance):
        first, mention = doc[name.start], name.mention
        if not (stance.covers(first) and mention.type in ("PERSON", "THING")):
            continue
        start = max(sentence.start_char, first.idx - _LEAD_CHARACTERS)
        patterns = (_GOES_BY, _CALLED, *[_INTRODUCED] * (mention.type == "PERSON"))
        found = next(filter(None, (p.search(doc.text, start, first.idx) for p in patterns)), None)
        end = doc[name.start : name.end].end_char
        if not (found and _ENDS_A_NAME.match(doc.text, end)) or utterance.is_quoted(first):
            continue
        is_denied = any(token.dep_ == "neg" for token in doc[sentence.start : name.start])
        who = doc.char_span(*found.span("who"), alignment_mode="expand")
        person = who and referent(who[0], utterance)
        if person and person != YOU and person.type == "PERSON" and not is_denied:
            predicate = "name" if found.re is _INTRODUCED else "known_as"
            yield Claim(
                subject=person, predicate=predicate, object=mention, type=FactType.DEFINITION
            )
