"""Answers questions about time from the calendar and the sessions."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time

from domain.knowledge.dates import DateSpan, TemporalFactType
from domain.recall.questions import ParsedQuery, Timeframe
from domain.recall.timely import Timely, last_time
from extraction.text.terms import content_terms_of
from extraction.text.time_questions import subject_of
from graph.recall import timely
from graph.recall.recall import SearchIndexes
from services.resources import Caller

_MOST = 100
_LAST_TURNS = 30
_LATEST = 12
_FIRST_DAY, _LAST_DAY = date(2, 1, 1), date(9998, 1, 1)
_TOLD_OF = (TemporalFactType.OCCURRED, TemporalFactType.HISTORICAL, TemporalFactType.PLANNED)


async def find_timely(
    caller: Caller, indexes: SearchIndexes, question: ParsedQuery, speakers: Sequence[str]
) -> Timely | None:
    """`speakers` are the keys of those whom it names, who are no subject of their own."""
    timeframe = question.timeframe
    subject = subject_of(question.text).difference(content_terms_of(" ".join(speakers)))
    if timeframe is None or (subject and question.may_be_dated):
        return None  # The ranker weighs a date beside a subject.
    if subject and timeframe is not Timeframe.AHEAD:
        return Timely(latest_first=True)
    now = (await caller.calendar_in(indexes.view.scope)).local(indexes.at)
    found = await _of_timeframe(indexes, timeframe, question.spans, now)
    if found is None or not (found.uids or question.spans):
        return None
    return replace(found, is_all=not subject)


async def _of_timeframe(
    indexes: SearchIndexes, timeframe: Timeframe, spans: Sequence[DateSpan], now: datetime
) -> Timely | None:
    today = now.date()
    if timeframe is Timeframe.LAST_SESSION:
        if sessions := await timely.recent_sessions(indexes, _LAST_TURNS):
            return Timely(last_time(sessions, now), ordered=True)
        timeframe = Timeframe.LATEST
    if timeframe is Timeframe.LATEST:
        until_now = [(_dawn(_FIRST_DAY, now), _dawn(date.fromordinal(today.toordinal() + 1), now))]
        return Timely(await timely.said_within(indexes, until_now, _LATEST), ordered=True)
    if timeframe is Timeframe.AHEAD and all(span.end > today for span in spans):
        ahead = [DateSpan(max(span.start, today), span.end) for span in spans]
        ahead = ahead or [DateSpan(today, _LAST_DAY)]
        plans = await timely.events_within(indexes, ahead, [TemporalFactType.PLANNED], _MOST)
        return Timely(list(plans), plans, ordered=True)
    if not spans:
        return None
    days = [(_dawn(span.start, now), _dawn(span.end, now)) for span in spans]
    said = await timely.said_within(indexes, days, _MOST)
    if timeframe is Timeframe.SAID:
        return Timely(said)
    return Timely([*await timely.events_within(indexes, spans, _TOLD_OF, _MOST), *said])


def _dawn(day: date, now: datetime) -> datetime:
    return datetime.combine(min(max(day, _FIRST_DAY), _LAST_DAY), time(), now.tzinfo or UTC)
