"""People's profiles."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.scopes import Reach
from graphql_api.arguments import Reaching, ScopePath
from graphql_api.context import Info
from graphql_api.facts import Fact
from graphql_api.resolver import resolver
from graphql_api.temporal_facts import TemporalFact
from services import profiles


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
        reach: Reaching = Reach.ANCESTORS,
        limit: Annotated[int, argument(description="The most items in each section.")] = 20,
    ) -> Profile | None:
        caller = info.context.caller
        found = await profiles.profile(caller, caller.reading(scope, reach), name, limit)
        if found is None:
            return None
        return Profile(
            name=found.name,
            aliases=found.aliases,
            attributes=list(map(Fact.of, found.attributes)),
            preferences=list(map(Fact.of, found.preferences)),
            people=list(map(Fact.of, found.people)),
            temporal_facts=list(map(TemporalFact.of, found.events)),
            markdown=found.markdown,
            truncated=found.truncated,
        )
