"""Finding events: by entity, keywords, type and range, or as answers to a question."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from operator import attrgetter

from domain.core.checks import check_text
from domain.core.digests import digest
from domain.core.errors import InvalidInput
from domain.core.paging import Page, PageRequest
from domain.core.scopes import View
from domain.knowledge.dates import DateSpan, TemporalFactType
from domain.knowledge.facts import TemporalFact, TemporalQuery
from domain.memories.memories import Memory
from domain.recall.questions import DatedAnswer, answer_scores
from domain.recall.recall import RecallOptions, ShownPassage
from extraction.text.questions import read_question
from extraction.text.terms import terms_of
from graph.knowledge import temporal_facts
from services.knowledge.entities import ids_named
from services.recall.candidates import POOL
from services.recall.search import parse_query, search
from services.resources import Caller

_MEMORIES_ASKED = 20
_STAND_INS = 3
_MOST_ANSWERS = 1_000


async def list_events(
    caller: Caller,
    view: View,
    query: TemporalQuery,
    window: PageRequest,
    *,
    question: str | None = None,
    entity: str | None = None,
    keywords: str | None = None,
) -> Page[TemporalFact]:
    """Lists temporal facts in order of time, or with a question the best answer first."""
    if query.since and query.before and query.since > query.before:
        raise InvalidInput("since is later than before")
    await caller.judged(view)
    query = replace(query, entities=await ids_named(caller, view, entity, "entity"))
    if keywords is not None:
        check_text(keywords, "keywords", caller.limits, "query_characters")
        query = replace(query, terms=list(read_question(keywords).terms))
    if question is None:
        database, after, now = caller.database, window.after or "", caller.now
        found = await temporal_facts.page(database, view, query, after, window.fetch, now)
        total = partial(temporal_facts.count, database, view, query, now)
        return window.page(found, attrgetter("position"), total)
    check_text(question, "query", caller.limits, "query_characters")
    answers = await _answers(caller, view, query, question)
    return window.ranked(answers[window.number(0) :], len(answers))


async def _answers(
    caller: Caller, view: View, query: TemporalQuery, text: str
) -> list[TemporalFact]:
    request = parse_query(caller, view, text, options=RecallOptions(include_archived=True))
    # Other conditions may rule out the events of the best memories.
    asked = _MEMORIES_ASKED if query == TemporalQuery() else POOL - 1
    ranked = (await search(request, asked)).ranked[:asked]
    read = await request.indexes.read([each.match for each in ranked])
    hits = {
        found[1].id: (each.score, frozenset(terms_of(found[0].text)))
        for each in ranked
        if (found := read.get(each.match.memory))
    }
    events = await temporal_facts.page(
        caller.database, view, replace(query, memories=list(hits)), "", _MOST_ANSWERS, caller.now
    )
    if query == TemporalQuery() and "DATE" in request.question.asks_for:
        told = {event.source.id for event in events}
        best = filter(None, (read.get(each.match.memory) for each in ranked[:_STAND_INS]))
        events += [_said_then(text, memory) for text, memory in best if memory.id not in told]
    answers = [
        DatedAnswer(
            recall_score=hits[event.source.id][0] / ranked[0].score,
            terms=event.terms,
            memory_terms=hits[event.source.id][1],
            type=event.type,
            dated=event.dated,
            days=event.when.days,
        )
        for event in events
    ]
    scores = answer_scores(text, request.question.terms, answers) if answers else []
    return [event for _, event in sorted(zip(scores, events, strict=True), key=lambda p: -p[0])]


def _said_then(passage: ShownPassage, memory: Memory) -> TemporalFact:
    """Stands in for the event of a hit in which none was read. Chat tells things as they happen."""
    day = memory.content.at.date()
    that_day = DateSpan(day, day + min(timedelta(days=1), date.max - day))
    when = memory.dates[0] if len(memory.dates) == 1 else that_day
    return TemporalFact(
        id=digest("said", memory.id, passage.text),
        position=memory.position,
        text=passage.text,
        type=TemporalFactType.PLANNED if when.start > day else TemporalFactType.OCCURRED,
        when=when,
        time=None,
        dated=len(memory.dates) == 1,
        participants=[memory.content.speaker] if memory.content.speaker else [],
        terms=frozenset(terms_of(passage.text)),
        source=memory,
    )
