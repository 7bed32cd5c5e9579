"""What feedback has said of a memory, and of a scope."""

import strawberry
from strawberry import field

from domain.learning import feedback as domain
from domain.learning.feedback import Trait
from graphql_api.core.copying import copy_as
from graphql_api.core.scalars import expose

expose(
    Trait,
    "Something that a judged memory may have.",
    ANY="Every memory has it.",
    MATCHING="It has at least half of the query's words.",
    RECENT="It was said in the last week.",
    IMPORTANT="Its importance is 0.5 or more.",
)


@strawberry.type(description="One scope's feedback on one memory.")
class Reputation:
    helpful: int = field(description="Times that it helped.")
    misleading: int = field(description="Times that it misled.")
    accesses: int = field(description="All feedback on it, neutral included.")
    momentum: float = field(description="From -1 to 1: recent verdicts count most, and it fades.")
    velocity: float = field(description="Helpful verdicts a day, of late.")
    velocity_boost: float = field(description="The bounded boost that its velocity earns.")

    @staticmethod
    def of(reputation: domain.Reputation, settings: domain.FeedbackSettings) -> "Reputation":
        return copy_as(
            Reputation,
            reputation,
            accesses=reputation.helpful + reputation.misleading + reputation.neutral,
            velocity_boost=reputation.velocity_boost(settings),
        )


@strawberry.type(description="A Beta distribution: how often memories with a trait were helpful.")
class Posterior:
    trait: Trait = field(description="Ranking lifts a trait by how far its mean is above ANY's.")
    alpha: float = field(description="Helpful verdicts, and the prior.")
    beta: float = field(description="Misleading verdicts, and the prior.")
    mean: float = field(description="From 0 to 1.")

    @staticmethod
    def of(posterior: domain.Posterior) -> "Posterior":
        return Posterior(**posterior._asdict(), mean=posterior.mean)
