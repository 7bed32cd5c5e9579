"""Reading a group's evidence, and writing the facts that follow from it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from domain.core.digests import digest
from domain.knowledge.gists import EvidenceSummary
from domain.knowledge.timeline import Evidence, ValidityInterval
from domain.memories.memories import position_at
from graph.core.batches import BatchQuery, writing
from graph.core.database import Row
from graph.core.parameters import LAST
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.recall.lucene import padded, scope_tokens

_EVIDENCE = TypeAdapter(Evidence)
_GIST = TypeAdapter(EvidenceSummary)


@dataclass(frozen=True)
class StoredFact:
    """`edges` are the ids of its STATES edges, by their evidence.

    They aren't read if its group is only `repeated`. An open fact then has its `gist`.
    """

    state: str
    closed: bool
    retracted: bool
    edges: dict[Evidence, str]
    group: str = ""
    repeated: bool = False
    gist: EvidenceSummary | None = None


def read_groups(
    groups: Iterable[str], repeats: Mapping[str, Sequence[Evidence]]
) -> BatchQuery[dict[str, StoredFact]]:
    """Reads the facts of groups. `repeats` has the groups that gain only plain repeats."""
    rows: list[Row] = [{"group": group} for group in groups if group not in repeats]
    rows += [
        {
            "group": group,
            "saidAt": position_at(min(each.said_at for each in fresh)),
            "stances": list({_stance(each) for each in fresh}),
        }
        for group, fresh in repeats.items()
    ]
    return BatchQuery("read_groups", {"groups": rows}, lambda row: _stored(row["facts"]))


def _stance(evidence: Evidence) -> str:
    return f"{'not ' * evidence.negated}{evidence.value}"


def _stored(rows: Sequence[Row]) -> dict[str, StoredFact]:
    return {
        row["id"]: from_row(
            StoredFact,
            row,
            edges={_EVIDENCE.validate_json(evidence): edge for edge, evidence in row["edges"]},
            gist=_GIST.validate_json(row["gist"]) if row["gist"] else None,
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
    after: Mapping[str, tuple[ValidityInterval, Sequence[str]]],
    gisted: Collection[str],
) -> BatchQuery[None]:
    """Stores what differs from `before`. `after` has each fact's interval and search terms.

    `gisted` are the groups whose facts keep gists.
    """
    facts, stated, unstated = [], [], {}
    for id, (run, terms) in after.items():
        old = before.get(id) or StoredFact("", False, False, {})
        properties = _properties(id, run, terms, run.first.group in gisted)
        standing = old.gist.evidence if old.gist else old.edges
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
            if each not in standing
        ]
        if gone := old.edges.keys() - set(run.evidence):
            unstated[id] = [old.edges[each] for each in gone]
    return writing(
        "write_facts",
        facts=facts,
        stated=stated,
        unstated=unstated,
        dropped=[id for id in before if id not in after],
        repeated=[id for id, fact in before.items() if fact.repeated],
        within=scope_tokens(locked.scope),
        now=locked.now,
    )


def _properties(id: str, run: ValidityInterval, terms: Sequence[str], gisted: bool) -> Row:
    first = run.first
    joinable = gisted and run.end is None and not first.retracted_at
    lasting = not (run.end or first.retracted_at or run.expires_at)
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
        # From when it holds for good. Any other fact has to be read to tell whether it holds.
        "settledFrom": position_at(run.start) if run.start and lasting else LAST,
        "learnedAt": run.learned_at,
        "statedAt": run.stated_at,
        "distilAt": run.stated_at if run.support > 1 else None,
        "decayAt": None if first.asserted else run.stated_at,
        "currentConfidence": None,
        "closedAt": run.closed_at,
        "retractedAt": first.retracted_at,
        "expiresAt": run.expires_at,
        "closedBy": run.closer and run.closer.source,
        "statement": first.statement or None,
        "article": first.article or None,
        "replacedBy": run.replaced_by,
        "asserted": first.asserted,
        "authoritative": any(each.authoritative for each in run.evidence),
        "byLlm": run.by_llm or None,
        "terms": padded(terms),
        "saidUntil": position_at(max(each.said_at for each in run.evidence)) if gisted else None,
        "openStance": _stance(first) if joinable else None,
        "gist": _GIST.dump_json(EvidenceSummary.of(run), exclude_defaults=True).decode()
        if joinable
        else None,
    }
    return properties | {"state": digest(list(map(str, properties.values())))}
