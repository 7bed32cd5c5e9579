"""The log of changes."""

from datetime import datetime

import strawberry
from strawberry import ID, field

from domain import events as domain
from domain.events import EventType
from domain.scopes import Reach
from graphql_api.arguments import After, First, Reaching, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.resolver import resolver
from graphql_api.scalars import expose
from services import events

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
    RESTORED="A memory came back from the archive.",
    EDGE_FORMED="An association was made.",
    EDGE_STRENGTHENED="An association was activated again.",
    EDGE_WEAKENED="Feedback, or the loss of a source, weakened an association.",
    EDGE_PROMOTED="An association reached a higher tier.",
    EDGE_POTENTIATED="An association gained long-term potentiation.",
    EDGE_FADED="An association has lost half of its weight since its last activation.",
    EDGE_PRUNED="An association faded away, or made room for others.",
    ENTITY_LINKED="An entity was linked to similar ones.",
    COMMUNITY_FORMED="A community of entities was found.",
)


@strawberry.type(description="A change, logged in the transaction that made it. It holds no text.")
class Event:
    type: EventType = field(description="What changed.")
    subject_id: ID = field(description="The id of what changed.")
    scope: str = field(description="Where.")
    at: datetime = field(description="When.")

    @staticmethod
    def of(event: domain.Event) -> "Event":
        return Event(
            type=event.type, subject_id=ID(event.subject_id), scope=event.scope.path, at=event.at
        )


@strawberry.type
class EventQueries:
    @resolver("Changes in the order of their commits. A cursor resumes without gaps.")
    async def events(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: Reaching = Reach.SCOPE,
        first: First = 20,
        after: After = None,
    ) -> Connection[Event]:
        caller = info.context.caller
        window = caller.window("events", first, after)
        return connection(await events.list_events(caller, scope, reach, window), Event.of)
