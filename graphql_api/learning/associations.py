"""Hebbian edges, and the shape of the graph."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.learning import associations as domain
from domain.learning.associations import AssociationKind
from domain.learning.hebbian import ActivationCause, EdgeState, EdgeTier, Potentiation, weight_at
from domain.memories.vitals import MemoryTier
from graphql_api.core.arguments import After, First, ReachArg, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from services.learning import associations

expose(
    AssociationKind,
    "What an edge joins.",
    ENTITIES="Two entities that occur together more than chance, or helped together.",
    MEMORIES="Two memories that helped together.",
    CUE="A question, and a memory that helped with it.",
    WARNING="A question, and a memory that misled.",
)
expose(
    EdgeTier,
    "How established an edge is. A higher tier fades more slowly.",
    name="AssociationTier",
    L1="New.",
    L2="Repeated, or confirmed by feedback.",
    L3="Strong, and used on more than one day.",
)
expose(
    Potentiation,
    "Long-term potentiation, which slows an edge's decay while it lasts.",
    NONE="It has none now.",
    BURST="It was used often in one day.",
    WEEKLY="It is used week after week.",
    FULL="It is in L3, and has been in use for a month.",
)

_ATTRACTING = [kind for kind in AssociationKind if kind is not AssociationKind.WARNING]


@strawberry.type(description="An entity, a memory or a question at the end of an edge.")
class AssociationEnd:
    id: ID = field(description="Its own id.")
    label: str = field(description="Its name, or the start of its text.")


@strawberry.type(description="A Hebbian edge.")
class Association:
    trace: strawberry.Private[EdgeState]
    id: ID = field(description="Made from its ends.")
    scope: str = field(description="The scope that learned it.")
    kind: AssociationKind = field(description="What it joins.")
    source: AssociationEnd = field(description="The question, if it has one.")
    target: AssociationEnd = field(description="The other end.")
    tier: EdgeTier = field(description="How established it is.")
    activations: int = field(description="Those that it remembers, since it formed.")
    formed_at: datetime = field(description="Its first activation.")
    activated_at: datetime = field(description="Its latest change.")
    fades_at: datetime = field(description="When it will be gone, unless it is used again.")

    @staticmethod
    def of(association: domain.Association) -> "Association":
        trace, source, target = association.trace, association.source, association.target
        return Association(
            trace=trace,
            id=ID(association.id),
            scope=association.scope.path,
            kind=association.kind,
            source=AssociationEnd(id=ID(source.id), label=source.label),
            target=AssociationEnd(id=ID(target.id), label=target.label),
            tier=trace.tier,
            activations=sum(
                pulse.cause is not ActivationCause.CONTRADICTED for pulse in trace.pulses
            ),
            formed_at=trace.pulses[0].at,
            activated_at=trace.pulses[-1].at,
            fades_at=trace.fades_at,
        )

    @resolver("After decay, at `at` (default: now). From 0 to 1, and 0 while it is absent.")
    def weight(
        self,
        info: Info,
        at: Annotated[datetime | None, argument(description="Past or future.")] = None,
    ) -> float:
        caller = info.context.caller
        if at is None:
            return self.trace.weight(caller.now)
        return weight_at(self.trace.pulses, at, caller.tuning.edges)

    @resolver("As of now.")
    def potentiation(self, info: Info) -> Potentiation:
        return self.trace.potentiation(info.context.caller.now)


@strawberry.type(description="Edges that are alike, as the jobs last wrote them down.")
class AssociationGroup:
    kind: AssociationKind = field(description="What they join.")
    tier: EdgeTier = field(description="Their tier.")
    potentiation: Potentiation = field(description="Their potentiation.")
    count: int = field(description="How many there are.")
    mean_weight: float = field(description="Their mean weight.")


@strawberry.type(description="How many memories are in one tier.")
class TierCount:
    tier: MemoryTier = field(description="The tier.")
    count: int = field(description="Its memories.")


@strawberry.type(description="The shape of what some scopes have learned.")
class GraphStats:
    memories: int = field(description="All memories.")
    tiers: list[TierCount] = field(description="The memories in each tier.")
    archived: int = field(description="Archived memories.")
    pinned: int = field(description="Pinned memories.")
    entities: int = field(description="All entities.")
    isolated_entities: int = field(description="Entities with no association.")
    max_degree: int = field(description="The most associations that one entity has.")
    associations: int = field(description="Hebbian edges that haven't faded.")
    groups: list[AssociationGroup] = field(
        description="Those edges by kind, tier and potentiation."
    )


@strawberry.type
class AssociationQueries:
    @resolver("Hebbian edges, strongest first.")
    async def associations(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: ReachArg = Reach.SCOPE,
        entity: Annotated[
            str | None, argument(description="Only those of this entity, by any of its names.")
        ] = None,
        memory_id: Annotated[ID | None, argument(description="Only those of this memory.")] = None,
        kinds: Annotated[
            list[AssociationKind] | None, argument(description="Default: all but WARNING.")
        ] = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Association]:
        caller = info.context.caller
        page = await associations.list_associations(
            caller,
            scope,
            reach,
            caller.window("associations", first, after),
            entity=entity,
            memory_id=memory_id,
            kinds=_ATTRACTING if kinds is None else kinds,
        )
        return connection(page, Association.of)

    @resolver("Counts of edges, entities and tiers.")
    async def graph_stats(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SCOPE
    ) -> GraphStats:
        found = await associations.statistics(info.context.caller, scope, reach)
        return GraphStats(
            memories=sum(found.tiers.values()),
            tiers=[TierCount(tier=tier, count=count) for tier, count in found.tiers.items()],
            archived=found.archived,
            pinned=found.pinned,
            entities=sum(found.degrees.values()),
            isolated_entities=found.degrees.get(0, 0),
            max_degree=max(found.degrees, default=0),
            associations=sum(group.count for group in found.edges),
            groups=[AssociationGroup(**vars(group)) for group in found.edges],
        )
