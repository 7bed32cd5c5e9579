"""MCP over streamable HTTP. It keeps no session, so any replica answers, across restarts too."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from graphql_api.guard import Credentials
from graphql_api.schema import schema
from services.core.admission import AdmittedRequest
from services.resources import Caller
from synaptome.mcp_api.server import create_server
from synaptome.mcp_api.tool import Api
from synaptome.remote import RequestRefused


def manager_for(
    caller: Caller, admitted: AdmittedRequest, named_scope: Callable[[], str]
) -> StreamableHTTPSessionManager:
    """One for each request, bound to its caller. The app has checked Host and Origin."""
    execute = partial(_execute, Credentials(caller.resources, caller, admitted))

    async def reach() -> Api:
        return Api(execute, named_scope() or caller.key.grant.pin)

    return StreamableHTTPSessionManager(
        create_server(reach),
        stateless=True,
        json_response=True,
        max_request_body_size=caller.limits.body_bytes,
    )


async def _execute(
    credentials: Credentials, document: str, variables: dict[str, Any], extensions: dict[str, Any]
) -> tuple[dict[str, Any], int]:
    result = await schema.execute(document, variables, credentials, operation_extensions=extensions)
    if result.errors:
        raise RequestRefused(dict(result.errors[0].formatted))
    assert result.data
    return result.data, (result.extensions or {}).get("redacted", 0)
