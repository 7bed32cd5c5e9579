"""Summaries of sessions."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.documents.summaries import Summary
from domain.memories import memories
from domain.memories.kinds import Author
from graphql_api.core.arguments import (
    After,
    First,
    Limit,
    QueryText,
    ReachArg,
    ScopePath,
    SessionName,
)
from graphql_api.core.connections import Connection, PageInfo, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.memories.types import Memory
from services.documents import summary_requests


@strawberry.type(description="The gist of a session, or of a stretch of it.")
class SessionSummary:
    id: ID = field(description="Its memory's id.")
    session: str | None = field(description="The session that it is about.")
    text: str = field(description="The summary.")
    key_facts: list[str] = field(description="What its messages state, or what the caller gave.")
    closing: bool = field(description="True for the one of the whole session, made as it closed.")
    message_count: int = field(description="How many messages it was made from or covers.")
    since: datetime | None = field(description="When the first of those was said.")
    until: datetime = field(description="When the last was said, or else when it was stored.")
    author: Author = field(description="Who put it into words.")
    memory: Memory = field(description="The memory that it is, with its `sources`.")

    @staticmethod
    def of(memory: memories.Memory) -> "SessionSummary":
        content = memory.content
        details = content.details if isinstance(content.details, Summary) else Summary()
        return SessionSummary(
            id=ID(memory.id),
            session=content.session,
            text=content.text,
            key_facts=list(details.key_facts),
            closing=details.closing,
            message_count=details.messages,
            since=details.since,
            until=content.at,
            author=content.author,
            memory=Memory.of(memory),
        )


@strawberry.type(description="A summary that bears on the query.")
class SummaryHit:
    score: float = field(description="From 0 to 1, as in `recall`.")
    summary: SessionSummary = field(description="The summary.")


@strawberry.type(description="The summaries that a query brought to mind.")
class SummarySearch:
    hits: list[SummaryHit] = field(description="Best first.")
    page_info: PageInfo = field(description="Paging reaches the first 1,000 hits.")


@strawberry.input(description="A caller's own summary.")
class SummaryInput:
    session: str = field(description="The session that it is about.")
    text: str = field(description="Stored exactly.")
    key_facts: list[str] | None = field(default=None, description="Stored with it.")
    covers: list[ID] | None = field(
        default=None, description="Messages of the session, which then count as summarised."
    )
    external_id: str | None = field(
        default=None, description="Makes a retry safe. Other content under it is a revision."
    )


@strawberry.type
class SummaryQueries:
    @resolver("A session's summaries, generated or stored, the latest first.")
    async def summaries(
        self,
        info: Info,
        session: SessionName,
        scope: ScopePath = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[SessionSummary]:
        caller = info.context.caller
        window = caller.window("summaries", first, after)
        page = await summary_requests.of_session(caller, scope, session, window)
        return connection(page, SessionSummary.of)

    @resolver("Recalls summaries, across sessions.")
    async def search_summaries(
        self,
        info: Info,
        query: QueryText,
        scope: ScopePath = None,
        except_session: Annotated[
            str | None, argument(description="A session to leave out, such as the current one.")
        ] = None,
        reach: ReachArg = Reach.ANCESTORS,
        limit: Limit = 5,
        after: After = None,
    ) -> SummarySearch:
        found = await summary_requests.search(
            info.context.caller,
            scope,
            query,
            reach=reach,
            except_session=except_session,
            limit=limit,
            after=after,
        )
        return SummarySearch(
            hits=[
                SummaryHit(score=h.score, summary=SessionSummary.of(h.memory)) for h in found.hits
            ],
            page_info=PageInfo(has_next_page=found.has_next, end_cursor=found.end_cursor),
        )


@strawberry.type
class SummaryMutations:
    @resolver(
        "Summarises every unsummarised message now, the latest too, "
        "and returns the first page of `summaries`."
    )
    async def summarise_session(
        self, info: Info, name: SessionName, scope: ScopePath = None, first: First = 20
    ) -> Connection[SessionSummary]:
        caller = info.context.caller
        window = caller.window("summaries", first, None)
        page = await summary_requests.summarise(caller, scope, name, window)
        return connection(page, SessionSummary.of)

    @resolver("Stores the caller's own summary, which stays when its messages are erased.")
    async def save_summary(
        self,
        info: Info,
        summary: Annotated[SummaryInput, argument(description="What to store.")],
        scope: ScopePath = None,
    ) -> SessionSummary:
        stored = await summary_requests.store_own(
            info.context.caller,
            scope,
            summary.session,
            summary.text,
            key_facts=summary.key_facts or (),
            covers=summary.covers or (),
            external_id=summary.external_id,
        )
        return SessionSummary.of(stored)
