"""`GET /export` and `POST /import`: streams, which GraphQL can't carry."""

import math
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from domain.core.errors import InvalidInput
from domain.core.scopes import Reach
from domain.core.throttling import yield_to_queries
from domain.transfer.lines import MEDIA_TYPE, line_of
from graphql_api.core.errors import failure_of
from services.core.admission import AdmittedRequest
from services.core.keys import authenticate
from services.resources import Caller, Resources
from services.transfer.export import export
from services.transfer.load import load
from synaptome.http.admitting import AdmissionMiddleware


def transfer_routes(resources: Resources) -> list[Route]:
    transfers = _Transfers(resources)
    return [
        Route("/export", transfers, methods=["GET"]),
        Route("/import", transfers, methods=["POST"]),
    ]


class _Transfers(AdmissionMiddleware):
    async def serve(
        self, caller: Caller, admitted: AdmittedRequest, scope: Scope, receive: Receive, send: Send
    ) -> None:
        request = Request(scope, receive)
        handle = _import if request.method == "POST" else _export
        response = await handle(caller, admitted, request)
        with caller.resources.admission.active_queries.bulk(caller.key.tenant, most_rest=math.inf):
            await response(scope, receive, send)


async def _export(caller: Caller, admitted: AdmittedRequest, request: Request) -> Response:
    given = request.query_params
    if (reach := given.get("reach", "scope").upper()) not in Reach.__members__:
        raise InvalidInput("reach must be SCOPE or SUBTREE")
    chunks = export(caller, given.get("scope"), Reach[reach], _flag(request, "vectors", True))

    async def body() -> AsyncIterator[bytes]:
        try:
            async for chunk in chunks:
                # An export may take minutes, and a key may be revoked meanwhile.
                await authenticate(caller.resources, request.headers.get("authorization"))
                yield chunk
                admitted.renew()
                await yield_to_queries()
        except Exception as error:
            yield line_of({"record": "error", **failure_of(error)})

    return StreamingResponse(body(), media_type=MEDIA_TYPE, headers={"Cache-Control": "no-store"})


async def _import(caller: Caller, admitted: AdmittedRequest, request: Request) -> Response:
    given, piece = request.query_params, bytearray()
    first = given.get("first", "3")
    if not (first.isascii() and first.isdigit() and len(first) < 19):
        raise InvalidInput("first must be the number of a line")
    async for chunk in request.stream():
        piece += chunk
        caller.limits.check("body_bytes", len(piece), f"The size of the lines from {int(first):,}")
    import_id, dry_run = given.get("import_id", ""), _flag(request, "dry_run", False)
    admitted.will_write()
    path, restore = given.get("scope"), _flag(request, "restore_erased", False)
    with caller.resources.admission.active_queries.bulk(caller.key.tenant):
        counts = await load(caller, path, bytes(piece), int(first), import_id, dry_run, restore)
    return JSONResponse({"counts": counts})


def _flag(request: Request, name: str, default: bool) -> bool:
    value = request.query_params.get(name, str(default)).lower()
    if value not in ("true", "false"):
        raise InvalidInput(f"{name} must be true or false")
    return value == "true"
