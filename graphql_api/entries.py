"""What a URI names, and its layers."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field

from domain import folders
from domain.folders import EntryType
from domain.layers import Layer
from graphql_api.arguments import After, First, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.memories import Memory
from graphql_api.resolver import resolver
from graphql_api.scalars import expose
from services import entries, layer_texts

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
        return Entry(
            entry=entry,
            uri=entry.uri,
            name=entry.name,
            type=entry.type,
            scope=entry.scope.path,
            size=entry.size,
            revision=entry.revision,
            updated_at=entry.updated_at,
        )

    @resolver("One of its layers, as of now. Use aliases to read several.")
    async def text(self, info: Info, layer: Depth = Layer.FULL) -> str:
        return await layer_texts.read(info.context.caller, self.entry, layer)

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
