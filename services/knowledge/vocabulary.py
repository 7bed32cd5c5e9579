"""Teaching a scope, and those below it, entity patterns and predicates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from domain.core.calendars import Calendar, DateOrder
from domain.core.checks import check_name, check_names
from domain.core.errors import InvalidInput, NotFound
from domain.core.paging import batches
from domain.core.scopes import Reach, Scope, View
from domain.erasure.erasure import Selection
from domain.knowledge.claims import BUILT_IN, FactType, Predicate
from domain.knowledge.vocabulary import EntityPattern, Vocabulary, compile_pattern, predicate_key
from graph.core.transactions import LockedScope
from graph.erasure import erasure
from graph.events import events
from graph.knowledge import sources, vocabulary
from services.erasure.erasure import select
from services.knowledge.reconcile import reconcile
from services.resources import Caller


async def read(caller: Caller, path: str | None) -> Vocabulary:
    view = caller.reading(path, Reach.ANCESTORS)
    return await vocabulary.read(caller.database, [*view.ancestors, view.scope])


def predicates_of(terms: Vocabulary) -> list[Predicate]:
    """The declared ones, and the built-in ones that they leave in place."""
    kept = {each.name: each for each in BUILT_IN if terms.name_of(each.name) == each.name}
    return sorted((kept | terms.declared).values(), key=lambda each: each.name)


async def add_pattern(caller: Caller, path: str | None, pattern: EntityPattern) -> int:
    """Returns how many stored memories it matches. Those are pending until they are read again."""
    scope = caller.writing(path)
    check_name(pattern.pattern, "pattern", caller.limits)
    check_name(pattern.type, "type", caller.limits)
    if compile_pattern(pattern.pattern).search(""):
        raise InvalidInput("pattern matches the empty text")

    async def write(locked: LockedScope) -> None:
        await vocabulary.write_pattern(locked, pattern)
        written = await vocabulary.read(locked.transaction, [*scope.ancestors, scope])
        count = len(written.patterns)
        caller.limits.check("list_items", count, "The number of patterns")

    await caller.write(scope, write)
    return await _read_again(caller, scope, pattern.pattern)


async def remove_pattern(caller: Caller, path: str | None, pattern: str) -> int:
    scope = caller.writing(path)
    check_name(pattern, "pattern", caller.limits)

    async def drop(locked: LockedScope) -> None:
        if not await vocabulary.drop_pattern(locked, pattern):
            raise NotFound("This scope has no such pattern")

    await caller.write(scope, drop)
    return await _read_again(caller, scope, pattern)


async def declare_predicate(
    caller: Caller,
    path: str | None,
    name: str,
    single: bool,
    phrases: Sequence[str],
    type: FactType | None,
) -> Predicate:
    """Recomputes the facts that it bears on, in the scope and below."""
    scope = caller.writing(path)
    check_name(name, "name", caller.limits)
    check_names(phrases, "phrases", caller.limits)
    name = predicate_key(name)

    async def write(locked: LockedScope) -> tuple[Predicate, list[str]]:
        terms = vocabulary.at_lock(locked)
        caller.limits.check("list_items", len({*terms.declared, name}), "The number of predicates")
        known = terms.predicate(name) or Predicate(name, FactType.RELATIONSHIP)
        declared = replace(known, type=type or known.type, single=single, phrases=tuple(phrases))
        await vocabulary.write_predicate(locked, declared)
        spellings = (name, *phrases)
        return declared, [*map(terms.name_of, spellings), *map(predicate_key, spellings)]

    declared, affected = await caller.write(scope, write)
    await _recompute_facts(caller, scope, affected)
    return declared


async def remove_predicate(caller: Caller, path: str | None, name: str) -> None:
    scope = caller.writing(path)
    await caller.write(scope, partial(vocabulary.drop_predicate, name=name))
    await _recompute_facts(caller, scope, [name])


async def _recompute_facts(caller: Caller, scope: Scope, predicates: Sequence[str]) -> None:
    for each in await erasure.scopes_in(caller.database, View(scope, subtree=True)):
        uids = await caller.write(each, partial(sources.stating, predicates=predicates))
        for batch in batches(uids):
            await caller.write(each, partial(_recompute, caller, batch))


async def _recompute(caller: Caller, uids: Sequence[str], locked: LockedScope) -> None:
    await events.append(locked, await reconcile(locked, caller.resources, uids))


async def _read_again(caller: Caller, scope: Scope, pattern: str) -> int:
    count = 0
    for each in await erasure.scopes_in(caller.database, View(scope, subtree=True)):
        found = await select(caller.resources, each, Selection(pattern=pattern))
        count += len(found.memories)
        for batch in batches(list(found.memories)):
            await caller.write(each, partial(vocabulary.mark_pending, ids=batch))
    return count


async def calendar(caller: Caller, path: str | None) -> Calendar:
    return await vocabulary.in_force(caller.database, caller.reading(path, Reach.SCOPE).scope)


async def set_calendar(
    caller: Caller, path: str | None, zone: str | None, order: DateOrder | None
) -> Calendar:
    """Returns what is in force afterwards."""
    own = Calendar.of(zone, order)
    await caller.write(caller.writing(path), partial(vocabulary.write, calendar=own))
    return await calendar(caller, path)
