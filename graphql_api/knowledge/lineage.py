"""Causal links."""

from enum import Enum
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.knowledge.lineage import LinkStatus, Relation
from graphql_api.core.arguments import ReachArg, ScopePath
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.memories.types import Memory
from services.knowledge import lineage


class LineageDirection(Enum):
    CAUSES = (False,)
    EFFECTS = (True,)
    BOTH = (False, True)


expose(
    LineageDirection, "Which way to follow links.", CAUSES="Back.", EFFECTS="On.", BOTH="Both ways."
)
expose(
    Relation,
    "How a link's source bears on its target. It reads 'source CAUSED target'.",
    name="LinkRelation",
    CAUSED="It brought the target about.",
    RESOLVED_BY="The target settled it.",
    INFORMED="The target drew on it.",
    TRIGGERED="It prompted the target.",
    SUPERSEDED_BY="The target replaced it.",
    RELATED_TO="They share a subject, and no cause is claimed.",
)
expose(
    LinkStatus,
    "Who vouches for a link.",
    INFERRED="Nobody. It is inferred again when its memories change.",
    CONFIRMED="A caller added or confirmed it.",
    REJECTED="A caller rejected it, and it is never inferred again.",
)

MemoryId = Annotated[ID, argument(description="A memory's whole id.")]
SourceId = Annotated[ID, argument(description="The whole id of the cause.")]
TargetId = Annotated[ID, argument(description="The whole id of the effect.")]


@strawberry.type(description="A causal link between two memories of one scope.")
class Link:
    source: Memory = field(description="The cause.")
    relation: Relation = field(description="How it bears on the target.")
    target: Memory = field(description="The effect.")
    confidence: float = field(description="From 0 to 1.")
    status: LinkStatus = field(description="Who vouches for it.")
    earlier: list[str] = field(
        description="The source's statements that the judge of changes found out of date. "
        "Empty for any other link."
    )
    later: str | None = field(description="The target's statement that replaced them.")
    depth: int = field(description="1 for a link of the memory that was asked about.")

    @staticmethod
    def of(step: lineage.LineageStep) -> "Link":
        replacement = step.link.replacement
        return Link(
            source=Memory.of(step.source),
            relation=step.link.relation,
            target=Memory.of(step.target),
            confidence=step.link.confidence,
            status=step.link.status,
            earlier=list(replacement.earlier) if replacement else [],
            later=replacement.later if replacement else None,
            depth=step.depth,
        )


@strawberry.type(description="The links that lead to or from a memory.")
class Lineage:
    links: list[Link] = field(description="The nearest first.")
    truncated: bool = field(description="Whether the limit left some out.")


@strawberry.type(description="Where a chain of causes begins.")
class RootCause:
    memory: Memory = field(description="The first cause.")
    links: list[Link] = field(description="The chain, from the memory asked about back to it.")


@strawberry.type(description="How many links have one relation and status.")
class LinkCount:
    relation: Relation = field(description="The relation.")
    status: LinkStatus = field(description="The status.")
    count: int = field(description="Their number.")
    mean_confidence: float = field(description="Their mean confidence.")


@strawberry.type
class LineageQueries:
    @resolver("Traces a memory's causes or effects.")
    async def lineage(
        self,
        info: Info,
        id: MemoryId,
        direction: Annotated[
            LineageDirection, argument(description="Which way.")
        ] = LineageDirection.BOTH,
        depth: Annotated[int, argument(description="The most links in a row.")] = 5,
        limit: Annotated[int, argument(description="The most links in all.")] = 20,
    ) -> Lineage:
        steps, cut = await lineage.trace(info.context.caller, id, direction.value, depth, limit)
        return Lineage(links=[Link.of(step) for step in steps], truncated=cut)

    @resolver("Follows the surest cause back as far as it goes. Null when there is none.")
    async def root_cause(self, info: Info, id: MemoryId) -> RootCause | None:
        links = [Link.of(step) for step in await lineage.root_cause(info.context.caller, id)]
        return RootCause(memory=links[-1].source, links=links) if links else None

    @resolver("Counts of links.")
    async def lineage_stats(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SCOPE
    ) -> list[LinkCount]:
        found = await lineage.statistics(info.context.caller, scope, reach)
        return [LinkCount(**vars(each)) for each in found]


@strawberry.type
class LineageMutations:
    @resolver("Links two memories, in place of any link or rejection between them.")
    async def add_link(
        self,
        info: Info,
        source_id: SourceId,
        relation: Annotated[Relation, argument(description="How it bears on the target.")],
        target_id: TargetId,
    ) -> Link:
        caller = info.context.caller
        return Link.of(
            await lineage.judge(caller, source_id, target_id, relation, LinkStatus.CONFIRMED)
        )

    @resolver("Vouches for an inferred link, so that it stays.")
    async def confirm_link(self, info: Info, source_id: SourceId, target_id: TargetId) -> Link:
        caller = info.context.caller
        return Link.of(
            await lineage.judge(caller, source_id, target_id, None, LinkStatus.CONFIRMED)
        )

    @resolver("Removes a link, and keeps it from being inferred again.")
    async def reject_link(self, info: Info, source_id: SourceId, target_id: TargetId) -> Link:
        caller = info.context.caller
        return Link.of(await lineage.judge(caller, source_id, target_id, None, LinkStatus.REJECTED))
