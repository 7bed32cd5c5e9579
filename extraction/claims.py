"""The lasting facts that a text states. A wrong fact is worse than none, so doubt gives none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from domain.claims import Claim, FactType
from domain.dates import DateMention, DateSpan
from domain.entities import YOU, Mention
from domain.predicates import built_in
from extraction.names import key_of
from extraction.references import speaker_of
from extraction.stating.clauses import Clause, Tense, clauses_of, is_negated, tense_of
from extraction.stating.frames import Finding
from extraction.stating.granted import granted_by, tools
from extraction.stating.idioms import asked_after, idioms
from extraction.stating.implied import implied_by_noun, implied_by_verb
from extraction.stating.leanings import leanings, remarks
from extraction.stating.notes import note_clauses
from extraction.stating.nouns import Stated, equations, identity_findings
from extraction.stating.phrases import Phrases, mention_of
from extraction.stating.procedures import instructions, methods
from extraction.stating.stance import Stance, is_given
from extraction.stating.verbs import findings_of
from extraction.stating.words import ASSISTANTS, PROFESSIONS, words
from extraction.utterance import Utterance

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_BUILT_IN_CONFIDENCE, _OPEN_CONFIDENCE, _SECOND_HAND_CONFIDENCE = 0.85, 0.7, 0.6
_SELDOM_ASSUMED = words("kids children son daughter screenplay manuscript novel dissertation")
_ANYBODYS = words("writing savings investments")
_SAID_OF_YOU = words("lives_in works_at married_to allergic_to speaks")
_SAID_OF_US = _SAID_OF_YOU - {"married_to"} | words("""
    uses has likes depends_on plays practices prefers values member_of volunteers_at watches
""")
_OUTLINE = re.compile(r"\s*(?:#|[-*•] |\d+[.)] |\*\*|\|)")
_LONGEST_SENTENCE = 250


def claims_in(utterance: Utterance, dates: Sequence[DateMention]) -> list[Claim]:
    if not utterance.doc.has_annotation("DEP"):
        return []
    phrases = Phrases(utterance, dates)
    claims: dict[tuple[str, str, str], Claim] = {}
    for sentence in _sentences(utterance):
        for claim in _claims_of(sentence, phrases):
            if claim.subject.key != claim.object.key or claim.predicate == "name":
                claims.setdefault((claim.subject.key, claim.predicate, claim.object.key), claim)
    return list(claims.values())


def _sentences(utterance: Utterance) -> Iterator["Span"]:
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


def _claims_of(sentence: "Span", phrases: Phrases) -> Iterator[Claim]:
    utterance, stance = phrases.utterance, Stance(sentence)
    own = [token for token in sentence if not utterance.is_borrowed(token)]
    verbs = [token for token in own if _is_main_verb(token) and stance.asserts(token)]
    nouns = [token for token in own if stance.grants(token)]
    granted = _claims((each for noun in nouns for each in granted_by(noun, phrases)), phrases)
    if _is_assistant(utterance):
        yield from _of_assistant(sentence, stance, verbs, granted, phrases)
    elif own:
        stated = list(_stated(sentence, stance, verbs, phrases))
        yield from stated
        yield from (c for c in granted if c.predicate == "values" or _may_be_said_of_you(c, True))
        yield from _idiomatic(own, stance, stated, phrases)
        yield from _implied(verbs, nouns, phrases)
        yield from _asked_after([token for token in own if stance.asks_after(token)], phrases)
        if own[0] == sentence[0]:
            yield from instructions(sentence, phrases)


def _implied(verbs: list["Token"], nouns: list["Token"], phrases: Phrases) -> Iterator[Claim]:
    for verb in verbs:
        yield from _claims(implied_by_verb(verb, phrases), phrases)
    for noun in nouns:
        yield from _claims(implied_by_noun(noun, phrases), phrases)


def _idiomatic(
    own: list["Token"], stance: Stance, stated: list[Claim], phrases: Phrases
) -> Iterator[Claim]:
    """Only where the parse gave no such fact, which would be the same one in other words."""
    known = {claim.predicate for claim in stated}
    for word in own:
        for claim in _claims(idioms(word, phrases), phrases):
            if claim.predicate not in known and stance.asserts(word):
                yield claim


def _asked_after(nouns: list["Token"], phrases: Phrases) -> Iterator[Claim]:
    """ "How is your studio going?" doesn't ask whether there is one."""
    for noun in nouns:
        if noun.dep_ == "attr" and noun.head.i < noun.i - 2:
            continue  # "Is this your dog?"
        for rule in (granted_by, implied_by_noun, asked_after):
            yield from (c for c in _claims(rule(noun, phrases), phrases) if c.subject == YOU)


def _is_main_verb(token: "Token") -> bool:
    return token.pos_ in ("VERB", "AUX") and token.dep_ not in ("aux", "auxpass", "amod", "xcomp")


