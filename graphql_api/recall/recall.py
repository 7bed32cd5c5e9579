"""Recall, and its reasons."""

from collections.abc import Sequence
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.types.nodes import SelectedField, Selection

from domain.core.checks import check_page_size
from domain.core.scopes import Reach
from domain.documents.documents import Document
from domain.events.activation import EdgeType, NodeKind
from domain.recall import recall as domain
from domain.recall.questions import Shape
from domain.recall.recall import Effort, Stage
from graphql_api.core.arguments import After, Limit, MinScore, QueryText, ReachArg, ScopePath
from graphql_api.core.connections import PageInfo
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.events import activation  # noqa: F401 (it describes EdgeType and NodeKind)
from graphql_api.memories.filters import FilterArg, filter_of
from graphql_api.memories.types import Fact, Memory
from graphql_api.recall.options import EffortArg, OptionsArg, options_of
from services.recall import explanation, recall

expose(
    Shape,
    "What sort of query it is. That shifts the stages' weights, and drops none.",
    name="QueryShape",
    IDENTIFIER="It has a file name, an error code or the like, so words count more.",
    TEMPORAL="It asks when, or names a date.",
    RELATIONAL="It reaches one thing through another, so activation spreads.",
    LIST="It asks for several things.",
    GENERAL="None of those.",
)


@strawberry.type(description="One reason for a hit's place.")
class Signal:
    name: str = field(description="Names may change between releases; stages stay.")
    stage: Stage = field(description="Its group.")
    effect: float = field(
        description="What it added, against the average candidate. May be negative."
    )
    share: float = field(description="Its part of all effects on this hit, by size. They sum to 1.")


@strawberry.type(description="A node on the way to a hit.")
class PathStep:
    id: ID = field(description="Its own id.")
    kind: NodeKind = field(description="What it is.")
    label: str = field(description="Its name, or the start of its text.")
    via: EdgeType | None = field(description="The edge that reached it. Null at the start.")


@strawberry.type(description="Why a hit ranked where it did.")
class HitExplanation:
    signals: list[Signal] = field(description="The largest first.")
    path: list[PathStep] = field(description="From a seed. Just the hit, if an index found it.")


@strawberry.type(description="A part of a memory, and where it is.")
class HitPassage:
    text: str = field(description="As it is in the memory.")
    uri: str | None = field(description="The path, if the memory is a document.")
    heading: str | None = field(description="The headings over it, as in `Backups > Restoring`.")


@strawberry.type(description="A memory that bears on the query.")
class Hit:
    hit: strawberry.Private[domain.Hit]
    result: strawberry.Private[explanation.SearchResult]
    score: float = field(description="From 0 to 1. It means the same from one query to the next.")
    excerpt: str = field(description="The part that matched, or all of a short memory.")
    times_said: int = field(description="How many copies of this statement the hit stands for.")

    @resolver("The excerpt, and then the other parts of a long memory that bear on the query.")
    def passages(self) -> list[HitPassage]:
        details = self.hit.memory.content.details
        uri = details.uri if isinstance(details, Document) else None
        return [
            HitPassage(text=each.text, uri=uri, heading=each.heading)
            for each in (self.hit.passage, *self.hit.further)
        ]

    @resolver("The memory.")
    def memory(self) -> Memory:
        return Memory.of(self.hit.memory)

    @resolver("Why it ranked here.")
    async def explain(self, info: Info) -> HitExplanation:
        path = await explanation.path_to(info.context.caller, self.result, self.hit.memory)
        return HitExplanation(
            signals=[Signal(**each._asdict()) for each in self.result.signals(self.hit.memory)],
            path=[
                PathStep(id=ID(label.id), kind=node.kind, label=label.text, via=via)
                for node, label, via in path
            ],
        )


@strawberry.type(description="A part of a recall's work. The searches overlap in time.")
class RecallStep:
    name: str = field(description="Such as keyword, embedding, vector, dates or ranking.")
    candidates: int = field(description="How many it found or handled.")
    milliseconds: float = field(description="How long it took.")


@strawberry.type(description="How a recall went.")
class RecallExplanation:
    shape: Shape = field(description="How the query was routed.")
    steps: list[RecallStep] = field(description="In the order in which they ended.")


@strawberry.type(description="A fact that a recall lit up.")
class ActivatedFact:
    level: float = field(description="From 0 to 1.")
    fact: Fact = field(description="The fact.")


@strawberry.type(description="What a query brought to mind.")
class Recall:
    recalled: strawberry.Private[recall.RecallPage]
    id: ID | None = field(description="For `feedback`. Null unless it was tracked.")
    hits: list[Hit] = field(description="Best first.")
    page_info: PageInfo = field(description="Paging reaches the first 1,000 hits.")
    keyword_only: bool = field(description="True when the embedder was down for this query.")

    @resolver("How it went.")
    def explain(self) -> RecallExplanation:
        steps = [RecallStep(**step._asdict()) for step in self.recalled.steps]
        return RecallExplanation(shape=self.recalled.shape, steps=steps)

    @resolver(
        "The facts that hold among those of the best hits, and those that activation reached."
    )
    async def facts(self, info: Info, limit: Limit = 10) -> list[ActivatedFact]:
        caller = info.context.caller
        check_page_size(limit, "limit", caller.limits)
        found = await explanation.activated_facts(caller, self.recalled.result, limit)
        return [ActivatedFact(level=level, fact=Fact.of(fact)) for fact, level in found]


@strawberry.type
class RecallQueries:
    @resolver("Best first. Reading changes no weight.")
    async def recall(
        self,
        info: Info,
        query: QueryText,
        scope: ScopePath = None,
        limit: Limit = 10,
        effort: EffortArg = Effort.FAST,
        reach: ReachArg = Reach.ANCESTORS,
        filter: FilterArg = None,
        min_score: MinScore = 0.0,
        options: OptionsArg = None,
        track: Annotated[
            bool, argument(description="Keeps it for `feedback` by its `id`. That is a write.")
        ] = False,
        after: After = None,
    ) -> Recall:
        selected = _names_in(info.selected_fields)
        found = await recall.recall(
            info.context.caller,
            scope,
            query,
            reach=reach,
            filter=filter_of(filter),
            options=options_of(options, effort),
            limit=limit,
            after=after,
            min_score=min_score,
            track=track,
            judged=min_score > 0 or "score" in selected,
            with_further="passages" in selected,
        )
        return Recall(
            recalled=found,
            id=ID(found.id) if found.id else None,
            hits=[
                Hit(
                    hit=hit,
                    result=found.result,
                    score=hit.score,
                    excerpt=hit.excerpt,
                    times_said=hit.times,
                )
                for hit in found.hits
            ],
            page_info=PageInfo(has_next_page=found.has_next, end_cursor=found.end_cursor),
            keyword_only=found.keyword_only,
        )


def _names_in(selections: Sequence[Selection]) -> set[str]:
    """Of all the fields that are asked for, so that no model runs for one that isn't."""
    own = {each.name for each in selections if isinstance(each, SelectedField)}
    return own.union(*(_names_in(each.selections) for each in selections))
