"""Callers' own word on facts."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.knowledge.claims import FactType
from graphql_api.core.arguments import ScopePath
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.knowledge.facts import FactId
from graphql_api.memories.types import Fact
from services.knowledge import assertions


@strawberry.input(description="A fact that the caller vouches for.")
class FactInput:
    subject: str = field(description="An entity's name. It is made if it is new.")
    predicate: str = field(description="Any, such as 'lives_in' or 'moved to'.")
    object: str = field(description="The value.")
    negated: bool = field(default=False, description="True to say that this is not so.")
    type: FactType | None = field(default=None, description="Default: the predicate's.")
    confidence: float = field(default=1.0, description="From 0 to 1.")
    valid_from: datetime | None = field(default=None, description="Default: now.")
    valid_to: datetime | None = field(default=None, description="Default: until further notice.")
    authoritative: bool = field(default=False, description="Keeps scopes below from shadowing it.")


@strawberry.type
class AssertionMutations:
    @resolver("States a fact. While it holds, extracted facts that contradict it don't.")
    async def assert_fact(
        self,
        info: Info,
        fact: Annotated[FactInput, argument(description="What is so.")],
        scope: ScopePath = None,
    ) -> Fact:
        statement = assertions.AssertionInput(**vars(fact))
        return Fact.of(await assertions.assert_fact(info.context.caller, scope, statement))

    @resolver("Retracts a fact, and asserts it with these values in place of its own.")
    async def correct_fact(
        self,
        info: Info,
        id: FactId,
        object: Annotated[str | None, argument(description="The right value.")] = None,
        valid_from: Annotated[datetime | None, argument(description="When it began.")] = None,
        valid_to: Annotated[datetime | None, argument(description="When it ended.")] = None,
    ) -> Fact:
        return Fact.of(
            await assertions.correct(info.context.caller, id, object, valid_from, valid_to)
        )

    @resolver("Adds a source that says a fact holds now. Later news can still close it.")
    async def reinforce_fact(
        self,
        info: Info,
        id: FactId,
        idempotency_key: Annotated[
            str | None, argument(description="A repeat with the same key counts once.")
        ] = None,
    ) -> Fact:
        return Fact.of(await assertions.reinforce(info.context.caller, id, idempotency_key))

    @resolver("Says that a fact was never so. What it had closed holds again; its memories stay.")
    async def retract_fact(self, info: Info, id: FactId) -> Fact:
        return Fact.of(await assertions.retract(info.context.caller, id))
