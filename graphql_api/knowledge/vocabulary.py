"""Entity patterns, predicates and calendars."""

from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.core import calendars
from domain.core.calendars import DateOrder
from domain.knowledge import claims
from domain.knowledge import vocabulary as domain
from domain.knowledge.claims import FactType
from graphql_api.core.arguments import ScopePath
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from services.knowledge import vocabulary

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
    def of(known: claims.Predicate) -> "Predicate":
        return copy_as(Predicate, known, single_valued=known.single)


expose(
    DateOrder,
    "The order of a date in figures, such as 4/5/27.",
    DMY="Day, month, year.",
    MDY="Month, day, year.",
    YMD="Year, month, day.",
)


@strawberry.type(description="What a scope, or its nearest ancestor, has set.")
class Calendar:
    time_zone: str | None = field(description="Such as Europe/Lisbon or +05:30.")
    date_order: DateOrder | None = field(description="Without one, 4/5/27 gets both readings.")

    @staticmethod
    def of(calendar: calendars.Calendar) -> "Calendar":
        return Calendar(time_zone=calendar.zone, date_order=calendar.date_order)


@strawberry.type(
    description="What is in force in a scope: its own, its ancestors' and the built-in."
)
class Vocabulary:
    patterns: list[EntityPattern] = field(description="The entity patterns.")
    predicates: list[Predicate] = field(description="The predicates, by name.")
    calendar: Calendar = field(description="How days are counted, and dates are written.")


@strawberry.type(description="What a change of patterns set in motion.")
class EntityPatternResult:
    pending: int = field(description="Stored memories that match. They are being read again.")


@strawberry.type
class VocabularyQueries:
    @resolver("A scope's entity patterns, predicates and calendar.")
    async def vocabulary(self, info: Info, scope: ScopePath = None) -> Vocabulary:
        terms = await vocabulary.read(info.context.caller, scope)
        return Vocabulary(
            patterns=[EntityPattern(**vars(each)) for each in terms.patterns],
            predicates=[Predicate.of(each) for each in vocabulary.predicates_of(terms)],
            calendar=Calendar.of(await vocabulary.calendar(info.context.caller, scope)),
        )


@strawberry.type
class VocabularyMutations:
    @resolver(
        "Sets the calendar for what is said and asked from now on, in a scope and below it. A "
        "call's own headers X-Synaptome-Time-Zone and X-Synaptome-Date-Order outrank it."
    )
    async def set_calendar(
        self,
        info: Info,
        time_zone: Annotated[
            str | None, argument(description="Such as Europe/Lisbon. Null inherits it.")
        ] = None,
        date_order: Annotated[DateOrder | None, argument(description="Null inherits it.")] = None,
        scope: ScopePath = None,
    ) -> Calendar:
        caller = info.context.caller
        return Calendar.of(await vocabulary.set_calendar(caller, scope, time_zone, date_order))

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
