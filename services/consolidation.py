"""What the heavy cycle makes of facts and entities."""

from services.ageing import decay_facts, distil_extracted
from services.communities import find_communities
from services.patterns import distil_patterns
from services.similarity import link_entities
from services.sweep import Sweep


async def consolidate(sweep: Sweep) -> None:
    await distil_patterns(sweep)
    await distil_extracted(sweep)
    await decay_facts(sweep)
    await link_entities(sweep)
    await find_communities(sweep)
