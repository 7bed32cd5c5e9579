"""graphql-core's executor, without its leak in subscriptions."""

from typing import Any

from graphql import Executor
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext


class ForgetfulExecutor(StrawberryGraphQLCoreExecutionContext):
    def build_per_event_executor(self, payload: object) -> Executor[Any]:
        """Each event adds to a cache of fields, which the next could never find there."""
        executor = super().build_per_event_executor(payload)
        executor._relevant_sub_fields = {}
        return executor
