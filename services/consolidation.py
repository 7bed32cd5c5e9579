"""The heavy cycle's steps, in the order in which they run."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from graph import ageing
from graph.scopes import LockedScope
from services.ageing import decay_facts, distil_extracted
from services.communities import find_communities
from services.patterns import distil_patterns
from services.similarity import link_entities
from services.sweep import Sweep


async def distil_facts(sweep: Sweep) -> None:
    await distil_patterns(sweep)
    await distil_extracted(sweep)


STEPS: tuple[Callable[[Sweep], Awaitable[None]], ...] = (
    distil_facts,
    decay_facts,
    link_entities,
    find_communities,
)


async def next_due(locked: LockedScope) -> datetime | None:
    """When a step next has work here, which may be long past. Communities aren't counted."""
    return await ageing.next_due(locked)
