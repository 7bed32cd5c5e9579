"""The events that a text tells of."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

from domain.knowledge.dates import DateMention, DateSpan, Occurrence, TemporalFactType
from domain.knowledge.entities import YOU, Mention
from domain.memories.messages import Voice
from extraction.dates.clock import clock_in
from extraction.dates.periods import DAY, NO_SUCH_DAY
from extraction.dates.relative import at_distance
from extraction.dates.tense import Tense, tense_at
from extraction.dates.words import normalised, pattern_of
from extraction.entities.references import referent, speaker_of
from extraction.occurrences.clauses import EventClause, asserted_clauses
from extraction.occurrences.kinds import dated_kind, undated_kind
from extraction.text.utterance import Utterance
from extraction.text.words import auxiliaries_of, is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_PERFECT = words("have has 've ’ve")
_DURATION = pattern_of(
    r"\bfor (?:(?:about|around|almost|nearly|just|over|under) ){0,2}@count @unit\b"
)
_LONGEST_SENTENCE = 150
_MOST_PARTICIPANTS = 8


def occurrences_in(utterance: Utterance, dates: Sequence[DateMention]) -> list[Occurrence]:
    """Finds a text's events in order. It needs a pipeline with a dependency parser."""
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
        if len(sentence) <= _LONGEST_SENTENCE and not utterance.is_quoted(sentence.root):
            found += _events_of(sentence, by_token, frame, utterance)
        frame = _frame_of(sentence, by_token)
    return list(dict.fromkeys(found))


def _frame_of(sentence: "Span", dates: dict[int, DateMention]) -> DateSpan | None:
    """The date that a sentence such as "Last week was wild." gives to the one after it."""
    if sentence.root.lower_ == "was" and sentence.start in dates:
        return dates[sentence.start].span
    if any(token.lower_ == "happened" for token in sentence):
        return next((dates[token.i].span for token in sentence if token.i in dates), None)
    return None


def _events_of(
    sentence: "Span", dates: dict[int, DateMention], frame: DateSpan | None, utterance: Utterance
) -> Iterator[Occurrence]:
    today = utterance.at.date()
    here = {token.i for token in sentence if token.i in dates}
    for clause in asserted_clauses(sentence, here):
        if utterance.is_quoted(clause.verb):
            continue
        when = _own_date(clause, dates) or _beginning(clause, today)
        clock = clock_in(clause.text, when is not None) if not when or when.days == 1 else None
        kind = dated_kind(clause, when, today) if when else undated_kind(clause)
        if when:
            frame = when
        elif kind and frame and frame.start <= today and _is_simple_past(clause):
            # "We met on Monday and I signed the lease": one past event dates the next.
            when, kind = frame, dated_kind(clause, frame, today)
        if kind is None or (_is_assistant(utterance) and not _reports(clause, kind, bool(when))):
            continue
        yield Occurrence(
            text=clause.text,
            type=kind,
            when=when or DateSpan(today, today + DAY),
            dated=when is not None,
            participants=_participants(clause, utterance),
            time=clock,
        )


def _is_simple_past(clause: EventClause) -> bool:
    return any(word.tag_ == "VBD" for word in (clause.verb, *auxiliaries_of(clause.verb)))


def _beginning(clause: EventClause, today: date) -> DateSpan | None:
    """When a state began: "I've worked here for three years" began three years ago."""
    if not any(word.lower_ in _PERFECT for word in auxiliaries_of(clause.verb)):
        return None
    if match := _DURATION.search(normalised(clause.text)):
        with suppress(*NO_SUCH_DAY):
            return DateSpan(*at_distance(today, match["count"], match["unit"], -1)[:2])
    return None


def _own_date(clause: EventClause, dates: dict[int, DateMention]) -> DateSpan | None:
    """A clause's date: the one closest to its verb, and a new date rather than the old."""
    tokens = [token for token in clause.tokens if token.i in dates]
    if not tokens:
        return None

    def remoteness(token: "Token") -> tuple[bool, int]:
        is_origin = token.i > 0 and token.nbor(-1).lower_ in ("from", "of")
        return is_origin, sum(is_verbal(word) for word in token.ancestors)

    return dates[min(tokens, key=remoteness).i].span


def _is_assistant(utterance: Utterance) -> bool:
    return utterance.voice is Voice.MACHINE


def _reports(clause: EventClause, kind: TemporalFactType, dated: bool) -> bool:
    """Whether an assistant tells what it did or will do. Its schedules and examples are advice."""
    subject = clause.subject
    if subject is None or any(word.lower_ in ("you", "your") for word in subject.subtree):
        return False
    is_past = kind in (TemporalFactType.OCCURRED, TemporalFactType.HISTORICAL)
    is_past = is_past and tense_at(clause.verb) is Tense.PAST
    if subject.lower_ == "i":
        is_offer = any(word.lower_ == "can" for word in auxiliaries_of(clause.verb))
        return is_past or (dated and not is_offer)
    is_prose = clause.text[:1].isupper() and not any(word.text in ":|*" for word in clause.tokens)
    return is_past and dated and is_prose and _is_simple_past(clause)


def _participants(clause: EventClause, utterance: Utterance) -> tuple[Mention, ...]:
    """Who takes part. The speaker does in "we left", and in "left at noon"."""
    subject, speaker = clause.subject, speaker_of(utterance)
    named = [speaker if subject is None and clause.verb.pos_ == "VERB" else None]
    for token in clause.tokens if subject is None else (subject, *clause.tokens):
        if token.lower_ in ("we", "our") or token.text == "us":
            named.append(None if utterance.is_quoted(token) else speaker)
        elif not _is_addressed(token, clause):
            named.append(referent(token, utterance))
    distinct = {mention.key: mention for mention in named if mention}
    if clause.verb.lemma_.lower() in ("want", "guess"):
        distinct.pop(YOU.key, None)
    return tuple(distinct.values())[:_MOST_PARTICIPANTS]


def _is_addressed(token: "Token", clause: EventClause) -> bool:
    """The "Ana" of "Hey Ana, I moved"."""
    if token.dep_ not in ("npadvmod", "intj", "dep", "ROOT") or token.pos_ != "PROPN":
        return False
    return token.i < clause.verb.i or (token.i > 0 and token.nbor(-1).text == ",")
