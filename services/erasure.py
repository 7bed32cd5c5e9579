"""Erasing for good what a caller selects, with all that was derived from it."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from domain.batching import batches
from domain.erasure import Erased, Selection
from domain.erasure_list import Target
from domain.errors import InvalidInput
from domain.scopes import Reach, Scope, View
from domain.vocabulary import compile_pattern
from extraction.names import key_of
from extraction.questions import phrases_in
from graph import entities, erasure, erasure_list, feedback
from graph.database import Database
from graph.scopes import LockedScope, write_scope
from services import working_memory
from services.events import erase_custom_events
from services.removal import erase_asked, erase_assertions
from services.resources import Caller, Resources
from services.wipes import wipe


@dataclass
class Doomed:
    """What a selection matches in one scope."""

    memories: dict[str, int] = field(default_factory=dict)
    """Ids, each with its number of revisions."""
    hidden: set[str] = field(default_factory=set)
    """Generated summaries, which are erased but not counted."""
    revisions: list[tuple[str, int]] = field(default_factory=list)
    """Those that match a pattern although their memory no longer does."""
    assertions: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    """The cues and tracked recalls that have the words."""


async def erase(
    caller: Caller,
    path: str | None,
    reach: Reach,
    selection: Selection,
    *,
    everything: bool,
    dry_run: bool,
) -> Erased:
    """Selects first, then deletes in batches. If it is cut short, a repeat finishes it."""
    view = caller.changing(path, reach, "Erasure")
    selection.check(caller.limits)
    if everything == selection.selects or (everything and selection.ids is not None):
        raise InvalidInput("Give either something to select by, or `everything: true`")
    database, erased = caller.database, Erased()
    compile_pattern(selection.pattern or "")
    words = selection.pattern if selection == Selection(pattern=selection.pattern) else None
    for scope in await erasure.scopes_in(database, view):
        if words:
            # First, so that no episode is formed from it after the memories were searched.
            erased.working += await working_memory.erase_matching(caller, scope, words, dry_run)
        doomed = await select(database, scope, selection, caller.now)
        count = len(doomed.memories.keys() - doomed.hidden)
        if everything and not dry_run:
            await wipe(database, scope, caller.resources.clock)
        elif not dry_run:
            count = await erase_doomed(caller.resources, scope, doomed)
        erased.memories += count
        erased.revisions += sum(doomed.memories.values()) + len(doomed.revisions)
        erased.assertions += len(doomed.assertions)
        erased.scopes += everything
        if words:
            erased.events += await erase_custom_events(caller, scope, words, dry_run)
    if everything and not dry_run:
        await erasure.drop_keys(database, view, caller.now)
    return erased


async def select(database: Database, scope: Scope, selection: Selection, now: datetime) -> Doomed:
    filter, named, keys = selection.filter, None, set[str]()
    if selection.older_than_days is not None:
        cutoff = now - timedelta(days=selection.older_than_days)
        filter = replace(filter, before=min(cutoff, filter.before or cutoff))
    if selection.entity:
        # As of the beginning of time, so that what has expired is found too.
        found = await entities.named(
            database, View(scope), [key_of(selection.entity)], now.replace(1, 1, 1)
        )
        named = [entity.id for entity in found]
        names = [name for entity in found for name in (entity.name, *entity.aliases)]
        keys = set(map(key_of, [selection.entity, *names]))
    doomed = Doomed(
        *await erasure.select(
            database,
            scope,
            now,
            filter=filter,
            ids=selection.ids,
            entities=named,
            importance_below=selection.importance_below,
        )
    )
    pattern = compile_pattern(selection.pattern) if selection.pattern else None
    if pattern:
        doomed = await _matching(database, scope, doomed, pattern)
    # An assertion has words and entities, but nothing else that a selection could name.
    if replace(selection, pattern=None, entity=None) == Selection():
        doomed.assertions = [
            assertion.uid
            for assertion in await erasure.assertions(database, scope)
            if (named is None or set(named) & set(assertion.entities))
            and (pattern is None or pattern.search(assertion.text))
        ]
        if pattern or keys:
            doomed.questions = [
                id
                for id, text in (await feedback.questions(database, scope)).items()
                if (not keys or keys.intersection(phrases_in(text)))
                and (pattern is None or pattern.search(text))
            ]
    return doomed


async def _matching(database: Database, scope: Scope, candidates: Doomed, pattern: Any) -> Doomed:
    doomed = Doomed(hidden=candidates.hidden)

    def sift(batch: list[erasure.Texts]) -> None:
        for each in batch:
            if any(map(pattern.search, each.own)):
                doomed.memories[each.id] = len(each.revisions)
            else:
                matches = (n for n, old in each.revisions.items() if any(map(pattern.search, old)))
                doomed.revisions += [(each.id, number) for number in matches]

    for ids in batches(list(candidates.memories)):
        await asyncio.to_thread(sift, await erasure.texts(database, scope, ids))
    return doomed


async def erase_doomed(resources: Resources, scope: Scope, doomed: Doomed) -> int:
    async def erase_the_rest(locked: LockedScope) -> None:
        await erasure.drop_revisions(locked, doomed.revisions)
        await feedback.drop_questions(locked, doomed.questions)
        await erasure_list.note_in(locked, Target.QUESTION, doomed.questions)
        await erase_assertions(resources, doomed.assertions, locked)

    database, clock, count = resources.database, resources.clock, 0
    for ids in batches(list(doomed.memories)):
        count += await write_scope(database, scope, clock, partial(erase_asked, resources, ids))
    if doomed.revisions or doomed.assertions or doomed.questions:
        await write_scope(database, scope, clock, erase_the_rest)
    return count
