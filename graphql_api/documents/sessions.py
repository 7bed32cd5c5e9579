"""Sessions and their messages."""

from datetime import datetime
from typing import Annotated, Any

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON

from domain.core.scopes import Reach
from domain.documents import sessions as domain
from domain.documents.sessions import CloseReason, SessionState, SessionTerms
from domain.memories.memories import Draft
from domain.memories.messages import Role
from graphql_api.core.arguments import (
    After,
    First,
    NewestFirst,
    ReachArg,
    ScopePath,
    SessionName,
    Wait,
)
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.erasure.erasure import EraseResult
from graphql_api.memories.parts import MessagePartInput
from graphql_api.memories.remember import MemoryInput, RememberResult
from graphql_api.memories.types import Memory
from services.documents import sessions

expose(
    SessionState,
    "Where a session stands. Writing to it opens it, whatever its state.",
    OPEN="Under way.",
    CLOSED="Over, and summarised.",
    ARCHIVED="Closed, and listed only on request. Its messages are still recalled.",
)
expose(
    CloseReason,
    "Why a session closed.",
    REQUESTED="A caller closed or archived it.",
    IDLE="Nothing was written to it for too long.",
    FULL="It reached its cap of messages.",
)

_Roles = Annotated[list[Role] | None, argument(description="Any of these roles.")]


@strawberry.type(description="A conversation. It exists once it is opened or written to.")
class Session:
    id: ID = field(description="The subject of its events, which never hold its name.")
    scope: str = field(description="The scope that holds it.")
    name: str = field(description="Unique in its scope.")
    state: SessionState = field(description="Where it stands.")
    title: str | None = field(description="As given.")
    metadata: JSON | None = field(description="As given.")
    idle_seconds: int | None = field(description="As given. Null follows the server's setting.")
    max_messages: int | None = field(description="As given. Null follows the server's setting.")
    message_count: int = field(description="Its turns, indexed or not.")
    created_at: datetime = field(description="When it first opened.")
    written_at: datetime = field(description="When it last opened or was written to.")
    closed_at: datetime | None = field(description="Null while it is open.")
    close_reason: CloseReason | None = field(description="Null while it is open.")
    archived_at: datetime | None = field(description="Null unless it is archived.")

    @staticmethod
    def of(session: domain.Session) -> "Session":
        return Session(
            **vars(session.terms),
            id=ID(session.id),
            scope=session.scope.path,
            name=session.name,
            state=session.state,
            message_count=session.messages,
            created_at=session.created_at,
            written_at=session.written_at,
            closed_at=session.closed_at,
            close_reason=session.close_reason,
            archived_at=session.archived_at,
        )

    @resolver("Its turns, in the order of `at`.")
    async def messages(
        self,
        info: Info,
        roles: _Roles = None,
        newest_first: NewestFirst = False,
        first: First = 20,
        after: After = None,
    ) -> Connection[Memory]:
        caller = info.context.caller
        window = caller.window("messages", first, after)
        page = await sessions.list_messages(
            caller, self.scope, self.name, roles, newest_first, window
        )
        return connection(page, Memory.of)


@strawberry.input(description="A turn of a conversation. It needs a text or parts.")
class MessageInput:
    role: Role = field(description="Whose turn it is.")
    text: str | None = field(default=None, description="Default: rendered from the parts.")
    parts: list[MessagePartInput] | None = field(default=None, description="Its structure.")
    speaker: str | None = field(default=None, description="Who said it. Default: the role.")
    at: datetime | None = field(default=None, description="When it was said. Default: now.")
    external_id: str | None = field(
        default=None, description="Unique in the scope. It makes the call safe to repeat."
    )
    tags: list[str] | None = field(default=None, description="Labels to filter by.")
    metadata: JSON | None = field(default=None, description="Any JSON. It is only ever data.")
    indexed: bool = field(default=True, description="False only keeps it: no model reads it.")

    def draft(self, session: str, now: datetime) -> Draft:
        given: dict[str, Any] = vars(self) | {"text": self.text or "", "session": session}
        return MemoryInput(**given).draft(now)


@strawberry.type
class SessionQueries:
    @resolver("Null if the scope has no such session.")
    async def session(
        self, info: Info, name: SessionName, scope: ScopePath = None
    ) -> Session | None:
        found = await sessions.get(info.context.caller, scope, name)
        return Session.of(found) if found else None

    @resolver("Sessions, the newest first.")
    async def sessions(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        states: Annotated[
            list[SessionState] | None, argument(description="Default: all but ARCHIVED.")
        ] = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Session]:
        caller = info.context.caller
        window = caller.window("sessions", first, after)
        page = await sessions.list_sessions(caller, scope, reach, states, window)
        return connection(page, Session.of)


@strawberry.type
class SessionMutations:
    @resolver("Opens a session, new or not. What is left out stays as it was.")
    async def open_session(
        self,
        info: Info,
        scope: ScopePath = None,
        name: Annotated[str | None, argument(description="Default: a random UUID.")] = None,
        title: Annotated[str | None, argument(description="For people.")] = None,
        metadata: Annotated[JSON | None, argument(description="Any JSON.")] = None,
        idle_seconds: Annotated[
            int | None, argument(description="It closes after this long unwritten. 0 is never.")
        ] = None,
        max_messages: Annotated[
            int | None, argument(description="It closes at this many since it opened. 0 is never.")
        ] = None,
    ) -> Session:
        terms = SessionTerms(
            title=title, metadata=metadata, idle_seconds=idle_seconds, max_messages=max_messages
        )
        return Session.of(await sessions.open_session(info.context.caller, scope, name, terms))

    @resolver("Like `remember`, for the turns of one session. It opens the session if need be.")
    async def add_messages(
        self,
        info: Info,
        session: SessionName,
        turns: Annotated[list[MessageInput], argument(name="messages", description="In order.")],
        scope: ScopePath = None,
        wait: Wait = True,
    ) -> RememberResult:
        caller = info.context.caller
        now = caller.now
        stored = await sessions.add(caller, scope, [t.draft(session, now) for t in turns], wait)
        return RememberResult(
            memories=[Memory.of(memory) for memory in stored], redacted=info.context.redacted
        )

    @resolver("Closes it, summarises it, and makes an episode of its task. Safe to repeat.")
    async def close_session(
        self, info: Info, name: SessionName, scope: ScopePath = None
    ) -> Session:
        return Session.of(await sessions.close(info.context.caller, scope, name))

    @resolver("Closes it if it is open, and takes it out of the default list.")
    async def archive_session(
        self, info: Info, name: SessionName, scope: ScopePath = None
    ) -> Session:
        return Session.of(await sessions.close(info.context.caller, scope, name, archive=True))

    @resolver("For good: the session, its working memory, and every memory that names it.")
    async def erase_session(
        self, info: Info, name: SessionName, scope: ScopePath = None
    ) -> EraseResult:
        return EraseResult.of(await sessions.erase(info.context.caller, scope, name))
