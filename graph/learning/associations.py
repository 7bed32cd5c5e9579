"""Hebbian edges: their activations, what follows from those, and their communities."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows
from domain.knowledge.entities import Entity
from domain.learning.associations import (
    SMALLEST,
    Association,
    AssociationEdge,
    AssociationEnd,
    AssociationGroup,
    AssociationKind,
    Community,
    NodePair,
    WeightedPair,
)
from domain.learning.hebbian import (
    ActivationCause,
    DecayCurve,
    EdgeActivation,
    EdgeSettings,
    EdgeState,
    EdgeTier,
    Potentiation,
    state_of,
)
from graph.core.batches import BatchQuery
from graph.core.database import Database, Row, Runner
from graph.core.parameters import id_in, native, seen_by
from graph.core.transactions import LockedScope
from graph.knowledge.entities import entity_from


@dataclass(frozen=True)
class MentionCounts:
    """An entity's mentions, and how many in a sample of them have each partner too."""

    mentions: int
    together: dict[str, int]


@dataclass(frozen=True)
class StoredEdges:
    edges: list[AssociationEdge]
    samples: dict[str, MentionCounts]
    memories: int


@dataclass(frozen=True)
class OrphanCheck:
    linked_since: datetime
    at: datetime
    memories: list[str]


def id_of(locked: LockedScope, pair: NodePair) -> str:
    ends = (id_in(end) or end for end in (pair.source, pair.target))
    return locked.hash("edge", pair.kind.value, *ends)


def read(
    locked: LockedScope,
    pairs: Iterable[NodePair] = (),
    *,
    around: Iterable[str] = (),
    withdrawn: Mapping[str, list[str]] | None = None,
    sampled: Mapping[str, list[str]] | None = None,
    sample: int = 0,
) -> BatchQuery[StoredEdges]:
    """Reads edges. `withdrawn` are sources by entity, and `sampled` are partners by entity."""
    parameters = {
        "ids": [id_of(locked, pair) for pair in pairs],
        "around": list(around),
        "withdrawn": withdrawn or {},
        "sampled": sampled or {},
        "sample": sample,
    }
    return BatchQuery("read_edges", parameters, _stored_edges)


def _stored_edges(row: Row) -> StoredEdges:
    samples = {
        id: MentionCounts(mentions, dict(together)) for id, mentions, together in row["samples"]
    }
    return StoredEdges([edge_from(each) for each in row["edges"]], samples, row["memories"])


def write(
    locked: LockedScope,
    written: Sequence[tuple[AssociationEdge, EdgeState]],
    dropped: Sequence[AssociationEdge],
    settings: EdgeSettings,
    *,
    stored: Collection[str],
    formed: Sequence[str] = (),
) -> BatchQuery[list[str]]:
    """Stores edges, given the ids that are `stored`. Its result is those dropped to make room."""
    rows = [_properties(edge, trace, locked.now, settings) for edge, trace in written]
    newcomers = int(settings.per_node * settings.newcomer_share)
    parameters = {
        "changed": [row for row in rows if row["id"] in stored],
        "created": [row for row in rows if row["id"] not in stored],
        "dropped": [edge.id for edge in dropped],
        "formed": formed,
        "kept": settings.per_node - newcomers,
        "newcomers": newcomers,
        "now": locked.now,
    }
    return BatchQuery("write_edges", parameters, lambda row: list(row["evicted"]))


async def due(locked: LockedScope, skip: int, limit: int) -> list[AssociationEdge]:
    (row,) = await locked.run("due_edges", now=locked.now, skip=skip, limit=limit)
    return [edge_from(each) for each in row["edges"]]


async def orphanings(locked: LockedScope, entities: Iterable[str], limit: int) -> list[OrphanCheck]:
    """When entities lost their last edge, in order. Call it before deleting faded edges."""
    rows = await locked.run("orphaned_entities", ids=list(entities), now=locked.now, limit=limit)
    return [
        OrphanCheck(_moment(row["linkedSince"]), native(row["orphanedAt"]), row["memories"])
        for row in rows
    ]


async def strongest(
    database: Database,
    view: View,
    horizon: View,
    *,
    nodes: Sequence[str] | None,
    kinds: Iterable[AssociationKind],
    at: int,
    after: str,
    limit: int,
    now: datetime,
    settings: EdgeSettings,
) -> tuple[list[Association], int]:
    """The strongest edges `at` a time in epoch milliseconds, to nothing beyond `horizon`."""
    visible = seen_by(horizon)
    (row,) = await database.run(
        "strongest_edges",
        **seen_by(view),
        horizon=visible["scopes"],
        home=visible["subtree"],
        nodes=nodes,
        kinds=[kind.value for kind in kinds],
        at=at,
        after=after,
        limit=limit,
        now=now,
    )
    with mapping_rows():
        found = []
        for position, properties, ends in row["items"]:
            edge, scope = edge_from(properties), Scope.from_key(properties["scope"])
            if trace := state_of(edge.pulses, settings):
                source, target = (AssociationEnd(*end) for end in ends)
                found.append(
                    Association(edge.id, scope, edge.pair.kind, source, target, trace, position)
                )
        return found, row["count"]


