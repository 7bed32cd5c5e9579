"""A context: what a recall found, with the facts and turns around it, as text for a prompt."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from domain.core.checks import check_fraction, check_text
from domain.core.errors import InvalidInput
from domain.core.scopes import Reach, View
from domain.knowledge.claims import built_in
from domain.knowledge.facts import Fact, FactQuery
from domain.memories.filters import MemoryFilter
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Memory
from domain.recall.context import (
    ContextFact,
    ContextMemory,
    FactWording,
    OutdatedFact,
    PromptContext,
    SupersededText,
    most_sources,
)
from domain.recall.context_packing import MOST_CORRECTIONS, Packer
from domain.recall.questions import ParsedQuery
from domain.recall.ranking import without_copies
from domain.recall.recall import Effort, Hit, RecallOptions, ShownPassage
from domain.recall.timely import Plan
from extraction.text.echoes import closed_up, without_echoes
from extraction.text.extracts import best_part
from extraction.text.questions import read_question
from extraction.text.terms import content_terms_of
from graph.core.parameters import id_in
from graph.knowledge import facts
from graph.recall.context import instructions_and_corrections, surroundings
from services.memories.redaction import Redactor
from services.recall import relevance, search
from services.recall.recall import read_hits
from services.resources import Caller

_FACTS_READ = 12
_ANSWERING_SHARE = 0.6
"""Of the query's terms: what a fact must have to be its answer."""


class _Found(NamedTuple):
    hits: list[Hit]
    plans: dict[str, Plan]


async def context(
    caller: Caller,
    path: str | None,
    query: str,
    *,
    max_tokens: int,
    reach: Reach,
    filter: MemoryFilter,
    min_score: float,
    effort: Effort,
) -> PromptContext:
    view, limits = caller.reading(path, reach), caller.limits
    check_text(query, "query", limits, "query_characters")
    check_fraction(min_score, "minScore")
    if max_tokens < 1:
        raise InvalidInput(f"maxTokens must be at least 1, not {max_tokens}")
    limits.check("context_tokens", max_tokens, "maxTokens")
    if filter.archived is None:
        filter = replace(filter, archived=False)
    await caller.judged(view)
    question, limit = read_question(query), most_sources(max_tokens, limits.page_size)
    options = RecallOptions(effort=effort)

    async def find(filter: MemoryFilter, limit: int, announce: bool = False) -> _Found:
        request = search.parse_query(caller, view, query, filter, options)
        result = await search.search(request, limit)
        ranked = without_copies(result.ranked)[:limit]
        ranked = await relevance.bearing(request, result, ranked, min_score)
        hits = await read_hits(request, result, ranked, with_further=True)
        if announce:
            await search.announce(request, query, result)
        plans = result.resolved.timely.plans if result.resolved.timely else {}
        return _Found(hits, {id_in(uid): plan for uid, plan in plans.items()})

    recalled, (standing, corrections), known, calendar = await asyncio.gather(
        find(filter, limit, announce=True),
        _leading(caller, view, filter, limit, find),
        _facts_for(caller, view, filter, question),
        caller.calendar_in(view.scope),
    )
    found = [hit.memory for hit in (*corrections, *recalled.hits)]
    placed = await surroundings(caller.database, view, filter, standing, found, caller.now)
    if not recalled.hits:
        # An asserted fact may be all that is known, but a shared word is no reason to show one.
        known = [fact for fact in known if fact.answers and fact.asserted]
    count = caller.resources.analyser.embedder.tokens.count
    shorten = partial(best_part, question.terms)

    def pack() -> PromptContext:
        shown = partial(_shown, Redactor(caller.redactor.enabled))
        today, plans = calendar.local(caller.now).date(), shown(recalled.plans)
        packer = Packer(
            view.scope.path, today, shown(placed), plans, max_tokens, limit, count, shorten
        )
        return packer.pack(standing, *map(shown, (corrections, recalled.hits, known)))

    return await asyncio.to_thread(pack)


def _shown(redactor: Redactor, value: Any) -> Any:
    """Masks the credentials that were stored before redaction was on, and cuts out echoes."""
    shown = partial(_shown, redactor)
    match value:
        case dict():
            return {id: shown(each) for id, each in value.items()}
        case list():
            return list(map(shown, value))
        case Hit():
            further = tuple(map(shown, value.further))
            return replace(value, passage=shown(value.passage), further=further)
        case ShownPassage() | Plan():
            return value._replace(text=closed_up(redactor.text(value.text)))
        case ContextMemory():
            memory = replace(value.memory, content=redactor.content(value.memory.content))
            lists = {
                name: shown(getattr(value, name)) for name in ("replaced", "facts", "outdated")
            }
            text = closed_up(without_echoes(memory.content.text)).strip()
            return replace(value, memory=memory, text=text, **lists)
        case SupersededText():
            return replace(
                value, clauses=redactor.data(value.clauses), now=redactor.text(value.now)
            )
        case ContextFact():
            return replace(value, statement=shown(value.statement))
        case OutdatedFact():
            return OutdatedFact(shown(value.statement), shown(value.instead))
        case FactWording(subject, _, predicate, object):
            return value._replace(
                subject=redactor.text(subject), object=redactor.data(object, predicate)
            )
    return value


def tokenizer(caller: Caller) -> str:
    return caller.resources.analyser.embedder.tokens.name


async def _leading(
    caller: Caller,
    view: View,
    filter: MemoryFilter,
    limit: int,
    find: Callable[[MemoryFilter, int], Awaitable[_Found]],
) -> tuple[list[Memory], list[Hit]]:
    """Finds standing instructions and corrections, apart from the hits, so none is crowded out."""
    standing, corrected = await instructions_and_corrections(
        caller.database, view, filter, limit, caller.now
    )
    if not corrected:
        return standing, []
    only = replace(filter, kinds=[MemoryKind.CORRECTION])
    return standing, (await find(only, MOST_CORRECTIONS)).hits


async def _facts_for(
    caller: Caller, view: View, filter: MemoryFilter, question: ParsedQuery
) -> list[ContextFact]:
    """The facts that answer the question, and assertions about what it names."""
    asked = [term for term, weight in question.terms.items() if weight == 1]
    # A filter is about memories, and these facts may come from any.
    if replace(filter, archived=None).selects or not asked:
        return []
    now = caller.now
    found, _ = await facts.find(
        caller.database,
        view,
        FactQuery(as_of=now, terms=asked),
        "",
        _FACTS_READ,
        now,
        caller.tuning.consolidation,
    )
    known = []
    for fact in found:
        statement = FactWording(fact.subject, fact.negated, fact.predicate, fact.object)
        answers = len(_terms_of(fact).intersection(asked)) >= _ANSWERING_SHARE * len(asked)
        subject = set(content_terms_of(fact.subject))
        if answers or (fact.asserted and subject and subject.issubset(asked)):
            where, since = fact.scope.path, fact.valid_from
            known.append(ContextFact(fact.id, statement, where, since, answers, fact.asserted))
    return known


def _terms_of(fact: Fact) -> set[str]:
    predicate = built_in(fact.predicate)
    synonyms = predicate.phrases if predicate else ()
    return set(content_terms_of(" ".join((fact.subject, fact.predicate, *synonyms, fact.object))))
