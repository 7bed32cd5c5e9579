"""The lasting facts that a text states, and since when. A wrong fact is worse than a missed one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from domain.knowledge.claims import Claim, FactType, built_in
from domain.knowledge.dates import DateMention, DateSpan
from domain.knowledge.entities import YOU, Mention
from domain.memories.messages import Voice
from extraction.claims.aliases import other_names
from extraction.claims.clauses import Clause, clauses_of
from extraction.claims.context import is_meant, worded
from extraction.claims.findings import ClaimPart, SubjectAndPart
from extraction.claims.nouns import equations, identity_findings
from extraction.claims.objects import object_of
from extraction.claims.phrases import Phrases, mention_of
from extraction.claims.presupposed import presupposed_by, tools
from extraction.claims.procedures import instructions, methods
from extraction.claims.short_notes import note_clauses
from extraction.claims.stance import Stance, is_given
from extraction.claims.verb_forms import VerbForm, is_negated, tense_of
from extraction.claims.verbs import findings_of
from extraction.claims.words import PROFESSIONS
from extraction.text.names import key_of
from extraction.text.utterance import Utterance
from extraction.text.words import is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


_OUTLINE = re.compile(r"\s*(?:#|[-*•] |\d+[.)] |\*\*|\|)")
_LONGEST_SENTENCE = 250

_STATES = ("live", "work", "reside", "be based", "be employed", "be married")

_BUILT_IN_CONFIDENCE, _OPEN_CONFIDENCE, _SECOND_HAND_CONFIDENCE = 0.85, 0.7, 0.6
_SAID_OF_YOU = words("lives_in works_at married_to allergic_to speaks")
_SAID_OF_US = _SAID_OF_YOU - {"married_to"} | words("""
    uses has likes depends_on plays practices prefers values member_of volunteers_at watches
""")


def sentences_of(utterance: Utterance) -> Iterator["Span"]:
    """The parser's sentences, mended where a break would lose an "if" or a "?", or join a list."""
    doc, text, start = utterance.doc, utterance.doc.text, 0
    for token in doc:
        is_closed = token.is_space or (token.is_punct and token.text not in (",", "-"))
        ends_block = "\n" in token.text and (
            "\n\n" in token.text or _OUTLINE.match(text, token.idx + len(token))
        )
        if token.i == len(doc) - 1 or ends_block or (is_closed and token.is_sent_end):
            if token.i - start < _LONGEST_SENTENCE:
                yield doc[start : token.i + 1]
            start = token.i + 1


def is_in_outline(sentence: "Span") -> bool:
    text = sentence.doc.text
    return bool(_OUTLINE.match(text, text.rfind("\n", 0, sentence.start_char + 1) + 1))


def with_validity(claim: Claim, clause: Clause, dates: Sequence[DateMention]) -> Claim:
    doc = clause.verb.doc
    lead = max(clause.verb.sent.start, clause.subject_word.left_edge.i - 6)
    if any(is_verbal(token) for token in doc[lead : clause.subject_word.i]):
        lead = clause.subject_word.i
    start, end = doc[lead].idx, doc[clause.end - 1].idx
    is_change = (
        clause.tense in VerbForm.PAST | VerbForm.PERFECT | VerbForm.LASTING | VerbForm.FORMER
    )
    for date in (date for date in dates if start <= date.offset <= end):
        before = doc.text[max(0, date.offset - 8) : date.offset].split()[-1:]
        cues = {word.lower() for word in (*before, *date.text.split()[:1])}
        if cues & {"since", "from"}:
            claim = replace(claim, since=date.span)
            if claim.ended and " to " in date.text:
                last_day = DateSpan(date.span.end - timedelta(days=1), date.span.end)
                claim = replace(claim, until=last_day)
        elif claim.ended and (cues & {"until", "till", "to"} or clause.lemma not in _STATES):
            claim = replace(claim, until=date.span)
        elif is_change and not cues & {"until", "till", "for", "by"} and claim.since is None:
            claim = replace(claim, since=date.span)
    return claim


def claims_in(utterance: Utterance, dates: Sequence[DateMention]) -> list[Claim]:
    if not utterance.doc.has_annotation("DEP"):
        return []
    phrases = Phrases(utterance, dates)
    claims: dict[tuple[str, str, str], Claim] = {}
    for sentence in sentences_of(utterance):
        for claim in _claims_of(sentence, phrases):
            is_about_another = claim.subject.key != claim.object.key or claim.predicate == "name"
            if is_about_another and is_meant(claim, sentence):
                key = (claim.subject.key, claim.predicate, claim.object.key)
                claims.setdefault(key, worded(claim, sentence))
    return list(claims.values())


