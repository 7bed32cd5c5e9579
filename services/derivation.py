"""Brings all that is derived up to date with a change to memories, in the change's transaction."""

from collections.abc import Sequence

from domain.analysis import Analysis
from domain.entities import Mention
from domain.events import Happened
from domain.memories import Content, Memory
from domain.vocabulary import Vocabulary
from extraction.names import key_of
from graph import remember, sources, vocabulary
from graph.records import memory_uid
from graph.scopes import LockedScope
from services.knowledge import reconcile
from services.lineage import infer_links
from services.resources import Resources


async def derive(
    locked: LockedScope,
    resources: Resources,
    changed: Sequence[Memory],
    before: Sequence[Memory],
    analysed: Sequence[tuple[Memory, Analysis]],
) -> tuple[set[str], list[Happened]]:
    """`before` holds the former state of those `changed` that aren't new.

    Returns the ids that stay pending, and the events to log.
    """
    terms = await vocabulary.in_force(locked)
    pending: set[str] = set()
    if analysed:
        old = {memory.id for memory in before}
        await remember.drop_passages(locked, [m for m, _ in analysed if m.id in old])
        pending = await remember.write_passages(locked, resources.slot, analysed)
        await sources.write_readings(
            locked, [(m, analysis.reading, _given(m.content, terms)) for m, analysis in analysed]
        )
    now = {memory.id: (memory.content.session, memory.content.speaker) for memory in changed}
    departed = [m for m in before if (m.content.session, m.content.speaker) != now[m.id]]
    addressing = await sources.update_parties(locked, changed, departed)
    events = await reconcile(locked, resources, terms, [*map(memory_uid, changed), *addressing])
    await infer_links(locked, resources, changed, before)
    return pending, events


def _given(content: Content, terms: Vocabulary) -> tuple[Mention, ...]:
    matched = [(name, p.type) for p in terms.patterns for name in p.names_in(content.text)]
    named = (*matched, *content.entities)
    return tuple({key_of(n): Mention(key_of(n), n.strip(), type) for n, type in named}.values())
