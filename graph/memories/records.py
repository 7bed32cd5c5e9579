"""Memories and revisions as Neo4j properties, and back."""

import json
from datetime import datetime, timedelta, timezone
from typing import Any

from pydantic import TypeAdapter

from domain.core.calendars import DateOrder
from domain.core.digests import digest
from domain.core.scopes import Scope, View
from domain.core.torn_reads import mapping_rows
from domain.knowledge.dates import DateSpan
from domain.knowledge.lineage import MemoryType
from domain.memories.filters import MemoryFilter, facets_of, facets_of_state
from domain.memories.kinds import Author, MemoryKind, details_from_json, details_to_json, shelves_of
from domain.memories.memories import (
    Change,
    ChangeType,
    Content,
    GivenEntity,
    Memory,
    Revision,
    moment_of,
    position_at,
)
from domain.memories.vitals import RetentionState
from domain.recall.cards import PARTS, FeatureTag, pack
from domain.tasks.attempts import Attempt
from domain.tasks.episodes import Episode
from graph.core.database import Row
from graph.core.parameters import LAST, native, seen_by, to_utc, uid

VITALS = TypeAdapter(RetentionState)
_CAPTION_CHARACTERS = 80


def memory_uid(memory: Memory) -> str:
    return uid(memory.scope.tenant, memory.id)


def scoped_uid(scope: Scope, name: str) -> str:
    """The uid of a name that is unique in its scope. Hashed, since index keys are bounded."""
    return digest(scope.key, name)


def turn_of(memory: Memory) -> str | None:
    """One key that orders a conversation: the memory's session and its position."""
    session = memory.content.conversation
    return scoped_uid(memory.scope, session) + memory.position if session else None


def memory_properties(memory: Memory) -> Row:
    content = memory.content
    return {
        **_content_properties(content),
        **vitals_properties(memory.vitals),
        **episode_properties(memory),
        **({"tierAt": None, "retainAt": None} if content.hidden else {}),
        "uid": memory_uid(memory),
        "id": memory.id,
        "externalId": memory.external_id,
        "externalUid": memory.external_id and scoped_uid(memory.scope, memory.external_id),
        "sessionUid": content.conversation and scoped_uid(memory.scope, content.conversation),
        "shelf": content.shelf,
        "hidden": content.hidden or None,
        "arrival": memory.arrival,
        "position": memory.position,
        "turn": turn_of(memory),
        "facets": facets_of(content) + facets_of_state(memory.vitals),
        "length": len(content.text),
        "type": content.effective_type.value,
        "causalPosition": memory.position if content.effective_type.causal else None,
        "storedAt": memory.stored_at,
        "updatedAt": memory.updated_at,
        "revision": memory.revision,
    }


def vitals_properties(vitals: RetentionState) -> Row:
    """The properties of a retention state: all of it in `vitals`, and copies for queries."""
    worth = {
        FeatureTag.IMPORTANCE: vitals.importance,
        FeatureTag.SALIENCE: vitals.endowment.salience,
    }
    return {
        "vitals": VITALS.dump_json(vitals, exclude_defaults=True).decode(),
        "importance": vitals.importance,
        "worth": pack({tag: [round(value * PARTS)] for tag, value in worth.items()}),
        "fadeRate": vitals.fade_rate,
        "fadesFrom": vitals.fades_from,
        "tier": vitals.tier.value,
        "tierAt": vitals.tier_at,
        "pinned": vitals.pinned or None,
        "archivedAt": vitals.archived_at,
        # After any change, a policy must look at it again.
        "retainAt": vitals.stored_at,
    }


@mapping_rows()
def memory_from(properties: Row) -> Memory:
    days = [day.to_native() for day in properties.get("dates") or ()]
    vitals = VITALS.validate_json(properties["vitals"])
    return Memory(
        id=properties["id"],
        scope=Scope.from_key(properties["scope"]),
        content=_content_from(properties, moment_of(properties["position"])),
        vitals=vitals,
        external_id=properties.get("externalId"),
        arrival=properties["arrival"],
        stored_at=vitals.stored_at,
        updated_at=native(properties.get("updatedAt")) or vitals.stored_at,
        revision=properties["revision"],
        pending=properties.get("retryAt") is not None or bool(properties.get("unjudged")),
        dates=tuple(DateSpan(start, end) for start, end in zip(days[::2], days[1::2], strict=True)),
    )


def memory_pages(rows: list[Row]) -> dict[str, tuple[list[Memory], int]]:
    """Maps rows of an owner's `id`, a page of `items`, and the `count` of all."""
    return {row["id"]: ([memory_from(each) for each in row["items"]], row["count"]) for row in rows}


