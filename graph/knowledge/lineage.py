"""Causal links."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from domain.core.scopes import View
from domain.core.torn_reads import mapping_rows
from domain.knowledge.lineage import (
    PREDECESSORS,
    WINDOW,
    LineageLink,
    LinkCount,
    LinkStatus,
    MemoryType,
    Predecessor,
    Relation,
)
from domain.memories.analysis import EmbeddingBaseline
from domain.memories.messages import DEFAULT_SPEAKER
from graph.core.database import Database, Row, Runner
from graph.core.parameters import seen_by, uid, uids_in
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.knowledge.changes import replacement_from
from graph.memories.store import VectorIndex


@dataclass(frozen=True)
class EffectMemory:
    """A memory whose causes are sought."""

    id: str
    type: MemoryType
    earlier: list[Predecessor]


async def successors(locked: LockedScope, positions: Sequence[str]) -> list[str]:
    rows = await locked.run("causal_successors", positions=positions, limit=PREDECESSORS + 1)
    return list(rows[0]["uids"])


async def effects(
    locked: LockedScope, slot: VectorIndex, background: EmbeddingBaseline, uids: Sequence[str]
) -> list[EffectMemory]:
    rows = await locked.run(
        "causal_predecessors",
        slot=slot.number,
        uids=uids,
        typical=background.typical_passage.tolist(),
        defaultSpeaker=DEFAULT_SPEAKER,
        limit=PREDECESSORS,
        window=WINDOW.total_seconds(),
    )
    return [
        EffectMemory(
            row["id"],
            MemoryType(row["type"]),
            [_predecessor(row, other, background) for other in row["earlier"]],
        )
        for row in rows
    ]


async def replace_inferred(
    locked: LockedScope, uids: Sequence[str], links: Sequence[LineageLink]
) -> None:
    rows = [_ends(locked, link) | {"confidence": link.confidence} for link in links]
    await locked.run("replace_inferred_links", uids=uids, links=rows)


async def judge(locked: LockedScope, links: Sequence[LineageLink]) -> None:
    """Stores callers' verdicts. One that confirms the judge keeps the judge's statements."""
    relations = list({link.relation.value for link in links})
    rows = [
        _ends(locked, link)
        | {
            "label": "REJECTED" if link.status is LinkStatus.REJECTED else link.relation.value,
            "confidence": link.confidence,
            "status": link.status.value,
            "spared": relations,
            "keeps": link.replacement is not None and link.status is LinkStatus.CONFIRMED,
        }
        for link in links
    ]
    await locked.run("judge_links", links=rows)


async def between(locked: LockedScope, source: str, target: str) -> list[LineageLink]:
    """The links from one memory to another. It may have two: the replacement comes first."""
    tenant = locked.scope.tenant
    rows = await locked.run("links_between", source=uid(tenant, source), target=uid(tenant, target))
    return [_link(source, target, each) for each in rows[0]["links"]]


async def links_of(
    runner: Runner, view: View, ids: Sequence[str], forward: bool, limit: int, now: datetime
) -> list[LineageLink]:
    """The surest first."""
    uids = uids_in(view, ids)
    rows = await runner.run(
        "links_of", **seen_by(view), uids=uids, forward=forward, limit=limit, now=now
    )
    return [_link(row["source"], row["target"], row["link"]) for row in rows]


async def statistics(database: Database, view: View) -> list[LinkCount]:
    rows = await database.run("lineage_statistics", **seen_by(view))
    with mapping_rows():
        return [from_row(LinkCount, row, mean_confidence=row["confidence"]) for row in rows]


@mapping_rows()
def _link(source: str, target: str, stored: Row) -> LineageLink:
    relation, status = Relation(stored["relation"]), LinkStatus(stored["status"])
    return LineageLink(
        source, target, relation, stored["confidence"], status, replacement_from(stored)
    )


def _ends(locked: LockedScope, link: LineageLink) -> dict[str, Any]:
    tenant = locked.scope.tenant
    return {
        "source": uid(tenant, link.source),
        "target": uid(tenant, link.target),
        "relation": link.relation.value,
    }


def _predecessor(effect: Row, other: Row, background: EmbeddingBaseline) -> Predecessor:
    scores = (other["nearness"], effect["typicality"], other["typicality"])
    either = effect["entities"] + other["entities"] - other["shared"]
    return Predecessor(
        id=other["id"],
        type=MemoryType(other["type"]),
        gap=timedelta(seconds=other["gap"]),
        shared_entities=other["shared"] / either if either else 0,
        similarity=0 if None in scores else background.likeness(*(2 * s - 1 for s in scores)),
    )