def _claims_of(sentence: "Span", phrases: Phrases) -> Iterator[Claim]:
    utterance, stance = phrases.utterance, Stance(sentence)
    own = [token for token in sentence if not utterance.is_quoted(token)]
    verbs = [token for token in own if _is_main_verb(token) and stance.asserts(token)]
    nouns = [token for token in own if stance.presupposes(token)]
    if utterance.voice is Voice.MACHINE:
        # Its lists and commands are advice, for anybody.
        if own and not (is_in_outline(sentence) or sentence[0].tag_ == "VB"):
            yield from _stated(sentence, stance, verbs, phrases)
    elif own:
        presupposed = _claims(
            (each for noun in nouns for each in presupposed_by(noun, phrases)), phrases
        )
        names = list(other_names(sentence, stance, utterance))
        stated = list(_stated(sentence, stance, verbs, phrases))
        yield from names
        yield from (c for c in stated if not (names and c.predicate == "goes_by"))
        yield from (
            c for c in presupposed if c.predicate == "values" or _may_be_said_of_you(c, True)
        )
        if own[0] == sentence[0]:
            yield from instructions(sentence, phrases)


def _is_main_verb(token: "Token") -> bool:
    return is_verbal(token) and token.dep_ not in ("aux", "auxpass", "amod", "xcomp")


def _stated(
    sentence: "Span", stance: Stance, verbs: list["Token"], phrases: Phrases
) -> Iterator[Claim]:
    parsed = [
        claim
        for verb in verbs
        for claim in _claims_of_verb(verb, phrases)
        if _may_be_said_of_you(claim, is_given(verb))
    ]
    if phrases.utterance.is_quoted(sentence[0]):
        yield from parsed
        return
    is_asserted = stance.covers(sentence[-1])
    clauses = note_clauses(sentence, phrases) if is_asserted else ()
    noted = [claim for clause in clauses for claim in _claims_of_clause(clause, phrases)]
    yield from noted if _reads_more(noted, parsed) else parsed
    yield from methods(sentence, phrases)


def _may_be_said_of_you(claim: Claim, is_given: bool) -> bool:
    """ "You" is as often anyone, or is being flattered or advised."""
    if claim.subject != YOU:
        return True
    is_known = built_in(claim.predicate) or claim.predicate.startswith("has_")
    if is_given and is_known and not claim.negated:
        if claim.predicate == "is_a":
            return claim.object.key.split()[-1] in PROFESSIONS
        return claim.predicate not in ("can", "values")
    return claim.predicate in _SAID_OF_YOU


def _reads_more(noted: list[Claim], parsed: list[Claim]) -> bool:
    """The parse wins a tie, unless it lost a part of the name."""
    if noted and len(noted) == len(parsed):
        return parsed[0].subject.name in noted[0].subject.name != parsed[0].subject.name
    return len(noted) > len(parsed)


def _claims_of_verb(verb: "Token", phrases: Phrases) -> Iterator[Claim]:
    for clause in clauses_of(verb, phrases):
        yield from _claims_of_clause(clause, phrases)
    yield from _claims(tools(verb, phrases), phrases)
    tense = tense_of(verb)
    if tense is VerbForm.PRESENT or (tense is VerbForm.PERFECT and verb.lemma_ in ("be", "become")):
        is_equation = verb.lemma_ in ("be", "become") or verb.lower_ in ("called", "named")
        equated = _claims(equations(verb, phrases), phrases) if is_equation else ()
        yield from (replace(claim, negated=is_negated(verb)) for claim in equated)


def _claims_of_clause(clause: Clause, phrases: Phrases) -> Iterator[Claim]:
    for finding in [*identity_findings(clause, phrases)] or findings_of(clause):
        if clause.subject_word.lower_ == "we" and not (
            finding.predicate in _SAID_OF_US or clause.habitual
        ):
            continue
        if claim := _claim(clause.subject, finding, phrases):
            yield with_validity(claim, clause, phrases.dates)


def _claims(stated: Iterator[SubjectAndPart], phrases: Phrases) -> Iterator[Claim]:
    return filter(None, (_claim(subject, finding, phrases) for subject, finding in stated))


def _claim(subject: Mention, finding: ClaimPart, phrases: Phrases) -> Claim | None:
    phrase, known = finding.object, built_in(finding.predicate)
    if finding.predicate == "has" and phrase.span[0].lower_ in ("my", "our"):
        phrase = phrase._replace(span=phrase.span[1:] or phrase.span)
    if finding.wording:
        value: Mention | None = Mention(key_of(finding.wording), finding.wording, "THING")
    elif finding.verbatim:
        value = mention_of(phrase.span)
    else:
        value = object_of(phrase, phrases.utterance)
    if value is None or not finding.predicate:
        return None
    confidence = _BUILT_IN_CONFIDENCE if known else _OPEN_CONFIDENCE
    return Claim(
        subject=subject,
        predicate=finding.predicate,
        object=value,
        type=known.type if known else finding.type or FactType.RELATIONSHIP,
        negated=finding.negated,
        ended=finding.ended,
        confidence=_SECOND_HAND_CONFIDENCE if subject == YOU else confidence,
    )
