"""Writing and erasing documents, by URI."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field
from strawberry.scalars import JSON

from domain.kinds import MemoryKind
from domain.memories import Content, Draft
from graphql_api.arguments import DryRun, ScopePath, Wait
from graphql_api.context import Info
from graphql_api.entries import Entry, Uri
from graphql_api.remember import ChangeInput, change_of
from graphql_api.resolver import resolver
from services import documents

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
        change = change_of(self.change)
        return Draft(content=content, dated=self.at is not None, pinned=self.pinned, change=change)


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
        wait: Wait = True,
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
