"""Sources: their stored readings, and their links to entities and temporal facts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from pydantic import TypeAdapter

from domain.knowledge.changes import FactEnding, ReplacedStatement
from domain.knowledge.dates import Occurrence
from domain.knowledge.entities import YOU, Mention, NameUsage
from domain.knowledge.llm import LlmSettings
from domain.knowledge.readings import Extraction
from domain.knowledge.sources import Authority, Source
from domain.knowledge.timeline import Evidence
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import Content, Memory, moment_of, position_at
from domain.memories.messages import BYSTANDERS
from domain.tasks.episodes import Episode
from graph.core.batches import BatchQuery, no_query, writing
from graph.core.database import Row
from graph.core.parameters import id_in, native, to_utc
from graph.core.rows import from_row
from graph.core.transactions import LockedScope
from graph.knowledge.changes import replacement_from
from graph.memories.records import memory_uid, scoped_uid
from graph.recall.lucene import padded

READING = TypeAdapter(Extraction)
MENTIONS = TypeAdapter(tuple[Mention, ...])
_USAGES = TypeAdapter(tuple[NameUsage, ...])
AUTHORITY = TypeAdapter(Authority)


@dataclass(frozen=True)
class StoredSource:
    """`source` lacks its speaker and party, which need names to be made into keys."""

    source: Source
    speaker: str | None
    speakers: list[str]
    groups: list[str]
    entities: list[str]
    asserted: bool


@dataclass(frozen=True)
class OccurrenceRow:
    """An occurrence, with the ids of its participants and its search terms."""

    occurrence: Occurrence
    participants: list[str]
    terms: list[str]


@dataclass(frozen=True)
class SourceLinks:
    """All that a source points to, but for its facts. `mentions` are names' uids by entity."""

    source: Source
    usages: Sequence[NameUsage]
    mentions: Mapping[str, list[str]]
    events: Sequence[OccurrenceRow]


def write_readings(
    readings: Sequence[tuple[Memory, Extraction, tuple[Mention, ...]]],
    extractor: str,
    llm: LlmSettings,
    unchanged: Collection[str] = (),
) -> BatchQuery[None]:
    """Stores what was extracted from each memory, and the entities that the caller gave.

    What was distilled or summarised from a memory, or read in it by the LLM, stays if its id is
    `unchanged`.
    """

    def fresh(memory: Memory) -> Row:
        return {"learnedAt": memory.updated_at, "repeats": None, "llmReading": None}

    rows = [
        {
            "uid": memory_uid(memory),
            **reading_properties(reading),
            "readBy": extractor,
            "given": MENTIONS.dump_json(given).decode() if given else None,
            "learnAt": memory.updated_at if isinstance(memory.content.details, Episode) else None,
            **({} if memory.id in unchanged else fresh(memory)),
            "llmAt": memory.updated_at if _wanted_by(llm, memory.content) else None,
            "llmAttempts": None,
            "states": memory.content.handling.states or None,
            "distilAt": to_utc(memory.content.at) if memory.content.handling.states else None,
        }
        for memory, reading, given in readings
    ]
    return writing("write_readings", readings=rows)


def reading_properties(reading: Extraction) -> Row:
    return {
        "reading": READING.dump_json(reading, exclude_defaults=True).decode(),
        "addresses": YOU in [*reading.named, *(claim.object for claim in reading.claims)],
    }


def _wanted_by(llm: LlmSettings, content: Content) -> bool:
    if not llm.url or content.author is Author.LLM:
        return False
    return content.hidden or (llm.facts and content.handling.states)


async def write_assertion(
    locked: LockedScope, uid: str, reading: Extraction, authority: Authority | None, key_id: str
) -> None:
    """Changes nothing if `uid` exists."""
    assertion = assertion_properties(uid, reading, authority, locked.now, locked.arrivals + 1)
    await locked.run("write_assertion", assertion={**assertion, "keyId": key_id})


def caption_of(assertion: Extraction) -> str:
    (claim,) = assertion.claims
    return f"{claim.subject.name} {claim.predicate} {claim.object.name}"


def assertion_properties(
    uid: str, reading: Extraction, authority: Authority | None, at: datetime, arrival: int
) -> Row:
    return {
        "uid": uid,
        "caption": caption_of(reading),
        "reading": READING.dump_json(reading, exclude_defaults=True).decode(),
        "authority": AUTHORITY.dump_json(authority).decode() if authority else None,
        "position": f"{position_at(at)} {arrival:012d} {uid[:8]}",
        "at": at,
        "offset": 0,
        "learnedAt": at,
    }


