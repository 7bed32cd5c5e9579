"""Events and their dates, and people's profiles."""

import datetime
from datetime import date
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.knowledge import facts as domain
from domain.knowledge.dates import TemporalFactType
from graphql_api.core.arguments import After, First, ReachArg, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.memories.parts import DateSpan
from graphql_api.memories.types import Fact, Memory
from services.knowledge import facts, temporal_facts

expose(
    TemporalFactType,
    "How an event stands to the time at which it was told.",
    PLANNED="It was still to come.",
    OCCURRED="It had happened.",
    HISTORICAL="It had happened long before.",
    RECURRING="It happens again and again.",
)


@strawberry.type(description="An event that a memory tells of.")
class TemporalFact:
    id: ID = field(description="Made from its source and its words.")
    text: str = field(description="The words that tell it.")
    type: TemporalFactType = field(description="Whether it was planned or had happened.")
    when: DateSpan = field(description="When it happens.")
    time: datetime.time | None = field(description="The time of day as it was told, if it was.")
    dated: bool = field(
        description="False when no date was told, and `when` is the day it was said."
    )
    participants: list[str] = field(description="The names of the entities that take part.")
    source: Memory = field(description="The memory that tells it.")

    @staticmethod
    def of(event: domain.TemporalFact) -> "TemporalFact":
        return copy_as(
            TemporalFact, event, when=DateSpan.of(event.when), source=Memory.of(event.source)
        )


@strawberry.type
class TemporalFactQueries:
    @resolver(
        "Events, the earliest first, so `entity` gives that entity's timeline. Given a question "
        "such as 'When did Ana adopt the cat?', the best answer comes first."
    )
    async def temporal_facts(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: Annotated[
            Reach | None, argument(description="Default: ANCESTORS with a question, else SCOPE.")
        ] = None,
        query: Annotated[str | None, argument(description="A question.")] = None,
        entity: Annotated[
            str | None, argument(description="A participant's name or alias.")
        ] = None,
        keywords: Annotated[
            str | None, argument(description="Words that it must all have.")
        ] = None,
        types: Annotated[
            list[TemporalFactType] | None, argument(description="Any of these types.")
        ] = None,
        since: Annotated[
            date | None, argument(description="It lasts to this day or later.")
        ] = None,
        before: Annotated[date | None, argument(description="It starts before this day.")] = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[TemporalFact]:
        caller = info.context.caller
        page = await temporal_facts.list_events(
            caller,
            caller.reading(scope, reach or (Reach.SCOPE if query is None else Reach.ANCESTORS)),
            domain.TemporalQuery(types=types, since=since, before=before),
            caller.window("temporalFacts", first, after),
            question=query,
            entity=entity,
            keywords=keywords,
        )
        return connection(page, TemporalFact.of)


@strawberry.type(description="What is known of a person now. The surest facts come first.")
class Profile:
    name: str = field(description="Their fullest name.")
    aliases: list[str] = field(description="Their other names.")
    attributes: list[Fact] = field(description="What they are, have and do.")
    preferences: list[Fact] = field(description="What they like and dislike.")
    people: list[Fact] = field(description="Their ties to others, in both directions.")
    temporal_facts: list[TemporalFact] = field(
        description="What they did or plan, the latest first."
    )
    markdown: str = field(description="All of it as a document.")
    truncated: bool = field(description="Whether the limit left something out.")


@strawberry.type
class ProfileQueries:
    @resolver("A person's profile, read from the facts that hold. Null if nothing names them.")
    async def profile(
        self,
        info: Info,
        name: Annotated[
            str, argument(description="A name or an alias. A chat's speaker is often `user`.")
        ] = "user",
        scope: ScopePath = None,
        reach: ReachArg = Reach.ANCESTORS,
        limit: Annotated[int, argument(description="The most items in each section.")] = 20,
    ) -> Profile | None:
        caller = info.context.caller
        found = await facts.profile(caller, caller.reading(scope, reach), name, limit)
        if found is None:
            return None
        return copy_as(
            Profile,
            found,
            attributes=list(map(Fact.of, found.attributes)),
            preferences=list(map(Fact.of, found.preferences)),
            people=list(map(Fact.of, found.people)),
            temporal_facts=list(map(TemporalFact.of, found.events)),
        )
