"""Loading an export, a piece at a time. No piece overwrites anything, so any can come again."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from itertools import groupby
from typing import Any

from domain.core.calendars import Calendar
from domain.core.checks import check_name
from domain.core.errors import InvalidInput, SynaptomeError
from domain.core.paging import batches
from domain.core.scopes import Scope
from domain.knowledge.aliases import block_of
from domain.knowledge.vocabulary import EntityPattern, predicate_key
from domain.operations.jobs import Cycle
from domain.transfer.checks import check_record
from domain.transfer.learning import (
    AssociationRecord,
    CueRecord,
    OutcomesRecord,
    Reference,
    ReputationRecord,
)
from domain.transfer.lines import trimmed
from domain.transfer.parsing import parse_header, parse_record
from domain.transfer.records import (
    AssertionRecord,
    CheckpointRecord,
    EntryRecord,
    ErasedRecord,
    ExportHeader,
    LineageRecord,
    LinkRecord,
    MemoryRecord,
    PatternRecord,
    PolicyRecord,
    PredicateRecord,
    Record,
    RevisionRecord,
    ScopeRecord,
    SessionRecord,
    SlotRecord,
    TaskRecord,
    VerdictRecord,
    WorkspaceRecord,
)
from graph.core.transactions import LockedScope
from graph.erasure import tombstones
from graph.erasure.retention import policies_over
from graph.events import events
from graph.knowledge import vocabulary as terms
from graph.operations import jobs
from graph.transfer import imports
from graph.transfer import load as stored
from services.erasure import retention
from services.knowledge import vocabulary
from services.knowledge.reconcile import reconcile
from services.resources import Caller
from services.transfer import load_learning, load_sources
from services.transfer.load_job import LoadJob, LoadResult, without_erased
from services.transfer.redaction import admitted, without_tokens_in_names

Rule = PatternRecord | PredicateRecord | PolicyRecord

Loader = Callable[[LoadJob, Any, LockedScope], Awaitable[LoadResult]]

_OTHER_RECORDS = (
    VerdictRecord,
    SessionRecord,
    CheckpointRecord,
    SlotRecord,
    TaskRecord,
    EntryRecord,
)
"""An undo removes these too, beside sources and rules."""
_LONGEST_FINGERPRINT = 64
_AT_ONCE = 250
_JOBS_WAIT = timedelta(minutes=1)
"""A cycle that met half a scope would write summaries in place of those that are on their way."""


async def add(job: LoadJob, scope: Scope, rule: Rule) -> bool:
    """Adds a rule to the scope. False if the scope has its own."""
    if await _exists(job.caller, scope, rule):
        return False
    name = await _set(job.caller, scope.path, rule)

    async def mark(locked: LockedScope) -> None:
        await imports.mark_rule(locked, job.import_id, rule.record, name)
        await imports.count_other_records(locked, job.import_id, 1)

    await job.caller.write(scope, mark)
    return True


async def _exists(caller: Caller, scope: Scope, rule: Rule) -> bool:
    if isinstance(rule, PolicyRecord):
        policies = await policies_over(caller.database, scope)
        return any(each.scope == scope and each.kind is rule.kind for each in policies)
    own = await terms.read(caller.database, [scope])
    if isinstance(rule, PatternRecord):
        return any(each.pattern == rule.pattern for each in own.patterns)
    return predicate_key(rule.name) in own.declared


async def _set(caller: Caller, path: str, rule: Rule) -> str:
    """Returns the name that it is stored under."""
    if isinstance(rule, PolicyRecord):
        await retention.set_policy(caller, path, rule.kind, rule.rules)
        return rule.kind.value if rule.kind else ""
    if isinstance(rule, PatternRecord):
        await vocabulary.add_pattern(caller, path, EntityPattern(rule.pattern, rule.type))
        return rule.pattern
    declared = await vocabulary.declare_predicate(
        caller, path, rule.name, rule.single, rule.phrases, rule.type
    )
    return declared.name


async def load(
    caller: Caller,
    path: str | None,
    piece: bytes,
    first: int,
    import_id: str,
    dry_run: bool,
    restore_erased: bool = False,
) -> Counter[str]:
    """Loads a piece of an export.

    A piece is the header, the scope line in force or a blank one, and lines from `first` on.

    Nothing is written unless all of it is valid. Returns counts by name.
    """
    check_name(import_id, "import_id", caller.limits)
    caller.writing(path)
    head, *lines = piece.split(b"\n")
    with _errors_at("Line 1"):
        header = parse_header(trimmed(head))
        ours = caller.resources.slot.fingerprint
        same_embedder = header.embedder is not None and header.embedder.fingerprint == ours
        extractor = (header.extractor or "unknown")[:_LONGEST_FINGERPRINT]
        root = _root(caller, path, header)
    job = LoadJob(caller, root, import_id, same_embedder, extractor, restore_erased)
    numbered = await asyncio.to_thread(lambda: list(_records(job, lines, first - 1)))
    counts: Counter[str] = Counter()
    for (scope, _), group in groupby(numbered, lambda each: (each[1], type(each[2]))):
        run = list(group)
        for some in batches(run, _AT_ONCE):
            with _errors_at(f"Lines {some[0][0]:,} to {some[-1][0]:,}"):
                counts += await _load_group(job, scope, [each[2] for each in some], dry_run)
    return counts + Counter(credentialsRedacted=caller.redactor.count())


def _root(caller: Caller, path: str | None, header: ExportHeader) -> Scope:
    """Where to load: by default the exported scope, so one user's memories never land above it."""
    if path is None and caller.key.home.contains(Scope(caller.key.tenant, header.scope)):
        path = header.scope
    return caller.writing(path)


