"""Erasing for good what a caller selects, with all that was derived from it."""

import asyncio
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

from domain.core.errors import InvalidInput
from domain.core.paging import batches
from domain.core.scopes import Reach, Scope, View
from domain.erasure.erasure import ErasureCounts, Selection
from domain.erasure.marks import ErasureKind, of_revision
from domain.knowledge.vocabulary import compile_pattern
from extraction.text.name_search import searching_for
from extraction.text.names import key_of
from extraction.text.questions import phrases_in
from graph.core.database import Database
from graph.core.transactions import LockedScope, write_scope
from graph.erasure import erasure, erasure_list, tombstones
from graph.knowledge import entities
from graph.learning import feedback
from services.erasure.removal import erase_asked, erase_assertions, wipe
from services.events.events import erase_custom_events
from services.resources import Caller, Resources
from services.tasks import working_memory


@dataclass
class ErasureTargets:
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


@dataclass
class _Words:
    """What a selection's pattern and entity ask of a text."""

    pattern: Callable[[str], object] | None = None
    name: Callable[[str], object] | None = None
    entities: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)
    mentioning: Container[str] = ()
    """The memories in which the parser found the entity."""

    def are_in(self, texts: Sequence[str], mentions: bool) -> bool:
        named = not self.name or mentions or any(map(self.name, texts))
        return named and (not self.pattern or any(map(self.pattern, texts)))


async def erase(
    caller: Caller,
    path: str | None,
    reach: Reach,
    selection: Selection,
    *,
    everything: bool,
    dry_run: bool,
) -> ErasureCounts:
    """Selects first, then deletes in batches. If it is cut short, a repeat finishes it."""
    view = caller.changing(path, reach, "Erasure")
    selection.check(caller.limits)
    if everything == selection.selects or (everything and selection.ids is not None):
        raise InvalidInput("Give either something to select by, or `everything: true`")
    database, erased = caller.database, ErasureCounts()
    compile_pattern(selection.pattern or "")
    words = selection.pattern if selection == Selection(pattern=selection.pattern) else None
    for scope in await erasure.scopes_in(database, view):
        if words:
            # First, so that no episode is formed from it after the memories were searched.
            erased.working += await working_memory.erase_matching(caller, scope, words, dry_run)
        targets = await select(caller.resources, scope, selection)
        count = len(targets.memories.keys() - targets.hidden)
        if everything and not dry_run:
            await wipe(database, scope, caller.resources.clock)
        elif not dry_run:
            count = await erase_targets(caller.resources, scope, targets)
        erased.memories += count
        erased.revisions += sum(targets.memories.values()) + len(targets.revisions)
        erased.assertions += len(targets.assertions)
        erased.scopes += everything
        if words:
            erased.events += await erase_custom_events(caller, scope, words, dry_run)
    if everything and not dry_run:
        await erasure.drop_keys(database, view, caller.now)
    return erased


async def select(resources: Resources, scope: Scope, selection: Selection) -> ErasureTargets:
    database, now, filter = resources.database, resources.clock(), selection.filter
    if selection.older_than_days is not None:
        cutoff = now - timedelta(days=selection.older_than_days)
        filter = replace(filter, before=min(cutoff, filter.before or cutoff))
    candidates = partial(
        erasure.select,
        database,
        scope,
        now,
        filter=filter,
        ids=selection.ids,
        importance_below=selection.importance_below,
    )
    targets, words = ErasureTargets(*await candidates()), _Words()
    if selection.pattern:
        words.pattern = compile_pattern(selection.pattern).search
    if selection.entity:
        # As of the beginning of time, so that what has expired is found too.
        found = await entities.named(
            database, View(scope), [key_of(selection.entity)], now.replace(1, 1, 1)
        )
        names = [name for entity in found for name in (entity.name, *entity.aliases)]
        words.name = searching_for(selection.entity, names, resources.analyser.parser.is_word)
        words.entities = {entity.id for entity in found}
        words.keys = set(map(key_of, [selection.entity, *names]))
        words.mentioning = (await candidates(entities=list(words.entities)))[0]
    if not (words.pattern or words.name):
        return await _with_all_assertions(database, scope, targets, selection)
    targets = await _matching(database, scope, targets, words)
    # An assertion has words and entities, but nothing else that a selection could name.
    if replace(selection, pattern=None, entity=None) == Selection():
        targets.assertions = [
            each.uid
            for each in await erasure.assertions(database, scope)
            if words.are_in([each.text], not words.entities.isdisjoint(each.entities))
        ]
        targets.questions = [
            id
            for id, text in (await feedback.questions(database, scope)).items()
            if words.are_in([text], not words.keys.isdisjoint(phrases_in(text)))
        ]
    return targets


async def _with_all_assertions(
    database: Database, scope: Scope, targets: ErasureTargets, selection: Selection
) -> ErasureTargets:
    if selection == Selection():
        targets.assertions = [each.uid for each in await erasure.assertions(database, scope)]
    return targets


async def _matching(
    database: Database, scope: Scope, candidates: ErasureTargets, words: _Words
) -> ErasureTargets:
    targets = ErasureTargets(hidden=candidates.hidden)

    def sift(batch: list[erasure.MemoryTexts]) -> None:
        for each in batch:
            mentions = each.id in words.mentioning
            if words.are_in(each.own, mentions):
                targets.memories[each.id] = len(each.revisions)
            else:
                matches = (n for n, old in each.revisions.items() if words.are_in(old, mentions))
                targets.revisions += [(each.id, number) for number in matches]

    for ids in batches(list(candidates.memories)):
        await asyncio.to_thread(sift, await erasure.texts(database, scope, ids))
    return targets


async def erase_targets(resources: Resources, scope: Scope, targets: ErasureTargets) -> int:
    async def erase_the_rest(locked: LockedScope) -> None:
        await tombstones.bury(locked, targets.assertions, targets.questions)
        await tombstones.add(locked, (of_revision(*each) for each in targets.revisions))
        await erasure.drop_revisions(locked, targets.revisions)
        await feedback.drop_questions(locked, targets.questions)
        await erasure_list.note_in(locked, ErasureKind.QUESTION, targets.questions)
        await erase_assertions(resources, targets.assertions, locked)

    database, clock, count = resources.database, resources.clock, 0
    for ids in batches(list(targets.memories)):
        count += await write_scope(database, scope, clock, partial(erase_asked, resources, ids))
    if targets.revisions or targets.assertions or targets.questions:
        await write_scope(database, scope, clock, erase_the_rest)
    return count
