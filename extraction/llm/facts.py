"""What an LLM is asked about a memory's facts, and which of its claims are believed."""

import re
from typing import Annotated

from pydantic import BaseModel, Field, OnErrorOmit, StringConstraints

from domain.knowledge.claims import BUILT_IN, Claim, FactType
from domain.knowledge.entities import Mention
from domain.knowledge.readings import Extraction
from domain.knowledge.vocabulary import Vocabulary
from extraction.models.endpoints import parsed
from extraction.text.names import key_of
from extraction.text.quoted import own_ranges
from extraction.text.terms import content_terms_of, terms_of

_MOST_FACTS = 20
_CONFIDENCE = 0.6
_SENTENCE = re.compile(r"[^.!?\n]+(?:[.!?](?!\s|$)[^.!?\n]*)*[.!?]?")
_UNSURE = re.compile(r"\?$|\b(?:if|might|would|could|maybe|perhaps|unless|suppose)\b", re.I)
_PREDICATE = re.compile(r"[a-z]{1,20}(?:_[a-z]{1,20}){0,3}")
_VOCABULARY = Vocabulary()

TASK = (
    "List the lasting facts that this text states as true now, as "
    '{"facts": [{"subject": "...", "predicate": "...", "object": "...", "negated": false}]}, '
    f"at most {_MOST_FACTS}. Leave out questions, guesses, plans and what no longer holds. Copy "
    'subject and object from the text, with the speaker\'s name for "I". A predicate is up to '
    f"four English words in snake case; prefer {', '.join(each.name for each in BUILT_IN)}."
)

_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]


class _Fact(BaseModel, coerce_numbers_to_str=True):
    subject: _Phrase
    predicate: _Phrase
    object: _Phrase
    negated: bool = False


class _Facts(BaseModel):
    facts: list[OnErrorOmit[_Fact]] = Field(max_length=5 * _MOST_FACTS)


def further_claims(answer: str, speaker: str | None, text: str, read: Extraction) -> Extraction:
    """The LLM's claims that the text bears out, and that add to what the rules `read` in it."""
    facts = parsed(_Facts, answer).facts
    own = "\n".join(text[start:end] for start, end in own_ranges(text, speaker))
    stated = [set(terms_of(s)) for s in _SENTENCE.findall(own) if not _UNSURE.search(s)]
    everything = set(terms_of(f"{speaker or ''} {text}"))
    types = {mention.key: mention.type for mention in read.named}
    if speaker:
        types[key_of(speaker)] = "PERSON"
    claims = [
        _claim(fact, types)
        for fact in facts
        if _PREDICATE.fullmatch(_VOCABULARY.name_of(fact.predicate))
        and _is_in(fact.subject, everything)
        and any(_is_in(fact.object, sentence) for sentence in stated)
    ]
    new = (c for c in claims if not any(_settles(known, c) for known in read.claims))
    return Extraction(claims=tuple(dict.fromkeys(new))[:_MOST_FACTS])


def _is_in(phrase: str, terms: set[str]) -> bool:
    own = content_terms_of(phrase)
    return bool(own) and phrase.isprintable() and terms.issuperset(own)


def _claim(fact: _Fact, types: dict[str, str]) -> Claim:
    def mention(name: str) -> Mention:
        return Mention(key_of(name), name, types.get(key_of(name), "THING"))

    predicate = _VOCABULARY.name_of(fact.predicate)
    known = _VOCABULARY.predicate(predicate)
    return Claim(
        subject=mention(fact.subject),
        predicate=predicate,
        object=mention(fact.object),
        type=known.type if known else FactType.RELATIONSHIP,
        negated=fact.negated,
        confidence=_CONFIDENCE,
        by_llm=True,
    )


def _settles(known: Claim, claim: Claim) -> bool:
    """The rules also read dates and endings, so their word on the same matter stands."""
    predicate = _VOCABULARY.predicate(claim.predicate)
    rival = known.predicate == claim.predicate and bool(predicate and predicate.single)
    return known.subject.key == claim.subject.key and (
        rival or known.object.key == claim.object.key
    )