@contextmanager
def _errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except SynaptomeError as error:
        error.args = (f"{place}: {error}",)
        raise


def _records(
    job: LoadJob, lines: Sequence[bytes], first: int
) -> Iterator[tuple[int, Scope, Record]]:
    scope, redactor = None, job.caller.redactor
    for number, line in enumerate(map(trimmed, lines), first):
        if not line:
            continue
        with _errors_at(f"Line {number:,}"):
            record = parse_record(line, partial(without_tokens_in_names, redactor))
            check_record(record, job.caller.limits)
            record = admitted(redactor, record)
            if isinstance(record, ScopeRecord):
                scope = job.scope_at(record.path)
            if scope is None:
                raise InvalidInput("A scope line must come before any other record")
            for reference in _references(record):
                job.scope_at(reference.scope or "")
        yield number, scope, record


def _references(record: Record) -> Sequence[Reference]:
    match record:
        case AssociationRecord():
            return record.memories or ()
        case CueRecord():
            return [answer.memory for answer in record.answers]
        case ReputationRecord() | OutcomesRecord():
            return [record.memory]
    return ()


async def _load_group(
    job: LoadJob, scope: Scope, records: list[Any], dry_run: bool
) -> Counter[str]:
    """Loads records of one type."""
    kind, now = type(records[0]), job.caller.now
    counts: Counter[str] = Counter()
    if kind in (MemoryRecord, SlotRecord):
        live = [each for each in records if not (each.expires_at and each.expires_at <= now)]
        counts["expired"], records = len(records) - len(live), live
    wanted = await without_erased(job, scope, records, dry_run)
    counts["erasedEarlier"], records = len(records) - len(wanted), wanted
    if kind is MemoryRecord:
        new, notes = await load_sources.missing_memories(job.caller.database, scope, records)
        wanted, counts = list(new.values()), counts + notes
    loaded = LoadResult(len(wanted))
    if wanted and not dry_run:
        loaded = await _write(job, scope, wanted)
    if kind is not ScopeRecord:
        counts[kind.counted_as] += loaded.added
        counts["alreadyThereOrLeftOut"] += len(records) - loaded.added
    return counts + loaded.notes


async def _write(job: LoadJob, scope: Scope, records: list[Any]) -> LoadResult:
    kind = type(records[0])
    if kind in (PatternRecord, PredicateRecord, PolicyRecord):
        return LoadResult(sum([await add(job, scope, each) for each in records]))
    given = await load_sources.prepare(job, records) if kind is MemoryRecord else records

    async def work(locked: LockedScope) -> LoadResult:
        loaded = await _LOADERS[kind](job, given, locked)
        if kind in _OTHER_RECORDS:
            await imports.count_other_records(locked, job.import_id, loaded.added)
        await jobs.set_due(locked.transaction, scope, dict.fromkeys(Cycle, locked.now + _JOBS_WAIT))
        await events.append(locked, loaded.new_events)
        return loaded

    return await job.caller.write(scope, work)


async def _scopes(job: LoadJob, records: Sequence[ScopeRecord], locked: LockedScope) -> LoadResult:
    record = records[-1]
    await stored.scope(locked, record)
    calendar = Calendar(record.time_zone, record.date_order)
    if calendar != Calendar() and not await terms.own(locked.transaction, [locked.scope]):
        await terms.write(locked, calendar)
    return LoadResult(0)


async def _erased(job: LoadJob, records: Sequence[ErasedRecord], locked: LockedScope) -> LoadResult:
    return LoadResult(sum([bool(await tombstones.add(locked, each.marks)) for each in records]))


async def _verdicts(
    job: LoadJob, records: Sequence[VerdictRecord], locked: LockedScope
) -> LoadResult:
    added = await stored.verdicts(locked, records, job.import_id)
    blocks = {block_of(each.name) for each in records}
    new_events = await reconcile(locked, job.caller.resources, blocks=blocks)
    return LoadResult(added, new_events)


async def _sessions(
    job: LoadJob, records: Sequence[SessionRecord], locked: LockedScope
) -> LoadResult:
    return LoadResult(
        await stored.sessions(locked, records, job.caller.tuning.sessions, job.import_id)
    )


async def _workspaces(
    job: LoadJob, records: Sequence[WorkspaceRecord], locked: LockedScope
) -> LoadResult:
    return LoadResult(await stored.workspaces(locked, records))


async def _checkpoints(
    job: LoadJob, records: Sequence[CheckpointRecord], locked: LockedScope
) -> LoadResult:
    return LoadResult(await stored.checkpoints(locked, records, job.import_id))


async def _slots(
    job: LoadJob, records: Sequence[SlotRecord | TaskRecord], locked: LockedScope
) -> LoadResult:
    return LoadResult(await stored.slots(locked, records, job.import_id))


async def _entries(job: LoadJob, records: Sequence[EntryRecord], locked: LockedScope) -> LoadResult:
    return LoadResult(await stored.entries(locked, records, job.import_id))


_LOADERS: dict[type[Record], Loader] = {
    ScopeRecord: _scopes,
    ErasedRecord: _erased,
    VerdictRecord: _verdicts,
    SessionRecord: _sessions,
    MemoryRecord: load_sources.memories,
    RevisionRecord: load_sources.revisions,
    AssertionRecord: load_sources.assertions,
    LinkRecord: load_sources.links,
    LineageRecord: load_sources.lineage,
    AssociationRecord: load_learning.associations,
    CueRecord: load_learning.cues,
    ReputationRecord: load_learning.reputations,
    OutcomesRecord: load_learning.track_records,
    WorkspaceRecord: _workspaces,
    CheckpointRecord: _checkpoints,
    SlotRecord: _slots,
    TaskRecord: _slots,
    EntryRecord: _entries,
}
