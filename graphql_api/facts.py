"""Reading facts."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain import facts as domain
from domain.claims import FactType
from domain.scopes import Reach
from graphql_api.arguments import After, First, Limit, Reaching, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.memories import Memory
from graphql_api.resolver import resolver
from graphql_api.scalars import expose
from services import assertions, facts

expose(
    FactType,
    "What sort of fact it is.",
    PREFERENCE="What someone likes or dislikes.",
    CAPABILITY="What someone or something can do.",
    RELATIONSHIP="How it stands to a person, place or thing.",
    PROCEDURE="How something is done.",
    DEFINITION="What something is.",
    PATTERN="What happens habitually.",
)

FactId = Annotated[ID, argument(description="The fact's id.")]
AsOf = Annotated[datetime | None, argument(description="When they must hold. Default: now.")]
Predicates = Annotated[
    list[str] | None, argument(description="Any of these predicates, or of their phrases.")
]


@strawberry.type(description="A state that holds for a time, such as where someone lives.")
class Fact:
    id: ID = field(description="Made from its subject, predicate and object.")
    scope: str = field(description="The scope that holds it.")
    subject: str = field(description="The name of the entity that it is about.")
    subject_id: ID = field(description="That entity's id.")
    predicate: str = field(description="In snake case, and the same for paraphrases: 'lives_in'.")
    object: str = field(
        description="As written, without a leading article or preposition: 'Porto', 'green apples'."
    )
    object_id: ID | None = field(description="The object's id, if it is an entity.")
    negated: bool = field(description="True when it says that this is not so.")
    sentence: str = field(
        description="The fact in words, or the statement that made it, in quotation marks."
    )
    type: FactType = field(description="What sort of fact it is.")
    confidence: float = field(
        description="From 0 to 1. It rises with each source, and decays while none restates it."
    )
    support: int = field(description="How many memories and assertions state it.")
    valid_from: datetime | None = field(description="When it began to hold. Null when nobody said.")
    valid_to: datetime | None = field(description="When it stopped. Null while it holds.")
    learned_at: datetime = field(description="When its first source was stored.")
    closed_at: datetime | None = field(description="When we learned of `validTo`.")
    retracted_at: datetime | None = field(description="When a caller said that it was never so.")
    asserted: bool = field(description="A caller asserted it, so no extracted fact can close it.")
    authoritative: bool = field(description="Scopes below can't shadow it.")
    distilled: bool = field(description="Enough memories, said long enough ago, repeat it.")
    by_llm: bool = field(description="Only the configured LLM found it, and it may be wrong.")

    @staticmethod
    def of(fact: domain.Fact) -> "Fact":
        inner = ("position", "statement", "article")
        shown = {name: value for name, value in vars(fact).items() if name not in inner}
        shown.update(scope=fact.scope.path, sentence=fact.sentence)
        return Fact(**shown)

    @resolver("The memories that state it, the newest first.")
    async def sources(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Memory]:
        window = info.context.caller.window("memories", first, after)
        return connection(await info.context.load(facts.sources, self.id, window), Memory.of)


@strawberry.type(description="A fact that a traversal reached.")
class FactStep:
    fact: Fact = field(description="The fact.")
    hop: int = field(description="1 for a fact about an entity of the query.")


@strawberry.type(description="The facts around a query's entities.")
class FactTraversal:
    steps: list[FactStep] = field(description="The nearest first.")
    truncated: bool = field(description="Whether the limit left some out.")


@strawberry.type(description="How many facts of one type hold.")
class FactTypeCount:
    type: FactType = field(description="The type.")
    count: int = field(description="Its facts.")


@strawberry.type(description="Counts of facts.")
class FactStats:
    holding: int = field(description="Those that are neither closed nor retracted.")
    closed: int = field(description="Those that held once.")
    retracted: int = field(description="Those that a caller retracted.")
    mean_confidence: float | None = field(description="Of those that hold.")
    types: list[FactTypeCount] = field(description="Those that hold, by type.")


@strawberry.type
class FactQueries:
    @resolver(
        "The facts that hold at `asOf`, oldest first. With ancestors in reach, an inner fact "
        "shadows an outer one, unless the outer one is authoritative."
    )
    async def facts(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: Reaching = Reach.SCOPE,
        subject: Annotated[str | None, argument(description="The subject's name or alias.")] = None,
        entity: Annotated[
            str | None, argument(description="The name or alias of the subject or the object.")
        ] = None,
        query: Annotated[
            str | None,
            argument(description="Words to look for. Facts with more of them come first."),
        ] = None,
        predicates: Predicates = None,
        types: Annotated[list[FactType] | None, argument(description="Any of these types.")] = None,
        as_of: AsOf = None,
        known_at: Annotated[
            datetime | None,
            argument(description="Leaves out what was learned later. It is also `asOf`'s default."),
        ] = None,
        history: Annotated[
            bool, argument(description="Ignores `asOf`, and lists closed and retracted facts too.")
        ] = False,
        first: First = 20,
        after: After = None,
    ) -> Connection[Fact]:
        caller = info.context.caller
        wanted = domain.FactQuery(
            as_of=None if history else as_of or known_at or caller.now,
            known_at=known_at,
            predicates=predicates,
            types=types,
        )
        view, window = caller.reading(scope, reach), caller.window("facts", first, after)
        page = await facts.list_facts(
            caller, view, wanted, window, subject=subject, entity=entity, text=query
        )
        return connection(page, Fact.of)

    @resolver("Null when it doesn't exist or the key may not see it.")
    async def fact(self, info: Info, id: FactId) -> Fact | None:
        found = await assertions.by_id(info.context.caller, id)
        return Fact.of(found) if found else None

    @resolver("Walks the facts breadth first, from the entities that a query names.")
    async def traverse_facts(
        self,
        info: Info,
        query: Annotated[str, argument(description="Text that names entities.")],
        scope: ScopePath = None,
        reach: Reaching = Reach.ANCESTORS,
        hops: Annotated[int, argument(description="How far to go, up to 5.")] = 2,
        predicates: Predicates = None,
        as_of: AsOf = None,
        limit: Limit = 20,
    ) -> FactTraversal:
        caller = info.context.caller
        view = caller.reading(scope, reach)
        found, cut = await facts.traverse(
            caller, view, query, hops, predicates, as_of or caller.now, limit
        )
        return FactTraversal(
            steps=[FactStep(fact=Fact.of(f), hop=hop) for f, hop in found], truncated=cut
        )

    @resolver("Counts of facts.")
    async def fact_stats(
        self, info: Info, scope: ScopePath = None, reach: Reaching = Reach.SCOPE
    ) -> FactStats:
        found = await facts.statistics(info.context.caller, scope, reach)
        types = [FactTypeCount(type=type, count=count) for type, count in found.types.items()]
        return FactStats(
            holding=found.holding,
            closed=found.closed,
            retracted=found.retracted,
            mean_confidence=found.mean_confidence,
            types=types,
        )
