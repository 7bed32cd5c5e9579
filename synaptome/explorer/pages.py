"""Serves the two pages, their files, and the libraries that they use."""

import asyncio
import hashlib
from importlib import resources
from pathlib import PurePosixPath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from domain.core.errors import SetupError
from synaptome.local.assets import load_assets
from synaptome.local.background import in_background
from synaptome.local.cache import FetchSettings

_OWN_HOST_ONLY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# With Trusted Types and no policy for them, the browser refuses to read any string as markup.
_STRICT = (
    f"{_OWN_HOST_ONLY}; style-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_GRAPHIQL = f"{_OWN_HOST_ONLY}; style-src 'self' 'unsafe-inline'; font-src data:"
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_FILES = {each.name: each for each in resources.files(__package__).joinpath("static").iterdir()}


def routes(settings: FetchSettings) -> list[Route]:
    libraries = _Libraries(settings)
    return [
        Route("/", _explorer),
        Route("/explorer/libraries", libraries.problem),
        Route("/explorer/libraries/{name}", libraries.file),
        Route("/explorer/{name}", _own_file),
    ]


def graphiql(request: Request) -> Response:
    return _respond(request, "graphiql.html", _FILES["graphiql.html"].read_bytes(), _GRAPHIQL)


def _explorer(request: Request) -> Response:
    return _respond(request, "index.html", _FILES["index.html"].read_bytes())


def _own_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _FILES or name.endswith(".html"):
        raise HTTPException(404)
    return _respond(request, name, _FILES[name].read_bytes())


class _Libraries:
    """Loaded when first asked for, and again after a failure, so that a reload can mend it."""

    def __init__(self, settings: FetchSettings) -> None:
        self._settings = settings
        self._loading: asyncio.Future[dict[str, bytes]] | None = None
        self._problem = ""

    async def file(self, request: Request) -> Response:
        self._loading = self._loading or in_background(load_assets, self._settings)
        try:
            files = await asyncio.shield(self._loading)
        except (SetupError, OSError) as error:
            self._loading, self._problem = None, str(error)
            return PlainTextResponse(self._problem, 503)
        name, self._problem = request.path_params["name"], ""
        if name not in files:
            raise HTTPException(404)
        return _respond(request, name, files[name])

    async def problem(self, _: Request) -> Response:
        """Says why a library is missing, since a page can't read the reply to its script tag."""
        return PlainTextResponse(self._problem, headers={"Cache-Control": "no-store"})


def _respond(request: Request, name: str, body: bytes, policy: str = _STRICT) -> Response:
    headers = {
        "Cache-Control": "no-cache",
        "Content-Security-Policy": policy,
        "ETag": f'"{hashlib.sha256(body).hexdigest()[:32]}"',
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type=_MEDIA_TYPES.get(PurePosixPath(name).suffix))
