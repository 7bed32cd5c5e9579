"""Gives each request an id, and records those that no operation's record covers."""

import logging
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphql_api.errors import refusal
from services.metrics import Metrics
from services.request_context import RequestContext, report_internal, serving

REQUEST_ID_HEADER = "X-Request-Id"
_REPLY_STARTS = ("http.response.start", "websocket.accept", "websocket.http.response.start")
_CLIENT_LEFT = 499

log = logging.getLogger(__name__)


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
