"""Entity patterns and predicates."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from domain import predicates
from domain import vocabulary as domain
from domain.claims import FactType
from graphql_api.arguments import ScopePath
from graphql_api.context import Info
from graphql_api.resolver import resolver
from services import vocabulary

Pattern = Annotated[str, argument(description="An RE2 expression, such as `TICKET-\\d+`.")]


@strawberry.type(description="Text that is an entity wherever it appears.")
class EntityPattern:
    pattern: str = field(description="An RE2 expression.")
    type: str = field(description="The type of the entities that it finds.")


@strawberry.type(description="A predicate whose meaning is known.")
class Predicate:
    name: str = field(description="In snake case.")
    single_valued: bool = field(description="Whether a new value closes the old one.")
    type: FactType = field(description="The type of its facts.")
    phrases: list[str] = field(description="Other ways to say it.")

    @staticmethod
    def of(known: predicates.Predicate) -> "Predicate":
        return Predicate(
            name=known.name,
            single_valued=known.single,
            type=known.type,
            phrases=list(known.phrases),
        )


@strawberry.type(
    description="What is in force in a scope: its own, its ancestors' and the built-in."
)
class Vocabulary:
    patterns: list[EntityPattern] = field(description="The entity patterns.")
    predicates: list[Predicate] = field(description="The predicates, by name.")


@strawberry.type(description="What a change of patterns set in motion.")
class EntityPatternResult:
    pending: int = field(description="Stored memories that match. They are being read again.")


@strawberry.type
class VocabularyQueries:
    @resolver("A scope's entity patterns and predicates.")
    async def vocabulary(self, info: Info, scope: ScopePath = None) -> Vocabulary:
        terms = await vocabulary.read(info.context.caller, scope)
        return Vocabulary(
            patterns=[EntityPattern(**vars(each)) for each in terms.patterns],
            predicates=[Predicate.of(each) for each in vocabulary.predicates_of(terms)],
        )


@strawberry.type
class VocabularyMutations:
    @resolver("Makes what a pattern matches an entity, in a scope and below it.")
    async def add_entity_pattern(
        self,
        info: Info,
        pattern: Pattern,
        type: Annotated[str, argument(description="Any type, such as TICKET.")],
        scope: ScopePath = None,
    ) -> EntityPatternResult:
        added = domain.EntityPattern(pattern, type)
        return EntityPatternResult(
            pending=await vocabulary.add_pattern(info.context.caller, scope, added)
        )

    @resolver("Takes a scope's pattern back, with the entities that only it found.")
    async def remove_entity_pattern(
        self, info: Info, pattern: Pattern, scope: ScopePath = None
    ) -> EntityPatternResult:
        return EntityPatternResult(
            pending=await vocabulary.remove_pattern(info.context.caller, scope, pattern)
        )

    @resolver(
        "Declares or redeclares a predicate for a scope and below it, and recomputes its facts."
    )
    async def declare_predicate(
        self,
        info: Info,
        name: Annotated[str, argument(description="Such as 'drives' or 'reports_to'.")],
        single_valued: Annotated[bool, argument(description="Whether a new value closes the old.")],
        phrases: Annotated[
            list[str] | None, argument(description="Other predicates that mean the same.")
        ] = None,
        type: Annotated[FactType | None, argument(description="The type of its facts.")] = None,
        scope: ScopePath = None,
    ) -> Predicate:
        caller = info.context.caller
        return Predicate.of(
            await vocabulary.declare_predicate(
                caller, scope, name, single_valued, phrases or (), type
            )
        )
