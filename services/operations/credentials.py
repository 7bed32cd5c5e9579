"""Finding and redacting, in every tenant, the credentials that were stored unredacted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from domain.core.paging import batches
from domain.core.scopes import Scope, View
from domain.erasure.marks import ErasureKind
from domain.events.events import NewEvent
from domain.memories.memories import Memory
from domain.memories.writes import Write
from graph.core.database import Database
from graph.core.transactions import LockedScope
from graph.erasure import erasure_list
from graph.learning import feedback
from graph.memories import memories
from graph.operations import credentials
from graph.operations.credentials import CredentialHolder
from services.knowledge.reconcile import reconcile
from services.memories.commits import apply_changes
from services.memories.redaction import Redactor
from services.memories.storing import MemoryChanges
from services.operations.sweep import Sweep
from services.resources import Resources


@dataclass(frozen=True)
class CredentialFinding:
    holder: CredentialHolder
    credentials: int


async def find(database: Database) -> list[CredentialFinding]:
    found = []

    def look(holder: CredentialHolder) -> None:
        redactor = Redactor(enabled=True)
        if holder.changes(redactor):
            found.append(CredentialFinding(holder, redactor.count()))

    await credentials.each_holder(database, look)
    return found


async def redact(resources: Resources, findings: Sequence[CredentialFinding]) -> None:
    """Redacts in place, keeping no revision. If it is cut short, a repeat finishes it."""
    by_scope: dict[Scope, list[CredentialHolder]] = defaultdict(list)
    for each in findings:
        by_scope[each.holder.scope].append(each.holder)
    for scope, holders in by_scope.items():
        for batch in batches(holders):
            sweep = Sweep(resources, scope, resources.clock(), dry=False)
            await sweep.commit(partial(_redact, resources, batch))


async def _redact(
    resources: Resources, holders: Sequence[CredentialHolder], locked: LockedScope
) -> list[NewEvent]:
    def ids_of(label: str) -> list[str]:
        return [each.id for each in holders if each.label == label]

    # So that the local Neo4j's files are rewritten, as after any erasure.
    await erasure_list.note_in(locked, ErasureKind.CREDENTIAL, [each.node for each in holders])
    await feedback.drop_questions(locked, ids_of("Cue") + ids_of("Receipt"))
    others = [each for each in holders if each.label not in ("Memory", "Cue", "Receipt")]
    await credentials.rewrite(locked, others, Redactor(enabled=True))
    new_events = await reconcile(locked, resources, ids_of("Assertion"))
    stored = await memories.by_ids(locked.transaction, View(locked.scope), ids_of("Memory"))
    write = Write(locked.scope, stored, locked.arrivals, "", locked.now, resources.tuning.memories)
    for memory in stored:
        write.rewrite(_redacted(memory))
    # A server's models then read them again.
    texts = [memory.content.analysis_input for memory in write.to_analyse]
    outlines = dict(zip(texts, await resources.analyser.outline(texts), strict=True))
    return new_events + await apply_changes(locked, resources, MemoryChanges.of([write], outlines))


def _redacted(memory: Memory) -> Memory:
    redactor, name = Redactor(enabled=True), memory.external_id
    content = redactor.content(memory.content)
    return replace(memory, content=content, external_id=name and redactor.name(name))
