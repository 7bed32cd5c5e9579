"""The `/mcp` route. Its first request imports the SDK, which would slow every start."""

import asyncio
import importlib
from functools import partial

from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from domain.core.errors import InvalidInput
from services.core.admission import AdmittedRequest
from services.resources import Caller
from synaptome.http.admitting import AdmissionMiddleware

SCOPE_HEADER = "X-Synaptome-Scope"
MCP_HEADERS = (SCOPE_HEADER, "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name")


class McpEndpoint(AdmissionMiddleware):
    """A request is one call, however many operations its tool runs."""

    _imported = False

    async def serve(
        self, caller: Caller, admitted: AdmittedRequest, scope: Scope, receive: Receive, send: Send
    ) -> None:
        if not self._imported:
            # In a thread, so that other requests are served meanwhile.
            await asyncio.to_thread(importlib.import_module, "synaptome.mcp_api.transport")
            self._imported = True
        from synaptome.mcp_api.transport import manager_for

        manager = manager_for(caller, admitted, partial(_named_scope, Headers(scope=scope)))
        async with manager.run():
            return await manager.handle_request(scope, receive, send)


def _named_scope(headers: Headers) -> str:
    try:
        return headers.get(SCOPE_HEADER, "").encode("latin-1").decode()
    except UnicodeDecodeError:
        raise InvalidInput(f"The header {SCOPE_HEADER} must be UTF-8") from None
