"""The log of changes."""

from collections.abc import AsyncGenerator
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON

from domain.core.scopes import Reach
from domain.events import events as domain
from domain.events.events import EventType
from graphql_api.core.arguments import After, First, ReachArg, ScopePath, WriteReachArg
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver, subscription
from graphql_api.core.scalars import expose
from graphql_api.sockets import streamed
from services.events import events

expose(
    EventType,
    "What changed.",
    REMEMBERED="A memory was stored.",
    REVISED="A memory's content changed.",
    ENRICHED="A pending memory was finished.",
    ERASED="A memory was erased, or expired.",
    FACT_FORMED="A fact was first stated.",
    FACT_CLOSED="A fact stopped holding.",
    FACT_REOPENED="What had closed a fact went, and it holds again.",
    FACT_WITHDRAWN="A fact was retracted, or lost its last source.",
    FACT_DISTILLED="Several memories were found to repeat a fact.",
    FACT_FADED="Nothing has repeated a fact for so long that little confidence is left.",
    HELPED="Feedback called a memory helpful.",
    MISLED="Feedback called a memory misleading.",
    ACCESSED="Neutral feedback named a memory.",
    PROMOTED="A memory moved up a tier.",
    BOOSTED="A memory gained importance because an edge of its was promoted.",
    COMPENSATED="A memory gained importance because an entity of its lost its last edge.",
    ARCHIVED="A memory was archived.",
    UNARCHIVED="A memory came back from the archive.",
    EDGE_FORMED="An association was made.",
    EDGE_STRENGTHENED="An association was activated again.",
    EDGE_WEAKENED="Feedback, or the loss of a source, weakened an association.",
    EDGE_PROMOTED="An association reached a higher tier.",
    EDGE_POTENTIATED="An association gained long-term potentiation.",
    EDGE_FADED="An association has lost half of its weight since its last activation.",
    EDGE_PRUNED="An association faded away, or made room for others.",
    ENTITY_LINKED="An entity was linked to similar ones.",
    COMMUNITY_FORMED="A community of entities was found.",
    SESSION_OPENED="A session was opened, or opened again.",
    SESSION_CLOSED="A session was closed: on request, for being idle, or at its cap.",
    SESSION_ARCHIVED="A session was archived.",
    SUMMARISED="A summary of a session was stored.",
    DOCUMENT_WRITTEN="A document was stored or rewritten.",
    DOCUMENT_ERASED="A document was erased.",
    LAYERS_REFRESHED="An abstract and its overview were made anew.",
    EPISODE_FORMED="A closed session's working memory became an episode.",
    LESSON_LEARNED="An episode's lesson became a fact.",
    PROCEDURE_LEARNED="Actions that keep succeeding became a procedure.",
    OUTCOME_RECORDED="A use of a procedure was recorded.",
    CUSTOM="A caller logged it with `logEvent`.",
)


@strawberry.type(
    description="A change, logged in the transaction that made it. Only a CUSTOM one holds text."
)
class Event:
    type: EventType = field(description="What changed.")
    subject_id: ID = field(description="The id of what changed. A CUSTOM event has its own.")
    scope: str = field(description="Where.")
    at: datetime = field(description="When.")
    name: str | None = field(description="A CUSTOM event's name.")
    data: JSON | None = field(description="A CUSTOM event's data.")
    cursor: str = field(description="Pass it as `after`, to the query or the subscription.")

    @staticmethod
    def of(event: domain.Event) -> "Event":
        return copy_as(Event, event, cursor=event.position.cursor)


@strawberry.input(description="Every field that is given must match.")
class EventFilter:
    types: list[EventType] | None = field(default=None, description="Any of these types.")
    subject_id: ID | None = field(default=None, description="About this memory, fact or other.")
    names: list[str] | None = field(default=None, description="CUSTOM, with any of these names.")
    since: datetime | None = field(default=None, description="At this time or later.")
    before: datetime | None = field(default=None, description="Before this time.")


EventFilterArg = Annotated[EventFilter | None, argument(description="Only events that match.")]


def _filter_of(given: EventFilter | None) -> domain.EventFilter:
    given = given or EventFilter()
    return domain.EventFilter(
        types=given.types,
        subject_id=given.subject_id,
        names=given.names,
        period=domain.ReportPeriod(given.since, given.before),
    )


@strawberry.type
class EventQueries:
    @resolver(
        "Changes in the order of their commits. A cursor resumes without gaps, or fails with "
        "CURSOR_EXPIRED."
    )
    async def events(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        filter: EventFilterArg = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Event]:
        caller = info.context.caller
        window = caller.window(domain.LISTING, first, after)
        page = await events.list_events(caller, scope, reach, _filter_of(filter), window)
        return connection(page, Event.of)

    @resolver("The end of the log. As `after`, it gives every event from now on, and no other.")
    async def event_cursor(self, info: Info) -> str:
        return await events.latest_cursor(info.context.caller)


@strawberry.type
class EventMutations:
    @resolver("Adds an event of your own to the log, of the type CUSTOM.")
    async def log_event(
        self,
        info: Info,
        name: Annotated[str, argument(description='What to filter by, such as "deploy".')],
        data: Annotated[
            JSON | None, argument(description="Any JSON within the limits of metadata.")
        ] = None,
        scope: ScopePath = None,
    ) -> Event:
        return Event.of(await events.log_event(info.context.caller, scope, name, data))

    @resolver("Deletes events, and returns how many. What they describe stays.")
    async def clear_events(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: WriteReachArg = Reach.SCOPE,
        before: Annotated[
            datetime | None, argument(description="Only those before this time. Default: all.")
        ] = None,
    ) -> int:
        return await events.clear_events(info.context.caller, scope, reach, before)


@strawberry.type
class EventSubscriptions:
    @subscription("Changes as they commit, on any server, in order and each once.")
    def events(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SUBTREE,
        filter: EventFilterArg = None,
        after: Annotated[
            str | None, argument(description="An event's `cursor`. Default: from now on.")
        ] = None,
    ) -> AsyncGenerator[Event, None]:
        tail = events.tail(info.context.caller, scope, reach, _filter_of(filter), after)
        return streamed(info, tail, Event.of)