def _stated(
    sentence: "Span", stance: Stance, verbs: list["Token"], phrases: Phrases
) -> Iterator[Claim]:
    parsed = [
        claim
        for verb in verbs
        for claim in _claims_of_verb(verb, phrases)
        if _may_be_said_of_you(claim, is_given(verb))
    ]
    if phrases.utterance.is_borrowed(sentence[0]):
        yield from parsed
        return
    is_asserted = stance.covers(sentence[-1])
    if is_asserted and not parsed:
        parsed = list(_claims(remarks(sentence, phrases), phrases))
    clauses = note_clauses(sentence, phrases) if is_asserted else ()
    noted = [claim for clause in clauses for claim in _claims_of_clause(clause, phrases)]
    yield from noted if _reads_more(noted, parsed) else parsed
    yield from methods(sentence, phrases)


def _of_assistant(
    sentence: "Span",
    stance: Stance,
    verbs: list["Token"],
    granted: Iterator[Claim],
    phrases: Phrases,
) -> Iterator[Claim]:
    """An assistant has no life to tell of. Its lists and commands are advice, for anybody."""
    is_advice = _is_in_outline(sentence) or sentence[0].tag_ == "VB"
    if is_advice:
        stated = (c for verb in verbs if is_given(verb) for c in _claims_of_verb(verb, phrases))
    else:
        stated = (claim for claim in _stated(sentence, stance, verbs, phrases))
    speaker = speaker_of(phrases.utterance)
    for claim in stated:
        if claim.subject != speaker and _may_be_said_of_you(claim, is_given=True):
            yield claim
    for claim in granted:
        # What has a name was told to it, where "your dog" may be anybody's.
        is_named = claim.subject != YOU or claim.object.name[0].isupper()
        is_seldom_assumed = claim.object.key.split()[-1] in _SELDOM_ASSUMED
        is_echo = claim.predicate != "has" or is_seldom_assumed or _is_opening(sentence)
        if claim.subject == YOU and claim.object.name in _ANYBODYS and not _is_opening(sentence):
            continue
        if claim.subject != speaker and (is_named or (is_echo and not is_advice)):
            yield claim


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
    if tense is Tense.PRESENT or (tense is Tense.PERFECT and verb.lemma_ in ("be", "become")):
        is_equation = verb.lemma_ in ("be", "become") or verb.lower_ in ("called", "named")
        equated = list(_claims(equations(verb, phrases), phrases)) if is_equation else []
        yield from (replace(claim, negated=is_negated(verb)) for claim in equated)
        if equated:
            return
    yield from _claims(leanings(verb, phrases), phrases)


def _claims_of_clause(clause: Clause, phrases: Phrases) -> Iterator[Claim]:
    for finding in [*identity_findings(clause, phrases)] or findings_of(clause):
        if clause.subject_word.lower_ == "we" and not (
            finding.predicate in _SAID_OF_US or clause.habitual
        ):
            continue
        if claim := _claim(clause.subject, finding, phrases):
            yield _dated(claim, clause, phrases.dates)


def _claims(stated: Iterator[Stated], phrases: Phrases) -> Iterator[Claim]:
    return filter(None, (_claim(subject, finding, phrases) for subject, finding in stated))


def _claim(subject: Mention, finding: Finding, phrases: Phrases) -> Claim | None:
    phrase, known = finding.object, built_in(finding.predicate)
    if finding.predicate == "has" and phrase.span[0].lower_ in ("my", "our"):
        phrase = phrase._replace(span=phrase.span[1:] or phrase.span)
    if finding.wording:
        value: Mention | None = Mention(key_of(finding.wording), finding.wording, "THING")
    else:
        value = mention_of(phrase.span) if finding.verbatim else phrases.as_object(phrase)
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


def _dated(claim: Claim, clause: Clause, dates: Sequence[DateMention]) -> Claim:
    doc = clause.verb.doc
    lead = max(clause.verb.sent.start, clause.subject_word.left_edge.i - 6)
    if any(token.pos_ in ("VERB", "AUX") for token in doc[lead : clause.subject_word.i]):
        lead = clause.subject_word.i
    start, end = doc[lead].idx, doc[clause.end - 1].idx
    is_change = clause.tense in Tense.PAST | Tense.PERFECT | Tense.LASTING | Tense.FORMER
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


_STATES = ("live", "work", "reside", "be based", "be employed", "be married")


def _is_assistant(utterance: Utterance) -> bool:
    return (utterance.speaker or "").lower() in ASSISTANTS


def _is_opening(sentence: "Span") -> bool:
    """A reply begins by saying back what it was told."""
    return sentence.start < 60 and "\n" not in sentence.doc[: sentence.start].text


def _is_in_outline(sentence: "Span") -> bool:
    text = sentence.doc.text
    return bool(_OUTLINE.match(text, text.rfind("\n", 0, sentence.start_char + 1) + 1))
