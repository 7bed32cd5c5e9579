"""Documents and the other entries that a URI names: reading, writing and searching them."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field
from strawberry.scalars import JSON

from domain.core.scopes import Reach
from domain.documents import folders
from domain.documents.folders import EntryType
from domain.documents.layers import Layer
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content, Draft
from domain.recall.recall import Effort
from graphql_api.core.arguments import (
    After,
    DryRun,
    First,
    Limit,
    MinScore,
    QueryText,
    ReachArg,
    ScopePath,
    Wait,
)
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.erasure.erasure import EraseResult
from graphql_api.memories.remember import ChangeInput, change_of
from graphql_api.memories.types import Memory
from graphql_api.recall.options import EffortArg
from services.documents import documents, entries, layered_search

expose(
    EntryType,
    "What a URI names.",
    FOLDER="It exists while anything is below it.",
    DOCUMENT="A text that a caller wrote.",
    SESSION="A conversation, as session/NAME. It follows its messages.",
    PROFILE="A person, as user/profiles/NAME. It follows their facts.",
)
expose(
    Layer,
    "How much of an entry to read.",
    ABSTRACT="L0: up to 100 tokens.",
    OVERVIEW="L1: up to 2,000 tokens.",
    FULL="L2: a document's text, a session's transcript, or the documents below a folder.",
)

Uri = Annotated[str, argument(description='Such as "resources/guides/deploy.md".')]
Depth = Annotated[Layer, argument(description="How much to read.")]

IfRevision = Annotated[
    int | None,
    argument(description="A CONFLICT unless the document is at this revision. 0 means absent."),
]


@strawberry.type(description="A document, a folder, a session or a profile.")
class Entry:
    entry: strawberry.Private[folders.Entry]
    uri: str = field(description="A folder's ends in a slash.")
    name: str = field(description="The last segment, or the session's or person's own name.")
    type: EntryType = field(description="What it is.")
    scope: str = field(description="The scope that holds it.")
    size: int | None = field(description="A document's length in characters.")
    revision: int | None = field(description="A document's, for `ifRevision`.")
    updated_at: datetime | None = field(
        description="When a document last changed, or a session's last turn was said."
    )

    @staticmethod
    def of(entry: folders.Entry) -> "Entry":
        return copy_as(Entry, entry, entry=entry)

    @resolver("One of its layers, as of now. Use aliases to read several.")
    async def text(self, info: Info, layer: Depth = Layer.FULL) -> str:
        return await entries.read(info.context.caller, self.entry, layer)

    @resolver("The memory that a document is, with its tags, revisions and facts.")
    async def memory(self, info: Info) -> Memory | None:
        id = self.entry.memory_id
        found = await info.context.load(entries.memories_of, id) if id else None
        return Memory.of(found) if found else None


@strawberry.type
class EntryQueries:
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

    @resolver("Erases a document with its revisions and layers. It is no error if there is none.")
    async def erase_document(
        self, info: Info, uri: Uri, scope: ScopePath = None, if_revision: IfRevision = None
    ) -> EraseResult:
        return EraseResult.of(await documents.erase(info.context.caller, scope, uri, if_revision))

    @resolver("Erases every document below a folder.")
    async def erase_folder(
        self,
        info: Info,
        uri: Annotated[str, argument(description='Such as "resources/guides/".')],
        scope: ScopePath = None,
        dry_run: DryRun = False,
    ) -> EraseResult:
        erased = await documents.erase_folder(info.context.caller, scope, uri, dry_run)
        return EraseResult.of(erased)


@strawberry.type(description="A document, session or folder that bears on the query.")
class EntryHit:
    layer: strawberry.Private[Layer]
    score: float = field(description="From 0 to 1, on recall's scale.")
    entry: Entry = field(description="What was found.")
    excerpt: str | None = field(description="Its best passage. Null if only its abstract matched.")

    @resolver("The layer that was asked for.")
    async def text(self, info: Info) -> str:
        return await entries.read(info.context.caller, self.entry.entry, self.layer)


@strawberry.type
class LayerQueries:
    @resolver("Whole documents and sessions, best first, by their abstracts and their passages.")
    async def search_entries(
        self,
        info: Info,
        query: QueryText,
        scope: ScopePath = None,
        under: Annotated[
            str, argument(description="A folder, document or session. Default: everywhere.")
        ] = "",
        layer: Depth = Layer.ABSTRACT,
        types: Annotated[
            list[EntryType] | None,
            argument(description="Default: documents and sessions. Profiles are never searched."),
        ] = None,
        limit: Limit = 10,
        reach: ReachArg = Reach.ANCESTORS,
        min_score: MinScore = 0.0,
        effort: EffortArg = Effort.FAST,
    ) -> list[EntryHit]:
        hits = await layered_search.search(
            info.context.caller,
            scope,
            query,
            under=under,
            types=(EntryType.DOCUMENT, EntryType.SESSION) if types is None else types,
            reach=reach,
            limit=limit,
            min_score=min_score,
            effort=effort,
        )
        return [
            EntryHit(layer=layer, score=hit.score, entry=Entry.of(hit.entry), excerpt=hit.excerpt)
            for hit in hits
        ]