async def statistics(database: Database, view: View, now: datetime) -> list[AssociationGroup]:
    rows = await database.run("edge_statistics", **seen_by(view), now=now)
    with mapping_rows():
        return [
            AssociationGroup(
                AssociationKind(row["kind"]),
                EdgeTier[row["tier"]],
                Potentiation[row["potentiation"]],
                row["count"],
                row["weight"],
            )
            for row in rows
        ]


async def degrees(database: Database, view: View, now: datetime) -> dict[int, int]:
    """How many entities have each number of edges."""
    rows = await database.run("entity_degrees", **seen_by(view), now=now)
    return {row["degree"]: row["entities"] for row in rows}


def _properties(
    edge: AssociationEdge, trace: EdgeState, now: datetime, settings: EdgeSettings
) -> Row:
    curve = trace.curve
    return {
        "id": edge.id,
        "kind": edge.pair.kind.value,
        "source": edge.pair.source,
        "target": edge.pair.target,
        "times": [pulse.at.timestamp() for pulse in trace.pulses],
        "causes": "".join(pulse.cause.value for pulse in trace.pulses),
        "sources": [pulse.source for pulse in trace.pulses],
        "anchorWeight": curve.weight,
        "anchoredAt": curve.anchored_at,
        "rate": curve.rate,
        "slowRate": curve.slow_rate,
        "slowUntil": curve.slow_until,
        "fadesAt": trace.fades_at,
        "dueAt": edge.due_at(trace, now, settings),
        "weight": trace.weight(now),
        "tier": edge.tier.name,
        "potentiation": edge.potentiation.name,
        "faded": edge.faded,
    }


@mapping_rows()
def curve_from(row: Row) -> DecayCurve:
    anchored_at, slow_until = native(row["anchoredAt"]), native(row["slowUntil"])
    return DecayCurve(row["anchorWeight"], anchored_at, row["rate"], row["slowRate"], slow_until)


@mapping_rows()
def edge_from(row: Row) -> AssociationEdge:
    pulses = zip(row["times"], row["causes"], row["sources"], strict=True)
    return AssociationEdge(
        id=row["id"],
        pair=NodePair(AssociationKind(row["kind"]), row["source"], row["target"]),
        pulses=tuple(
            EdgeActivation(_moment(at), ActivationCause(cause), source)
            for at, cause, source in pulses
        ),
        tier=EdgeTier[row["tier"]],
        potentiation=Potentiation[row["potentiation"]],
        faded=row["faded"],
    )


def _moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)


async def associations(
    database: Database, scope: Scope, limit: int, now: datetime
) -> list[WeightedPair]:
    (row,) = await database.run("live_associations", scope=scope.key, limit=limit, now=now)
    return sorted((one, other, weight) for one, other, weight in row["edges"])


async def membership(runner: Runner, scope: Scope) -> tuple[dict[str, str], str | None]:
    """Each entity's community, and the hash that was last written with them."""
    rows = await runner.run("read_membership", scope=scope.key)
    return (dict(rows[0]["members"]), rows[0]["state"]) if rows else ({}, None)


async def write_communities(
    locked: LockedScope, changed: Mapping[str, str | None], state: str
) -> None:
    await locked.run("write_membership", members=list(map(list, changed.items())), state=state)


async def in_scope(database: Database, scope: Scope, now: datetime) -> list[Community]:
    (row,) = await database.run("list_communities", scope=scope.key, smallest=SMALLEST, now=now)
    return [Community(id, scope, size) for id, size in row["communities"]]


async def of_entities(
    database: Database, view: View, ids: Sequence[str], now: datetime
) -> dict[str, Community]:
    rows = await database.run(
        "communities_of_entities", **seen_by(view), ids=ids, smallest=SMALLEST, now=now
    )
    with mapping_rows():
        return {
            entity: Community(row["id"], Scope.from_key(row["scope"]), row["size"])
            for row in rows
            for entity in row["entities"]
        }


async def members(
    database: Database, scope: Scope, ids: Sequence[str], skip: int, limit: int, now: datetime
) -> dict[str, tuple[list[Entity], int]]:
    rows = await database.run(
        "members_of_communities", scope=scope.key, ids=ids, skip=skip, limit=limit, now=now
    )
    return {row["id"]: ([entity_from(e) for e in row["items"]], row["count"]) for row in rows}
