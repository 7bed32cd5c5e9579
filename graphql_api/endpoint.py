"""The ASGI endpoint: admission, the body's limit, and errors in GraphQL's shape."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from cross_web import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError
from strawberry.http import GraphQLHTTPResponse
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types import ExecutionResult

from domain.core.errors import (
    InvalidInput,
    SetupError,
    SynaptomeError,
    TurnedAway,
    Unauthenticated,
    Unavailable,
)
from graphql_api.core.errors import refusal
from graphql_api.guard import Credentials
from graphql_api.schema import schema
from graphql_api.sockets import SocketHandler
from services.core.keys import admit, authenticate
from services.resources import Resources


class Endpoint(GraphQL[Credentials, None]):
    graphql_transport_ws_handler_class = SocketHandler

    def __init__(
        self,
        resources: Resources,
        allowed_origins: Sequence[str],
        graphiql: Callable[[Request], Response],
    ) -> None:
        super().__init__(
            schema,
            allow_queries_via_get=False,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            allowed_origins=allowed_origins,
            max_subscriptions_per_connection=None,  # SocketHandler has a limit with a code.
        )
        self._resources, self._graphiql = resources, graphiql

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await super().__call__(scope, receive, send)
        try:
            response = await self._answer(self._bounded(scope, receive))
        except ClientDisconnect:
            return None
        except HTTPException as error:
            response = refusal(InvalidInput(error.reason), error.status_code)
        except (SetupError, SynaptomeError) as error:
            response = refusal(error)
        return await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        if request.method == "GET":  # It can only fetch GraphiQL.
            return await self.run(request)
        # Before the body is read, so that one that waits its turn takes no memory.
        async with admit(self._resources, request.headers) as admitted:
            return await self.run(request, Credentials(self._resources, *admitted))

    async def get_context(
        self, request: Request | WebSocket, response: Response | WebSocket
    ) -> Credentials:
        return Credentials(self._resources)

    async def process_result(
        self, request: Request, result: ExecutionResult
    ) -> GraphQLHTTPResponse:
        if result.errors and isinstance(result.errors[0].original_error, TurnedAway):
            raise result.errors[0].original_error
        return await super().process_result(request, result)

    async def render_graphql_ide(self, request: Request) -> Response:
        """Serves GraphiQL from this server.

        Strawberry's own page loads scripts from another host.
        """
        return self._graphiql(request)

    async def on_ws_connect(self, context: Credentials) -> dict[str, object]:
        try:
            async with self._resources.admission.checking(context.authorization):
                await authenticate(self._resources, context.authorization)
        except Unauthenticated:
            raise ConnectionRejectionError from None
        except (TurnedAway, Unavailable):
            pass  # Each operation checks the key again, and gives the reason itself.
        return {}

    def decode_json(self, data: str | bytes) -> Any:
        try:
            decoded = json.loads(data)
        except json.JSONDecodeError:
            raise
        except (RecursionError, ValueError) as error:
            # Nested too deeply, not UTF-8, or a number of thousands of digits.
            raise json.JSONDecodeError(type(error).__name__, "", 0) from None
        if not isinstance(decoded, dict):
            raise json.JSONDecodeError("Expecting an object", "", 0)
        return decoded

    def _bounded(self, scope: Scope, receive: Receive) -> Request:
        received = 0

        def check(size: int) -> None:
            self._resources.limits.check("body_bytes", size, "The size of the request")

        async def receive_counting() -> Message:
            nonlocal received
            check(int(request.headers.get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        request = Request(scope, receive_counting)
        return request
