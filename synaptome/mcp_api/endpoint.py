"""MCP over streamable HTTP. It keeps no session, so any replica answers, across restarts too."""

from functools import partial
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from domain.errors import InvalidInput
from graphql_api.guard import Credentials
from graphql_api.schema import schema
from services.admission import Ticket
from services.resources import Caller
from synaptome.admitting import Admitting
from synaptome.mcp_api.server import create_server
from synaptome.mcp_api.tool import Api
from synaptome.remote import Refused

SCOPE_HEADER = "X-Synaptome-Scope"
MCP_HEADERS = (SCOPE_HEADER, "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name")


class McpEndpoint(Admitting):
    """A request is one call, however many operations its tool runs."""

    async def serve(
        self, caller: Caller, ticket: Ticket, scope: Scope, receive: Receive, send: Send
    ) -> None:
        headers = Headers(scope=scope)
        execute = partial(_execute, Credentials(caller.resources, caller, ticket))

        async def reach() -> Api:
            return Api(execute, _named_scope(headers) or caller.key.grant.pin)

        # One for each request, bound to its caller. The app has checked Host and Origin.
        manager = StreamableHTTPSessionManager(
            create_server(reach),
            stateless=True,
            json_response=True,
            max_request_body_size=caller.limits.body_bytes,
        )
        async with manager.run():
            return await manager.handle_request(scope, receive, send)


def _named_scope(headers: Headers) -> str:
    try:
        return headers.get(SCOPE_HEADER, "").encode("latin-1").decode()
    except UnicodeDecodeError:
        raise InvalidInput(f"The header {SCOPE_HEADER} must be UTF-8") from None


async def _execute(credentials: Credentials, document: str, variables: dict[str, Any]) -> Any:
    result = await schema.execute(document, variables, credentials)
    if result.errors:
        raise Refused(dict(result.errors[0].formatted))
    assert result.data
    return next(iter(result.data.values()))
