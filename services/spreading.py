"""Spreads activation from a query's entities and its best hits, a round trip for each hop."""

from collections.abc import Sequence

from domain.activation import NodeKind
from domain.memories import position_at
from domain.ranking import Ranked
from domain.recall import SCORE_FALLOFF
from domain.spreading import Node, Spread
from graph import spreading
from graph.parameters import LAST
from services.inquiry import Inquiry
from services.resources import Caller


async def spread_from(
    caller: Caller, inquiry: Inquiry, ranked: Sequence[Ranked], hops: int
) -> Spread:
    settings, search, best = caller.tuning.spreading, inquiry.search, ranked[0].score or 1.0
    seeds = {
        Node(NodeKind.MEMORY, each.match.memory): (each.score / best) ** SCORE_FALLOFF
        for each in ranked[: settings.seeds]
    }
    seeds |= {Node(NodeKind.ENTITY, each.id): 1.0 for each in (await inquiry.meaning).named}
    spread = Spread.seeded({n: level for n, level in seeds.items() if level >= settings.threshold})
    for _ in range(hops):
        if spread.frontier:
            links = await spreading.links_from(
                caller.database,
                search.view,
                spread.frontier,
                inquiry.options.followed,
                limit=settings.fan_out,
                before=position_at(search.filter.before) if search.filter.before else LAST,
                at=search.at,
                now=search.now,
            )
            spread.advance(links, settings)
    return spread
