"""Standing instructions, and how things are done."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.knowledge.claims import Claim, FactType
from extraction.claims.nouns import snake_case
from extraction.claims.phrases import Phrases, mention_of
from extraction.entities.references import speaker_of
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Span

_STANDING = re.compile(r"(?:please,? )?(?:always|never|from now on,?) (?:please )?(\w+)", re.I)
_ENCOURAGEMENT = words("""
    mind give stop forget remember lose let be stay keep believe doubt underestimate here happy
    glad good great nice a an the say
""")
_HOW_TO = re.compile(r"To (\w+) `?([\w./-]+(?: [A-Z]\w*)*)`?, (?=\w)")


def instructions(sentence: "Span", phrases: Phrases) -> Iterator[Claim]:
    """ "Always answer in French" is how the speaker wants things done."""
    match = _STANDING.match(sentence.text)
    if not match or match[1].lower() in _ENCOURAGEMENT or "?" in sentence.text:
        return
    verb = next((t for t in sentence[:6] if t.text == match[1]), None)
    if verb is None or verb.lemma_.lower() != verb.lower_ or verb.pos_ in ("ADJ", "PRON", "ADP"):
        return
    order = _without_stop(sentence)
    condition = next((t.i for t in order if t.lower_ in ("when", "whenever", "if")), order.end)
    rule = mention_of(order) or mention_of(order.doc[order.start : condition])
    if rule and len(order) > 3:
        speaker = speaker_of(phrases.utterance)
        yield Claim(subject=speaker, predicate="instructs", object=rule, type=FactType.PROCEDURE)


def methods(sentence: "Span", phrases: Phrases) -> Iterator[Claim]:
    """ "To deploy UserService, run make release"."""
    match = _HOW_TO.match(sentence.text)
    if not match or match[2].islower() or "?" in sentence.text:
        return
    start = sentence.start_char
    thing = sentence.doc.char_span(start + match.start(2), start + match.end(2))
    steps = sentence.doc.char_span(start + match.end(), sentence.end_char, alignment_mode="expand")
    if not thing or not steps or steps[0].pos_ in ("PRON", "DET", "AUX") or steps[0].is_title:
        return
    subject = phrases.as_subject(thing[-1])
    if subject and (how := mention_of(_without_stop(steps))):
        predicate = snake_case("how to", match[1].lower())
        yield Claim(subject=subject, predicate=predicate, object=how, type=FactType.PROCEDURE)


def _without_stop(span: "Span") -> "Span":
    while len(span) > 1 and (span[-1].is_space or span[-1].text in (".", "!", ":")):
        span = span[:-1]
    return span
