"""Imports, and undoing them."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.transfer import imports as domain
from graphql_api.core.arguments import After, First, ScopePath, Wait, WriteReachArg
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.knowledge.assertions import FactInput
from graphql_api.memories.remember import MemoryInput
from services.knowledge.assertions import AssertionInput
from services.transfer import imports, imports_undo

ImportId = Annotated[ID, argument(description="The import's id.")]


@strawberry.input(description="A record of a file, as a memory.")
class ImportRecordInput:
    memory: MemoryInput = field(description="With a known `externalId`, it revises that memory.")
    fingerprint: str = field(
        description="A hash of the record. A memory that was last imported with the same one "
        "stays as it is, even if it has been edited since."
    )
    uri: str | None = field(default=None, description="Makes it the document at this URI.")
    source: str | None = field(
        default=None,
        description="The file that it is from. With one, it revises only what came from there, and "
        "gets another `externalId` or URI if its own is taken.",
    )

    def arrival(self, now: datetime) -> domain.ImportRecord:
        return domain.ImportRecord(self.memory.draft(now), self.fingerprint, self.uri, self.source)


Records = Annotated[list[ImportRecordInput], argument(description="In the file's order.")]
RestoreErased = Annotated[bool, argument(description="True brings back what was erased.")]


@strawberry.type(description="What became of the records of one call.")
class ImportResult:
    added: int = field(description="Those that are new.")
    revised: int = field(description="Those that changed a stored memory.")
    unchanged: int = field(description="Those that were there already.")
    erased: int = field(description="Those that were erased earlier, and stay so.")
    redacted: int = field(description="The different credentials that were taken out.")


@strawberry.type(description="What is left of an import's work.")
class ImportCounts:
    memories: int = field(description="Memories that it created.")
    pending: int = field(
        description="Those that it created or revised, and that only keywords find so far."
    )
    assertions: int = field(description="Facts that it stated.")
    revisions: int = field(description="Changes that it made to stored memories.")
    other_records: int = field(
        description="Rules, merges, sessions and working memory that it loaded from an export."
    )


@strawberry.type(description="What one call undid.")
class UndoImportResult:
    erased: int = field(description="Memories that the import had created.")
    assertions: int = field(description="Facts that it had stated.")
    reverted: int = field(description="Memories that say again what they said before it.")
    kept: int = field(description="Memories that it revised, but that have been revised since.")
    done: bool = field(description="False if `limit` stopped it. Call again.")


@strawberry.type(description="One run of an import.")
class Import:
    record: strawberry.Private[domain.Import]
    id: ID = field(description="Random.")
    scope: str = field(description="Where it went.")
    source: str = field(description="What was imported, such as a file's name.")
    started_at: datetime = field(description="When it began.")
    undoing: bool = field(description="True while it is partly undone.")

    @resolver("What is left of its work. Counting reads all of that.")
    async def counts(self, info: Info) -> ImportCounts:
        return ImportCounts(**vars(await imports.counts(info.context.caller, self.record)))

    @staticmethod
    def of(record: domain.Import) -> "Import":
        return copy_as(Import, record, record=record)


@strawberry.type
class ImportQueries:
    @resolver("The imports that have not been undone, the latest first.")
    async def imports(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: WriteReachArg = Reach.SCOPE,
        first: First = 20,
        after: After = None,
    ) -> Connection[Import]:
        caller = info.context.caller
        page = await imports.list_imports(
            caller, scope, reach, caller.window("imports", first, after)
        )
        return connection(page, Import.of)

    @resolver("Null when it doesn't exist, or is outside the key's own scope and those below.")
    async def import_by_id(self, info: Info, id: ImportId) -> Import | None:
        record = await imports.by_id(info.context.caller, id)
        return Import.of(record) if record else None

    @resolver("What `importMemories` would do with these records.")
    async def preview_import(
        self,
        info: Info,
        records: Records,
        scope: ScopePath = None,
        restore_erased: RestoreErased = False,
    ) -> ImportResult:
        caller = info.context.caller
        arrivals = [each.arrival(caller.now) for each in records]
        intake = await imports.preview(caller, scope, arrivals, restore_erased)
        return ImportResult(**vars(intake), redacted=info.context.redacted)


@strawberry.type
class ImportMutations:
    @resolver("Begins an import. What is stored under its id can be undone as one.")
    async def begin_import(
        self,
        info: Info,
        source: Annotated[str, argument(description="What is imported, such as a file's name.")],
        scope: ScopePath = None,
    ) -> Import:
        return Import.of(await imports.begin(info.context.caller, scope, source))

    @resolver("Stores the records that are new or changed, all or none. A repeat is safe.")
    async def import_memories(
        self,
        info: Info,
        id: ImportId,
        records: Records,
        wait: Wait = True,
        restore_erased: RestoreErased = False,
    ) -> ImportResult:
        caller = info.context.caller
        arrivals = [each.arrival(caller.now) for each in records]
        intake = await imports.add_memories(caller, id, arrivals, wait, restore_erased)
        return ImportResult(**vars(intake), redacted=info.context.redacted)

    @resolver(
        "States the facts that no import has stated. One without `validTo` counts as said at "
        "`validFrom`, and later news can close it."
    )
    async def import_facts(
        self,
        info: Info,
        id: ImportId,
        facts: Annotated[list[FactInput], argument(description="What the file holds to be so.")],
        restore_erased: RestoreErased = False,
    ) -> ImportResult:
        statements = [AssertionInput(**vars(fact)) for fact in facts]
        intake = await imports.add_facts(info.context.caller, id, statements, restore_erased)
        return ImportResult(**vars(intake), redacted=info.context.redacted)

    @resolver(
        "Erases for good what an import created, and puts back what it revised, unless that has "
        "been revised since. If it is cut short, a repeat finishes it."
    )
    async def undo_import(
        self,
        info: Info,
        id: ImportId,
        limit: Annotated[
            int | None, argument(description="Stops after this many memories and facts.")
        ] = None,
    ) -> UndoImportResult:
        return UndoImportResult(**vars(await imports_undo.undo(info.context.caller, id, limit)))
