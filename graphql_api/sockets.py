"""What operations on a WebSocket need beyond those over HTTP."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import TypeVar

from graphql import GraphQLError
from strawberry.schema.schema import StreamResult
from strawberry.subscriptions.protocols.graphql_transport_ws.handlers import (
    BaseGraphQLTransportWSHandler,
    Operation,
)

from domain.core.errors import LimitExceeded
from graphql_api.core.context import Info
from graphql_api.core.errors import extensions_of
from graphql_api.guard import Credentials

Item = TypeVar("Item")
Shown = TypeVar("Shown")


async def streamed(
    info: Info, items: AsyncGenerator[Item, None], present: Callable[[Item], Shown]
) -> AsyncGenerator[Shown, None]:
    caller = info.context.caller
    try:
        with caller.resources.admission.subscribers.held(caller.key.tenant):
            async with aclosing(items):
                async for item in items:
                    info.context.renew()
                    yield present(item)
                    # Sending rarely waits, so a long backlog would otherwise hold the event loop.
                    await asyncio.sleep(0)
    except Exception as error:
        # With a path it is classified, and masked, as a resolver's error is.
        raise GraphQLError(str(error), path=[info.path.key], original_error=error) from error


class SocketHandler(BaseGraphQLTransportWSHandler[Credentials, None]):
    """Strawberry answers a limit that is met before execution without a code, or not at all."""

    async def _send_result_stream(
        self, operation: Operation[Credentials, None], result_source: StreamResult
    ) -> None:
        try:
            # This one and those before it: later ones may be registered already.
            place = list(self.operations).index(operation.id) + 1
            limits = self.context.resources.limits
            limits.check("socket_operations", place, "The number of operations on this socket")
            await super()._send_result_stream(operation, result_source)
        except LimitExceeded as error:
            refusal = GraphQLError(str(error), extensions=extensions_of(error))
            await operation.send_initial_errors([refusal])
