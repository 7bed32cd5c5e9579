"""Feedback."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.learning.feedback import Feedback, Verdict
from graphql_api.core.arguments import ScopePath
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from services.learning import feedback

expose(
    Verdict,
    "How something served a query.",
    HELPFUL="It ranks higher for questions like this one.",
    MISLEADING="It ranks lower for questions like this one.",
    NEUTRAL="Only an access is recorded.",
)


@strawberry.type(description="What feedback changed.")
class FeedbackResult:
    strengthened: int = field(description="Memories and edges that helpful feedback moved.")
    weakened: int = field(description="Memories and edges that misleading feedback moved.")
    memories: int = field(description="Memories that were judged, with those behind facts.")
    repeated: bool = field(
        description="True if its `idempotencyKey` was known. The counts are then the first call's."
    )


@strawberry.type
class FeedbackMutations:
    @resolver(
        "How these memories served this query. A repeat with the same `idempotencyKey` counts once."
    )
    async def feedback(
        self,
        info: Info,
        verdict: Annotated[Verdict, argument(description="For all that is named.")],
        scope: ScopePath = None,
        query: Annotated[
            str | None, argument(description="Without one, it bears a little on every query.")
        ] = None,
        memory_ids: Annotated[list[ID], argument(description="Whole ids.")] = [],  # noqa: B006
        fact_ids: Annotated[
            list[ID] | None, argument(description="Their newest memories are judged too.")
        ] = None,
        entity_ids: Annotated[
            list[ID] | None,
            argument(description="Their edges to each other and to the query's entities move."),
        ] = None,
        recall_id: Annotated[
            ID | None,
            argument(
                description="A tracked recall of this scope. It gives the query, "
                "and its hits unless ids are given."
            ),
        ] = None,
        idempotency_key: Annotated[
            str | None, argument(description="Unique in the scope, and remembered for 30 days.")
        ] = None,
    ) -> FeedbackResult:
        given = Feedback(
            verdict=verdict,
            query=query,
            recall_id=recall_id,
            memory_ids=memory_ids,
            fact_ids=fact_ids or (),
            entity_ids=entity_ids or (),
            idempotency_key=idempotency_key,
        )
        return FeedbackResult(**vars(await feedback.learn(info.context.caller, scope, given)))
