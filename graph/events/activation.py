"""Activations on their way to listeners on other replicas."""

import json
from collections.abc import Collection, Sequence
from datetime import datetime

from domain.core.scopes import Scope
from domain.core.torn_reads import mapping_rows
from domain.events.activation import ActivatedEdge, ActivatedNode, Activation, EdgeType, NodeKind
from graph.core.database import Database, Row
from graph.core.parameters import to_utc
from graph.core.rows import from_row


async def announce(
    database: Database, replica: str, tenant: str, scopes: Collection[Scope], until: datetime
) -> None:
    """Replaces what this replica last said that it listens to in the tenant."""
    keys = [scope.key for scope in scopes]
    await database.run(
        "announce_listeners", replica=replica, tenant=tenant, scopes=keys, until=until
    )


async def relay(
    database: Database,
    replica: str,
    numbered: Sequence[tuple[int, Activation]],
    now: datetime,
    until: datetime,
) -> None:
    records = [_record(sequence, activation) for sequence, activation in numbered]
    await database.run(
        "relay_activations", replica=replica, activations=records, now=now, until=until
    )


async def take(database: Database, replica: str, tenant: str) -> list[Activation]:
    rows = await database.run("take_relayed", replica=replica, tenant=tenant)
    return [_activation(row["activation"]) for row in rows if row["activation"]]


async def any_expired(database: Database, now: datetime) -> bool:
    return bool((await database.run("any_expired_relays", now=now))[0]["found"])


async def drop_expired(database: Database, now: datetime) -> None:
    await database.run("drop_expired_relays", now=now)


def _record(sequence: int, activation: Activation) -> Row:
    nodes = [
        (node.id, node.kind.value, node.scope.key, node.label, float(node.level), int(node.hop))
        for node in activation.nodes
    ]
    edges = [(e.source, e.target, e.type.value, float(e.level)) for e in activation.edges]
    return {
        "tenant": activation.scope.tenant,
        "scope": activation.scope.key,
        "sequence": sequence,
        "at": to_utc(activation.at),
        "query": activation.query,
        "nodes": json.dumps(nodes, ensure_ascii=False),
        "edges": json.dumps(edges, ensure_ascii=False),
    }


@mapping_rows()
def _activation(record: Row) -> Activation:
    return from_row(
        Activation,
        record,
        nodes=[
            ActivatedNode(id, NodeKind(kind), Scope.from_key(scope), label, level, hop)
            for id, kind, scope, label, level, hop in json.loads(record["nodes"])
        ],
        edges=[
            ActivatedEdge(source, target, EdgeType(type), level)
            for source, target, type, level in json.loads(record["edges"])
        ],
    )
