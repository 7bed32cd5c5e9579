"""Documents and folders, by URI."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field
from strawberry.scalars import JSON

from domain.kinds import MemoryKind
from domain.memories import Change, Content, Draft
from graphql_api.arguments import After, DryRun, First, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.entries import Entry, Uri
from graphql_api.remember import ChangeInput
from graphql_api.resolver import resolver
from services import documents, entries

IfRevision = Annotated[
    int | None,
    argument(description="A CONFLICT unless the document is at this revision. 0 means absent."),
]


@strawberry.input(description="A document's whole content.")
class DocumentInput:
    text: str = field(description="It is kept exactly as given.")
    markdown: bool | None = field(
        default=None,
        description="Whether it splits at headings. Default: if its name ends in .md, .markdown "
        "or .mdx, or has no ending.",
    )
    at: datetime | None = field(
        default=None, description="When it was written (default: now), for its relative dates."
    )
    tags: list[str] | None = field(default=None, description="For filters.")
    metadata: JSON | None = field(default=None, description="Any JSON.")
    importance: float | None = field(default=None, description="From 0 to 1. Default: scored.")
    expires_at: datetime | None = field(default=None, description="When it stops being read.")
    pinned: bool = field(default=False, description="Exempts it from retention policies.")
    change: ChangeInput | None = field(default=None, description="Recorded if this is a rewrite.")

    def draft(self, now: datetime) -> Draft:
        content = Content(
            text=self.text,
            kind=MemoryKind.DOCUMENT,
            at=self.at or now,
            tags=tuple(self.tags or ()),
            metadata=self.metadata,
            importance=self.importance,
            expires_at=self.expires_at,
        )
        change = Change(**vars(self.change or ChangeInput()))
        return Draft(content=content, dated=self.at is not None, pinned=self.pinned, change=change)


@strawberry.type
class DocumentQueries:
    @resolver("What a URI names. Null if nothing. Its text is read only if you select it.")
    async def entry(self, info: Info, uri: Uri, scope: ScopePath = None) -> Entry | None:
        found = await entries.entry(info.context.caller, scope, uri)
        return Entry.of(found) if found else None

    @resolver("What is in a folder: its folders, and then the rest, each by name.")
    async def entries(
        self,
        info: Info,
        uri: Annotated[str, argument(description="A folder. Default: the root.")] = "",
        scope: ScopePath = None,
        recursive: Annotated[
            bool, argument(description="Lists every document below it instead, by URI.")
        ] = False,
        first: First = 20,
        after: After = None,
    ) -> Connection[Entry]:
        page = await entries.entries(info.context.caller, scope, uri, recursive, first, after)
        return connection(page, Entry.of)


@strawberry.type
class DocumentMutations:
    @resolver("Creates or replaces a document. The same content again changes nothing.")
    async def write_document(
        self,
        info: Info,
        uri: Uri,
        document: Annotated[DocumentInput, argument(description="Its content.")],
        scope: ScopePath = None,
        if_revision: IfRevision = None,
        wait: Annotated[
            bool, argument(description="False skips the models for now, and leaves it pending.")
        ] = True,
    ) -> Entry:
        caller = info.context.caller
        written = await documents.write(
            caller,
            scope,
            uri,
            document.draft(caller.now),
            markdown=document.markdown,
            if_revision=if_revision,
            wait=wait,
        )
        return Entry.of(written)

    @resolver("Erases a document with its revisions and layers. False if there was none.")
    async def erase_document(
        self, info: Info, uri: Uri, scope: ScopePath = None, if_revision: IfRevision = None
    ) -> bool:
        return await documents.erase(info.context.caller, scope, uri, if_revision)

    @resolver("Erases every document below a folder, and returns their number.")
    async def erase_folder(
        self,
        info: Info,
        uri: Annotated[str, argument(description='Such as "resources/guides/".')],
        scope: ScopePath = None,
        dry_run: DryRun = False,
    ) -> int:
        return await documents.erase_folder(info.context.caller, scope, uri, dry_run)