def revision_properties(revision: Revision, scope: Scope) -> Row:
    return {
        **_content_properties(revision.content),
        "scope": scope.key,
        "number": revision.number,
        "changeType": revision.change.type.value,
        "changedBy": revision.change.by,
        "reason": revision.change.reason,
        "changed": revision.changed,
        "replacedAt": revision.replaced_at,
        "keyId": revision.key_id,
    }


@mapping_rows()
def revision_from(memory_id: str, properties: Row) -> Revision:
    change_type = ChangeType(properties["changeType"])
    return Revision(
        memory_id=memory_id,
        number=properties["number"],
        content=_content_from(properties, native(properties["at"])),
        change=Change(change_type, properties.get("changedBy"), properties.get("reason")),
        changed=properties["changed"],
        replaced_at=native(properties["replacedAt"]),
        key_id=properties["keyId"],
    )


def _content_properties(content: Content) -> Row:
    metadata, details = content.metadata, details_to_json(content.kind, content.details)
    return {
        "caption": content.text.strip()[:_CAPTION_CHARACTERS],
        "text": content.text,
        "kind": content.kind.value,
        "at": to_utc(content.at),
        "offset": int((content.at.utcoffset() or timedelta()).total_seconds()),
        "speaker": content.speaker,
        "session": content.session,
        "tags": list(content.tags),
        "metadata": None if metadata is None else json.dumps(metadata, ensure_ascii=False),
        "givenImportance": content.importance,
        "givenSalience": content.salience,
        "givenDecayRate": content.decay_rate,
        "expiresAt": to_utc(content.expires_at),
        "agentId": content.agent_id,
        "runId": content.run_id,
        "givenType": content.type.value if content.type else None,
        "givenEntities": json.dumps(content.entities) if content.entities else None,
        "details": details and json.dumps(details, ensure_ascii=False),
        "unindexed": not content.indexed or None,
        "dateOrder": content.date_order and content.date_order.value,
        "author": None if content.author is Author.CALLER else content.author.value,
    }


def _content_from(properties: Row, at: datetime) -> Content:
    kind = MemoryKind(properties["kind"])
    return Content(
        text=properties["text"],
        kind=kind,
        details=details_from_json(kind, json.loads(properties.get("details") or "null")),
        indexed=not properties.get("unindexed"),
        author=Author(properties.get("author") or Author.CALLER),
        date_order=DateOrder(order) if (order := properties.get("dateOrder")) else None,
        at=at.astimezone(timezone(timedelta(seconds=properties["offset"]))),
        speaker=properties.get("speaker"),
        session=properties.get("session"),
        tags=tuple(properties["tags"]),
        metadata=json.loads(properties.get("metadata") or "null"),
        importance=properties.get("givenImportance"),
        salience=properties.get("givenSalience"),
        decay_rate=properties.get("givenDecayRate"),
        expires_at=native(properties.get("expiresAt")),
        agent_id=properties.get("agentId"),
        run_id=properties.get("runId"),
        type=MemoryType(properties["givenType"]) if properties.get("givenType") else None,
        entities=tuple(
            GivenEntity(*e) for e in json.loads(properties.get("givenEntities") or "[]")
        ),
    )


def matching(view: View, filter: MemoryFilter, now: datetime) -> dict[str, Any]:
    return seen_by(view) | {
        "shelves": shelves_of(filter.kinds),
        "facets": filter.groups,
        "excluded": filter.excluded,
        "low": position_at(filter.since) if filter.since else "",
        "high": position_at(filter.before) if filter.before else LAST,
        "now": now,
    }


ATTEMPT = TypeAdapter(Attempt)


def episode_properties(memory: Memory) -> Row:
    """An episode's properties. `routine` ends with the outcome, so its index gives outcomes."""
    content, episode = memory.content, memory.content.details
    if not isinstance(episode, Episode):
        return {"attempt": None, "routine": None}
    attempt = Attempt(
        id=memory.id,
        position=memory.position,
        outcome=episode.outcome,
        task_type=episode.task_type,
        actions=[action.name for action in episode.actions],
        seconds=episode.seconds,
        tokens=episode.tokens,
        lessons=episode.lessons,
        tags=content.tags,
        agent_id=content.agent_id,
    )
    return {
        "attempt": ATTEMPT.dump_json(attempt).decode(),
        "routine": f"{episode.routine} {memory.position} {episode.outcome.value}",
    }
