"""The ASGI app."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from domain.calendars import CALENDAR_HEADERS
from domain.errors import Forbidden
from graphql_api.endpoint import Endpoint
from graphql_api.errors import refusal
from services.health import is_ready
from services.resources import Resources
from synaptome.explorer import pages
from synaptome.mcp_api.endpoint import MCP_HEADERS, McpEndpoint
from synaptome.metrics_route import METRICS_PATH, metrics_route
from synaptome.settings import Settings
from synaptome.tracking import REQUEST_ID_HEADER, TrackedRequests
from synaptome.transfer_routes import transfer_routes

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PROBES = ("/healthz", "/readyz")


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
