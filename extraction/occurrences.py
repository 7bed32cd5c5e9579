"""The events that a text tells of."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from domain.dates import DateMention, DateSpan, Happening, Occurrence
from domain.entities import YOU, Mention
from extraction.date_periods import DAY
from extraction.event_clauses import Clause, asserted_clauses
from extraction.event_kinds import dated_kind, undated_kind
from extraction.references import referent, speaker_of
from extraction.tense import Tense, tense_at
from extraction.utterance import Utterance

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_ASSISTANTS = frozenset({"assistant", "ai", "bot", "chatbot", "model", "system", "agent"})
_LONGEST_SENTENCE = 150
_MOST_PARTICIPANTS = 8


def occurrences_in(utterance: Utterance, dates: Sequence[DateMention]) -> list[Occurrence]:
    """In the order of the text. It takes a pipeline with a dependency parser."""
    doc = utterance.doc
    if not doc.has_annotation("DEP") or utterance.at.date() == date.max:
        return []
    by_token: dict[int, DateMention] = {}
    for mention in dates:
        span = doc.char_span(mention.offset, mention.offset + 1, alignment_mode="expand")
        if span:
            by_token.setdefault(span.start, mention)
    found: list[Occurrence] = []
    frame = None
    for sentence in doc.sents:
        if len(sentence) <= _LONGEST_SENTENCE and not utterance.is_borrowed(sentence.root):
            found += _events_of(sentence, by_token, frame, utterance)
        frame = _frame_of(sentence, by_token)
    return list(dict.fromkeys(found))


def _frame_of(sentence: "Span", dates: dict[int, DateMention]) -> DateMention | None:
    """ "Last week was wild." dates the sentence after it."""
    return dates.get(sentence.start) if sentence.root.lower_ == "was" else None


def _events_of(
    sentence: "Span", dates: dict[int, DateMention], frame: DateMention | None, utterance: Utterance
) -> Iterator[Occurrence]:
    today = utterance.at.date()
    here = {token.i for token in sentence if token.i in dates}
    clauses = [each for each in asserted_clauses(sentence, here) if _is_told(each, utterance)]
    for clause in clauses:
        kind = undated_kind(clause)
        mention = _own_date(clause, dates)
        if mention:
            kind = dated_kind(clause, mention.span, today)
            frame = mention
        elif kind is Happening.OCCURRED and frame and frame.span.start <= today:
            # "We met on Monday and I signed the lease": one past event dates the next.
            if tense_at(clause.verb) is Tense.PAST:
                mention, kind = frame, dated_kind(clause, frame.span, today)
        if kind is None or (_is_assistant(utterance) and not _reports(clause, kind, mention)):
            continue
        yield Occurrence(
            text=clause.text,
            type=kind,
            when=mention.span if mention else DateSpan(today, today + DAY),
            dated=mention is not None,
            participants=_participants(clause, utterance),
        )


def _is_told(clause: Clause, utterance: Utterance) -> bool:
    return not utterance.is_borrowed(clause.verb)


def _own_date(clause: Clause, dates: dict[int, DateMention]) -> DateMention | None:
    """Of several, the one closest to the verb in the parse; a new date rather than the old."""
    tokens = [token for token in clause.tokens if token.i in dates]
    if not tokens:
        return None

    def remoteness(token: "Token") -> tuple[bool, int]:
        is_origin = token.i > 0 and token.nbor(-1).lower_ in ("from", "of")
        return is_origin, sum(word.pos_ in ("VERB", "AUX") for word in token.ancestors)

    return dates[min(tokens, key=remoteness).i]


def _is_assistant(utterance: Utterance) -> bool:
    return (utterance.speaker or "").strip().lower() in _ASSISTANTS


def _reports(clause: Clause, kind: Happening, mention: DateMention | None) -> bool:
    """An assistant's schedules and examples are advice. What it did, or will do by a date, is not."""
    subject = clause.subject
    if subject is None:
        return False
    is_past = kind in (Happening.OCCURRED, Happening.HISTORICAL)
    is_past = is_past and tense_at(clause.verb) is Tense.PAST
    if subject.lower_ == "i":
        return is_past or mention is not None
    return is_past and mention is not None and clause.verb.dep_ == "ROOT"


def _participants(clause: Clause, utterance: Utterance) -> tuple[Mention, ...]:
    """The speaker is among them in "we left", and in "left at noon", which drops its "I"."""
    subject, speaker = clause.subject, speaker_of(utterance)
    named = [speaker if subject is None and clause.verb.pos_ == "VERB" else None]
    for token in clause.tokens if subject is None else (subject, *clause.tokens):
        if token.lower_ in ("we", "our") or token.text == "us":
            named.append(None if utterance.is_borrowed(token) else speaker)
        elif not _is_addressed(token, clause):
            named.append(referent(token, utterance))
    distinct = {mention.key: mention for mention in named if mention}
    if clause.verb.lemma_.lower() in ("want", "guess"):
        distinct.pop(YOU.key, None)
    return tuple(distinct.values())[:_MOST_PARTICIPANTS]


def _is_addressed(token: "Token", clause: Clause) -> bool:
    """The "Ana" of "Hey Ana, I moved"."""
    if token.dep_ not in ("npadvmod", "intj", "dep", "ROOT") or token.pos_ != "PROPN":
        return False
    return token.i < clause.verb.i or (token.i > 0 and token.nbor(-1).text == ",")
