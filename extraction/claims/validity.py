"""Since when, and until when, the dates in a clause say that its claim holds."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING

from domain.claims import Claim
from domain.dates import DateMention, DateSpan
from extraction.claims.clauses import Clause
from extraction.claims.verb_forms import Tense
from extraction.syntax import is_verbal

if TYPE_CHECKING:
    pass

_STATES = ("live", "work", "reside", "be based", "be employed", "be married")


def with_validity(claim: Claim, clause: Clause, dates: Sequence[DateMention]) -> Claim:
    doc = clause.verb.doc
    lead = max(clause.verb.sent.start, clause.subject_word.left_edge.i - 6)
    if any(is_verbal(token) for token in doc[lead : clause.subject_word.i]):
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