def update_parties(
    locked: LockedScope, arrived: Sequence[Memory], departed: Sequence[Memory]
) -> BatchQuery[list[str]]:
    """Updates who speaks in each session. Its result is where "you" now means somebody else."""
    shrunk = {memory.content.conversation for memory in departed}
    turns: dict[str, list[Memory]] = {}
    for memory in (*arrived, *departed):
        if session := memory.content.conversation:
            turns.setdefault(session, []).append(memory)
    sessions = [
        {
            "uid": scoped_uid(locked.scope, session),
            "speakers": _parties_to(changed),
            "earliest": min(turn.position for turn in changed),
            "shrunk": session in shrunk,
        }
        for session, changed in turns.items()
    ]
    bereft = {m.content.session for m in departed if m.content.kind is MemoryKind.SUMMARY}
    if not (sessions or bereft):
        return no_query([])
    parameters = {
        "sessions": sessions,
        "bystanders": list(BYSTANDERS),
        "departed": [memory_uid(memory) for memory in departed if memory.content.conversation],
        "bereft": [scoped_uid(locked.scope, session) for session in bereft if session],
        "now": locked.now,
    }
    return BatchQuery("update_parties", parameters, lambda row: list(row["addressing"]))


def _parties_to(turns: Sequence[Memory]) -> list[str]:
    speakers = {turn.content.speaker for turn in turns}
    return [name for name in speakers if name and name.lower() not in BYSTANDERS]


def read(uids: Iterable[str]) -> BatchQuery[list[StoredSource]]:
    if not (wanted := list(uids)):
        return no_query([])
    return BatchQuery(
        "read_sources", {"uids": wanted}, lambda row: list(map(_stored, row["sources"]))
    )


async def using(locked: LockedScope, entities: Mapping[str, str]) -> list[str]:
    """The sources that use these names' uids, each given with the entity that it stood for."""
    names = [{"uid": uid, "entity": entity} for uid, entity in entities.items()]
    return _uids(await locked.run("sources_using", names=names)) if names else []


async def stating(locked: LockedScope, predicates: Sequence[str]) -> list[str]:
    return _uids(await locked.run("sources_stating", predicates=predicates))


def relink(locked: LockedScope, links: Sequence[SourceLinks]) -> BatchQuery[None]:
    rows = [
        {
            "uid": each.source.uid,
            "counted": _USAGES.dump_json(tuple(each.usages)).decode(),
            "mentions": [{"entity": id, "names": names} for id, names in each.mentions.items()],
            "events": [_event(locked, each.source, n, told) for n, told in enumerate(each.events)],
        }
        for each in links
    ]
    return writing("relink_sources", sources=rows) if rows else no_query(None)


async def retract(locked: LockedScope, evidence: Sequence[Evidence]) -> None:
    """Notes a retraction on each source, so that it survives a recompute and goes with it."""
    rows = [
        {"uid": each.source, "retractions": [f"{each.signature} {locked.now.isoformat()}"]}
        for each in evidence
    ]
    await locked.run("retract_claims", sources=rows)


def _event(locked: LockedScope, source: Source, index: int, told: OccurrenceRow) -> Row:
    occurrence = told.occurrence
    properties = {
        "id": locked.hash("event", id_in(source.uid), index, occurrence.text),
        "text": occurrence.text,
        "type": occurrence.type.value,
        "start": occurrence.when.start,
        "end": occurrence.when.end,
        "time": occurrence.time and occurrence.time.isoformat("minutes"),
        "dated": occurrence.dated,
        "position": f"{occurrence.when.start.isoformat()} {source.position} {index:06d}",
        "terms": padded(told.terms),
        "expiresAt": source.expires_at,
    }
    return {"properties": properties, "participants": told.participants}


def _uids(rows: list[Row]) -> list[str]:
    return [row["uid"] for row in rows]


def _whole_reading(row: Row) -> Extraction:
    """A source's extraction, with distilled claims and the LLM's added to the rules'."""
    own = READING.validate_json(row["reading"])
    further = [READING.validate_json(row[key]) for key in ("repeats", "llmReading") if row[key]]
    return Extraction.joined([own, *further]) if further else own


def _replaced(link: Row) -> ReplacedStatement:
    later = link["by"]
    ending = FactEnding(
        source=later["uid"],
        position=later["position"],
        said_at=moment_of(later["position"]),
        learned_at=native(later["learnedAt"]),
    )
    return ReplacedStatement(
        ending, replacement_from(link), later["kind"] == MemoryKind.CORRECTION.value
    )


def _stored(row: Row) -> StoredSource:
    retractions = (entry.split() for entry in row["retractions"] or ())
    source = Source(
        uid=row["uid"],
        position=row["position"],
        at=native(row["at"]).astimezone(timezone(timedelta(seconds=row["offset"]))),
        learned_at=native(row["learnedAt"]),
        expires_at=native(row["expiresAt"]),
        reading=_whole_reading(row),
        given=MENTIONS.validate_json(row["given"] or "[]"),
        speaker=None,
        party=None,
        authority=AUTHORITY.validate_json(row["authority"]) if row["authority"] else None,
        retractions={signature: datetime.fromisoformat(at) for signature, at in retractions},
        counted=_USAGES.validate_json(row["counted"] or "[]"),
        replaced=sorted(map(_replaced, row["replaced"]), key=lambda each: each.by.position),
        upheld=tuple(sorted(row["upheld"])),
    )
    return from_row(StoredSource, row, source=source, speakers=row["speakers"] or [])
