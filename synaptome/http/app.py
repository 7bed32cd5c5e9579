"""The ASGI app, and the middleware that each request passes through."""

import logging
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from domain.core.calendars import CALENDAR_HEADERS
from domain.core.errors import Forbidden
from graphql_api.core.errors import refusal
from graphql_api.endpoint import Endpoint
from services.core.metrics import Metrics
from services.core.request_context import RequestContext, report_internal, serving
from services.operations.health import is_ready
from services.resources import Resources
from synaptome.explorer import pages
from synaptome.http.metrics import METRICS_PATH, metrics_route
from synaptome.http.transfers import transfer_routes
from synaptome.mcp_api.endpoint import MCP_HEADERS, McpEndpoint
from synaptome.settings import Settings

REQUEST_ID_HEADER = "X-Request-Id"
_REPLY_STARTS = ("http.response.start", "websocket.accept", "websocket.http.response.start")
_CLIENT_LEFT = 499

log = logging.getLogger(__name__)

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PROBES = ("/healthz", "/readyz")


class TrackedRequests:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), None

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] in _REPLY_STARTS:
                status = message.get("status")
                header = REQUEST_ID_HEADER.lower().encode(), request.id.encode()
                message = {**message, "headers": [*message.get("headers", ()), header]}
            await send(message)

        with serving(Headers(scope=scope).get(REQUEST_ID_HEADER, "")) as request:
            try:
                await self._app(scope, receive, send_with_id)
            except Exception as error:
                if status or scope["type"] != "http":
                    report_internal(error)
                    raise  # Too late for a reply, so the connection is cut.
                await refusal(error)(scope, receive, send_with_id)
            finally:
                if scope["type"] == "http":
                    self._record(scope, request, status or _CLIENT_LEFT, started)

    def _record(self, scope: Scope, request: RequestContext, status: int, started: float) -> None:
        # The route's pattern, since the path is the caller's own text.
        route = scope["route"].path if "route" in scope else "none"
        self._metrics.requests.labels(route, status).inc()
        # Probes, scrapes and pages that go well would drown the rest.
        if status >= 400 or (request.key and not request.operations):
            milliseconds = round((time.perf_counter() - started) * 1000, 2)
            details = {"route": route, "status": status, "duration_ms": milliseconds}
            log.info("request", extra={"details": details})


def create_app(resources: Resources, settings: Settings) -> Starlette:
    async def healthz(_: Request) -> Response:
        return JSONResponse({"alive": True})

    async def readyz(_: Request) -> Response:
        ready = await is_ready(resources)
        return JSONResponse({"ready": ready}, 200 if ready else 503)

    origins = [origin.lower().rstrip("/") for origin in settings.allowed_origins]
    hosts = [host.lower() for host in (*_LOOPBACK, settings.host, *settings.allowed_hosts)]
    # Probes and scrapes come to any address. The first reveal nothing, and the second have a token.
    exempt = [*_PROBES, METRICS_PATH] if settings.metrics_token else _PROBES
    endpoint = Endpoint(resources, origins, pages.graphiql)
    return Starlette(
        routes=[
            *pages.routes(settings.fetch),
            Route("/healthz", healthz),
            Route("/readyz", readyz),
            metrics_route(resources, settings),
            Route("/graphql", endpoint),
            WebSocketRoute("/graphql", endpoint),
            Route("/mcp", McpEndpoint(resources)),
            *transfer_routes(resources),
        ],
        middleware=[
            Middleware(TrackedRequests, metrics=resources.metrics),
            Middleware(KnownCallers, hosts=hosts, origins=origins, exempt=exempt),
            Middleware(
                CORSMiddleware,
                allow_origins=origins,
                allow_methods=["GET", "POST"],
                allow_headers=[
                    "authorization",
                    "content-type",
                    REQUEST_ID_HEADER,
                    *MCP_HEADERS,
                    *CALENDAR_HEADERS,
                ],
                expose_headers=[REQUEST_ID_HEADER],
            ),
        ],
    )


class KnownCallers:
    """Refuses an unknown Host (DNS rebinding) or Origin, and names the setting that allows it."""

    def __init__(
        self, app: ASGIApp, hosts: Sequence[str], origins: Sequence[str], exempt: Sequence[str]
    ) -> None:
        self._app, self._hosts, self._origins, self._exempt = app, hosts, origins, exempt

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        checked = scope["type"] != "lifespan" and scope["path"] not in self._exempt
        objection = self._objection(Headers(scope=scope)) if checked else None
        if objection is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await refusal(Forbidden(objection))(scope, receive, send)

    def _objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if not any(
            name.endswith(known[1:]) if known.startswith("*") else name == known
            for known in self._hosts
        ):
            return f"The host {name!r} is not in SYNAPTOME_ALLOWED_HOSTS"
        own = origin in ("", f"http://{host}", f"https://{host}")
        if not own and origin not in self._origins and "*" not in self._origins:
            return f"The origin {origin!r} is not in SYNAPTOME_ALLOWED_ORIGINS"
        return None
