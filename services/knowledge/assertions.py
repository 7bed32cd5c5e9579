"""What callers say of facts. It is a source like a memory, so it survives every recompute."""

import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from domain.core.checks import check_fraction, check_name
from domain.core.errors import Conflict, InvalidInput, NotFound
from domain.knowledge import consolidation
from domain.knowledge.claims import Claim, FactType
from domain.knowledge.entities import UNKNOWN_TYPE, Mention
from domain.knowledge.facts import Fact, FactQuery
from domain.knowledge.readings import Extraction
from domain.knowledge.sources import Authority
from domain.knowledge.vocabulary import Vocabulary, predicate_key
from extraction.text.names import key_of
from graph.core.database import Runner
from graph.core.transactions import LockedScope
from graph.events import events
from graph.knowledge import changes, facts, sources, timelines, vocabulary
from services.knowledge.changes import follow_replacements
from services.knowledge.reconcile import reconcile
from services.resources import Caller


@dataclass(frozen=True, kw_only=True)
class AssertionInput:
    subject: str
    predicate: str
    object: str
    negated: bool = False
    type: FactType | None = None
    confidence: float = 1.0
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    authoritative: bool = False

    def validity(self, now: datetime) -> tuple[datetime, datetime | None]:
        start = (self.valid_from or now).astimezone(UTC)
        end = self.valid_to.astimezone(UTC) if self.valid_to else None
        if end and end <= start:
            raise InvalidInput("validTo must be later than validFrom, which is now unless given")
        return start, end


async def assert_fact(caller: Caller, path: str | None, statement: AssertionInput) -> Fact:
    scope = caller.writing(path)
    return await caller.write(scope, lambda locked: _assert(caller, locked, statement, []))


async def correct(
    caller: Caller,
    id: str,
    object: str | None,
    valid_from: datetime | None,
    valid_to: datetime | None,
) -> Fact:
    """Retracts the fact, and asserts it with whatever is given in place of what it had."""
    if (object, valid_from, valid_to) == (None, None, None):
        raise InvalidInput("Give the object, validFrom or validTo that is right")

    async def apply(locked: LockedScope, fact: Fact) -> Fact:
        right = replace(
            _statement_of(fact),
            object=fact.object if object is None else object,
            valid_from=valid_from or fact.valid_from,
            valid_to=valid_to or fact.valid_to,
        )
        return await _assert(caller, locked, right, await _retract(locked, fact))

    return await _with_fact(caller, id, apply)


async def reinforce(caller: Caller, id: str, idempotency_key: str | None) -> Fact:
    """Adds a source that says that the fact holds now. Later news can still close it."""
    check_name(idempotency_key, "idempotencyKey", caller.limits)

    async def apply(locked: LockedScope, fact: Fact) -> Fact:
        begun = fact.valid_from and fact.valid_from <= locked.now
        if not begun or fact.retracted_at or (fact.valid_to and fact.valid_to <= locked.now):
            raise Conflict("This fact doesn't hold now; assert it instead")
        if fact.predicate == consolidation.PREDICATE and not fact.asserted:
            raise Conflict("Only memories that repeat it reinforce a distilled pattern")
        terms = vocabulary.at_lock(locked)
        uid = locked.hash("reinforcement", id, idempotency_key or str(uuid.uuid4()))
        reading = reading_of(
            caller, replace(_statement_of(fact), confidence=0.9), terms, names_object=False
        )
        await sources.write_assertion(locked, uid, reading, None, caller.key.id)
        return await _derive_fact(caller, locked, terms, uid, [])

    return await _with_fact(caller, id, apply)


async def retract(caller: Caller, id: str) -> Fact:
    """Retracts a fact: its sources no longer count for it. A later memory can state it anew."""

    async def apply(locked: LockedScope, fact: Fact) -> Fact:
        retracted = await _retract(locked, fact)
        upheld = await changes.reject_replacements(locked, retracted, fact.object)
        new_events = await reconcile(locked, caller.resources, retracted)
        new_events += await follow_replacements(locked, caller.resources, upheld)
        await events.append(locked, new_events)
        return replace(fact, retracted_at=fact.retracted_at or locked.now)

    return await _with_fact(caller, id, apply)


async def by_id(caller: Caller, id: str, runner: Runner | None = None) -> Fact | None:
    check_name(id, "id", caller.limits)
    query, decay = FactQuery(as_of=None, ids=[id]), caller.tuning.consolidation
    found, _ = await facts.find(
        runner or caller.database, caller.key.horizon, query, "", 1, caller.now, decay
    )
    return found[0] if found else None


async def _with_fact(
    caller: Caller, id: str, apply: Callable[[LockedScope, Fact], Awaitable[Fact]]
) -> Fact:
    async def read(runner: Runner) -> Fact:
        if fact := await by_id(caller, id, runner):
            return fact
        raise NotFound(f"No fact has the id {id!r}")

    async def under_lock(locked: LockedScope) -> Fact:
        return await apply(locked, await read(locked.transaction))

    return await caller.write(caller.writing((await read(caller.database)).scope.path), under_lock)


async def _retract(locked: LockedScope, fact: Fact) -> list[str]:
    evidence = [e for e in await timelines.evidence_of(locked, fact.id) if not e.retracted_at]
    await sources.retract(locked, evidence)
    return [each.source for each in evidence]


async def _assert(
    caller: Caller, locked: LockedScope, statement: AssertionInput, also: list[str]
) -> Fact:
    start, end = statement.validity(locked.now)
    terms = vocabulary.at_lock(locked)
    reading = reading_of(caller, statement, terms, names_object=True)
    uid = locked.hash("assertion", str(uuid.uuid4()))
    authority = Authority(start, end, statement.authoritative)
    await sources.write_assertion(locked, uid, reading, authority, caller.key.id)
    return await _derive_fact(caller, locked, terms, uid, also)


async def _derive_fact(
    caller: Caller, locked: LockedScope, terms: Vocabulary, uid: str, also: list[str]
) -> Fact:
    new_events = await reconcile(locked, caller.resources, [uid, *also])
    fact = await by_id(caller, await timelines.fact_asserted_by(locked, uid), locked.transaction)
    await events.append(locked, new_events)
    assert fact
    return fact


def reading_of(
    caller: Caller, statement: AssertionInput, terms: Vocabulary, names_object: bool
) -> Extraction:
    for field in ("subject", "predicate", "object"):
        check_name(getattr(statement, field), field, caller.limits)
    check_fraction(statement.confidence, "confidence")
    subject, thing = (
        Mention(key_of(name), name, UNKNOWN_TYPE)
        for name in (statement.subject.strip(), statement.object.strip())
    )
    known = terms.predicate(terms.name_of(statement.predicate))
    claim = Claim(
        subject=subject,
        predicate=predicate_key(statement.predicate),
        object=thing,
        type=statement.type or (known.type if known else FactType.RELATIONSHIP),
        negated=statement.negated,
        confidence=statement.confidence,
    )
    reading = Extraction(mentions=(thing,) if names_object else (), claims=(claim,))
    return caller.redactor.assertion(reading)


def _statement_of(fact: Fact) -> AssertionInput:
    return AssertionInput(
        subject=fact.subject,
        predicate=fact.predicate,
        object=fact.object,
        negated=fact.negated,
        type=fact.type,
        authoritative=fact.authoritative,
    )
