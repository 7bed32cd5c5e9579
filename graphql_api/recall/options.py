"""How a caller may steer a recall."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field

from domain.events.activation import EdgeType
from domain.recall import recall as domain
from domain.recall.recall import Effort, SearchMode, Stage
from graphql_api.core.scalars import expose
from graphql_api.events import activation  # noqa: F401 (it describes EdgeType)

expose(
    Effort,
    "THOROUGH adds a reranker.",
    FAST="Ranks by one embedding. A small model sets the best hit's `score`, if that is read.",
    THOROUGH="A cross-encoder reads the best hits again. It is fetched on first use.",
)
expose(
    SearchMode,
    "Which indexes are searched.",
    HYBRID="Both.",
    KEYWORD="Words alone. No model runs.",
    VECTOR="Meaning alone.",
)
expose(
    Stage,
    "A group of signals in ranking.",
    name="RecallStage",
    VECTOR="Nearness in meaning.",
    KEYWORD="The query's words and phrases.",
    CONVERSATION="The turns around a memory, its session and its speaker.",
    DATES="The query's dates, against when a memory was said and the dates in it.",
    ENTITIES="The entities that a memory mentions.",
    FACTS="The facts and events that it states, and whether they still hold.",
    ASSOCIATIONS="Hebbian edges, as ways for activation. Its weight is only on or off.",
    SPREADING="The activation that a memory received.",
    SECOND_HOP="Likeness to the best of the first results.",
    PRIORS="Importance, salience, length and novelty.",
    FEEDBACK="What feedback taught.",
    RERANKER="The cross-encoder, with THOROUGH.",
)


@strawberry.input(description="How much a stage counts.")
class StageWeightInput:
    stage: Stage = field(description="The stage.")
    weight: float = field(description="From 0, which switches it off, to 10. The default is 1.")


@strawberry.input(description="Departures from the default ranking.")
class RecallOptions:
    mode: SearchMode = field(default=SearchMode.HYBRID, description="Which indexes are searched.")
    weights: list[StageWeightInput] | None = field(default=None, description="For some stages.")
    diversity: float = field(
        default=0.0, description="From 0 to 1: how much a hit loses for being like a better one."
    )
    recency_half_life_days: float | None = field(
        default=None, description="A hit scores half as much for being so much older."
    )
    hops: int | None = field(
        default=None,
        description="Edges that activation crosses, up to 5: a memory is two from another through "
        "an entity. Default: 4 for a RELATIONAL query, else 0.",
    )
    edge_types: list[EdgeType] | None = field(
        default=None, description="Those that it may cross. Default: all."
    )
    as_of: datetime | None = field(
        default=None, description="Only what was said by then, with the facts that held then."
    )
    include_archived: bool = field(
        default=False, description="Also finds archived memories, by their words."
    )


EffortArg = Annotated[Effort, argument(description="THOROUGH is better, and much slower.")]
OptionsArg = Annotated[RecallOptions | None, argument(description="Departures from the default.")]


def options_of(given: RecallOptions | None, effort: Effort) -> domain.RecallOptions:
    given = given or RecallOptions()
    weights = {each.stage: each.weight for each in given.weights or ()}
    others = {name: value for name, value in vars(given).items() if name != "weights"}
    return domain.RecallOptions(effort=effort, weights=weights, **others)
