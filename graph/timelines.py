"""Reading a group's evidence, and writing the facts that follow from it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from domain.digests import digest
from domain.memories import position_at
from domain.timeline import Evidence, Run
from graph.batches import Step, writing
from graph.database import Row
from graph.lucene import padded, scope_tokens
from graph.scopes import LockedScope

_EVIDENCE = TypeAdapter(Evidence)


@dataclass(frozen=True)
class StoredFact:
    """`edges` are the ids of its STATES edges, by their evidence."""

    state: str
    closed: bool
    retracted: bool
    edges: dict[Evidence, str]


def read_groups(groups: Iterable[str]) -> Step[dict[str, StoredFact]]:
    return Step("read_groups", {"groups": list(groups)}, lambda row: _stored(row["facts"]))


def _stored(rows: Sequence[Row]) -> dict[str, StoredFact]:
    return {
        row["id"]: StoredFact(
            row["state"],
            row["closed"],
            row["retracted"],
            {_EVIDENCE.validate_json(evidence): edge for edge, evidence in row["edges"]},
        )
        for row in rows
    }


async def evidence_of(locked: LockedScope, fact_id: str) -> list[Evidence]:
    rows = await locked.run("evidence_of_fact", id=fact_id)
    return [_EVIDENCE.validate_json(row["evidence"]) for row in rows]


async def fact_asserted_by(locked: LockedScope, assertion: str) -> str:
    return str((await locked.run("fact_asserted_by", uid=assertion))[0]["id"])


def write(
    locked: LockedScope,
    before: Mapping[str, StoredFact],
    after: Mapping[str, tuple[Run, Sequence[str]]],
) -> Step[None]:
    """`after` holds each fact's run and search terms. Only what differs is written."""
    facts, stated, unstated = [], [], {}
    for id, (run, terms) in after.items():
        old = before.get(id) or StoredFact("", False, False, {})
        properties = _properties(id, run, terms)
        if properties["state"] != old.state:
            facts.append(properties)
        stated += [
            {
                "fact": id,
                "source": each.source,
                "ended": each.ended,
                "evidence": _EVIDENCE.dump_json(each, exclude_defaults=True).decode(),
            }
            for each in run.evidence
            if each not in old.edges
        ]
        if gone := old.edges.keys() - set(run.evidence):
            unstated[id] = [old.edges[each] for each in gone]
    return writing(
        "write_facts",
        facts=facts,
        stated=stated,
        unstated=unstated,
        dropped=[id for id in before if id not in after],
        within=scope_tokens(locked.scope),
        now=locked.now,
    )


def _properties(id: str, run: Run, terms: Sequence[str]) -> Row:
    first = run.first
    properties = {
        "id": id,
        "caption": f"{first.subject} {'not ' * first.negated}{first.predicate} {first.object}",
        "group": first.group,
        "topic": first.topic,
        "position": f"{position_at(run.start or first.said_at)} {first.position} {id[:8]}",
        "subjectId": first.subject_id,
        "predicate": first.predicate,
        "objectId": first.value if any(each.object_is_entity for each in run.evidence) else None,
        "object": first.object,
        "negated": first.negated,
        "type": first.type.value,
        "confidence": run.confidence,
        "support": run.support,
        "validFrom": run.start,
        "validTo": run.end,
        "learnedAt": run.learned_at,
        "statedAt": run.stated_at,
        "distilAt": run.stated_at if run.support > 1 else None,
        "decayAt": None if first.asserted else run.stated_at,
        "currentConfidence": None,
        "closedAt": run.closed_at,
        "retractedAt": first.retracted_at,
        "expiresAt": run.expires_at,
        "replacedBy": run.replaced_by,
        "asserted": first.asserted,
        "authoritative": any(each.authoritative for each in run.evidence),
        "terms": padded(terms),
    }
    return properties | {"state": digest(list(map(str, properties.values())))}
