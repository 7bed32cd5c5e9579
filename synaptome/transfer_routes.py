"""`GET /export` and `POST /import`: streams, which GraphQL can't carry."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from graphql import GraphQLError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from domain.errors import InvalidInput
from domain.scopes import Reach
from domain.transfer.lines import MEDIA_TYPE, line_of
from graphql_api.errors import classify
from services.keys import authenticate
from services.resources import Caller, Resources
from services.transfer.export import export
from services.transfer.load import load

Handler = Callable[[Caller, Request], Awaitable[Response]]

_STATUSES = {
    "UNAUTHENTICATED": 401,
    "FORBIDDEN": 403,
    "CONFLICT": 409,
    "LIMIT_EXCEEDED": 413,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
}


def transfer_routes(resources: Resources) -> list[Route]:
    def guarded(handle: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                return await handle(await _caller(resources, request), request)
            except ClientDisconnect:
                return Response(status_code=400)
            except Exception as error:
                failure = _failure(error)
                status = _STATUSES.get(failure["extensions"]["code"], 400)
                headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
                return JSONResponse({"errors": [failure]}, status, headers)

        return endpoint

    return [
        Route("/export", guarded(_export)),
        Route("/import", guarded(_import), methods=["POST"]),
    ]


async def _caller(resources: Resources, request: Request) -> Caller:
    return await authenticate(resources, request.headers.get("authorization"))


async def _export(caller: Caller, request: Request) -> Response:
    given = request.query_params
    if (reach := given.get("reach", "scope").upper()) not in Reach.__members__:
        raise InvalidInput("reach must be SCOPE or SUBTREE")
    chunks = export(caller, given.get("scope"), Reach[reach], _flag(request, "vectors", True))

    async def body() -> AsyncIterator[bytes]:
        try:
            async for chunk in chunks:
                # An export may take minutes, and a key may be revoked meanwhile.
                await _caller(caller.resources, request)
                yield chunk
        except Exception as error:
            yield line_of({"record": "error", **_failure(error)})

    return StreamingResponse(body(), media_type=MEDIA_TYPE, headers={"Cache-Control": "no-store"})


async def _import(caller: Caller, request: Request) -> Response:
    given, piece = request.query_params, bytearray()
    first = given.get("first", "3")
    if not (first.isascii() and first.isdigit() and len(first) < 19):
        raise InvalidInput("first must be the number of a line")
    async for chunk in request.stream():
        piece += chunk
        caller.limits.check("body_bytes", len(piece), f"The size of the lines from {int(first):,}")
    import_id, dry_run = given.get("import_id", ""), _flag(request, "dry_run", False)
    counts = await load(caller, given.get("scope"), bytes(piece), int(first), import_id, dry_run)
    return JSONResponse({"counts": counts})


def _flag(request: Request, name: str, default: bool) -> bool:
    value = request.query_params.get(name, str(default)).lower()
    if value not in ("true", "false"):
        raise InvalidInput(f"{name} must be true or false")
    return value == "true"


def _failure(cause: Exception) -> dict[str, Any]:
    """As GraphQL would report it, which keeps memories out of the log."""
    error = GraphQLError(str(cause), original_error=cause, path=["transfer"])
    classify(error)
    return {"message": error.message, "extensions": error.extensions}
