"""What the rest of its sentence says of a claim: whether it is meant, and how to word it."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from domain.knowledge.claims import Claim, built_in
from domain.knowledge.facts import is_well_worded
from extraction.claims.words import PEOPLE, PETS

if TYPE_CHECKING:
    from spacy.tokens import Span

_LONGEST_QUOTATION = 300
_OLDEST = 115
_LAUGHTER = re.compile(
    r"\b(?:lol|lmao|ha(?:ha)+|basically|practically|officially)\b|[😂🤣😅]", re.I
)
_LONG_AGO = re.compile(
    r"\bwhen (?:I|we|he|she|they) w(?:as|ere) (?:(?:only|about|just|still|very) )?"
    r"(?:\d\d?\b|an? (?:\w+ )?(?:child|kid|baby|toddler|teen\w*|boy|girl|student)\b|kids|children"
    r"|young|little|small|(?:in|at) (?:\w+ )?(?:school|college|university|grade)"
    r"|(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen)\b)"
    r"|\bas (?:an? )?(?:young |little )?(?:child|children|kids?|baby|toddler|teen\w*|boy|girl)\b"
    r"|\bat (?:the )?age (?:of )?\w+|\baged \d|\bgrowing up\b"
    r"|\b(?:in|during) (?:my|his|her|our) (?:childhood|youth|teens)\b",
    re.IGNORECASE,
)
_STILL = re.compile(r"\b(?:now|still|since|these days)\b", re.IGNORECASE)
_FOR_LIFE = ("born_in", "birthday", "name", "married_to")


def is_meant(claim: Claim, sentence: "Span") -> bool:
    """Not an age in jest, nor a home or a job of somebody's youth."""
    text, known = sentence.text, built_in(claim.predicate)
    if claim.predicate == "age":
        too_old = claim.object.name.isdecimal() and int(claim.object.name) > _OLDEST
        return not (too_old or _LAUGHTER.search(text))
    if claim.ended or claim.predicate in _FOR_LIFE or not (known and known.single):
        return True
    clause = next(
        (each for each in re.split(r";| but |, and ", text) if claim.object.name in each), text
    )
    return not _LONG_AGO.search(clause) or bool(_STILL.search(clause))


def worded(claim: Claim, sentence: "Span") -> Claim:
    """With its object's article, or with the whole sentence where no rule words it well."""
    at = sentence.text.find(claim.object.name)
    start = sentence.start_char + at
    span = sentence.doc.char_span(start, start + len(claim.object.name)) if at >= 0 else None
    before = span[0].nbor(-1).lower_ if span and span.start else ""
    article = before if before in ("a", "an", "the") and claim.predicate != "is_a" else ""
    is_singular = span is not None and span.root.tag_ == "NN" and not article
    lacks_article = is_singular and before in (
        "my",
        "our",
        "your",
        "his",
        "her",
        "this",
        "that",
        "'s",
    )
    if span and lacks_article and claim.predicate == "has" and span.root.lower_ in PEOPLE | PETS:
        article, lacks_article = "an" if span.text[0].lower() in "aeiou" else "a", False
    is_tie = claim.predicate.removeprefix("has_") in PEOPLE | PETS
    if is_tie or (is_well_worded(claim.predicate) and not lacks_article):
        return replace(claim, article=article)
    quotation = " ".join(sentence.text.split())
    return replace(
        claim, article=article, statement=quotation * (len(quotation) <= _LONGEST_QUOTATION)
    )
