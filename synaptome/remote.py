"""A running server, as the command line sees it."""

import json
import os
import random
import time
import warnings
from collections.abc import Generator, Mapping
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import Any

import httpx

from domain.core.calendars import CALENDAR_HEADERS, Calendar
from domain.core.errors import SetupError, SynaptomeError, Unauthenticated, Unavailable
from synaptome.local.folder import DataFolder
from synaptome.settings_file import data_setting

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PAGE = 100
_CHOSEN = ("TIME_ZONE", "DATE_ORDER")
_PATIENCE_SECONDS = 10


class RequestRefused(SynaptomeError):
    """What the server answered, with the server's code."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.extensions: dict[str, Any] = error.get("extensions") or {}
        vars(self)["code"] = self.extensions.get("code", "INVALID_INPUT")


class RetryingClient(httpx.Client):
    """Sends again what the server turned away unrun, when it says to."""

    patience_seconds: float = _PATIENCE_SECONDS
    """The most that one request waits, in all."""

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        waited = 0
        while True:
            response = super().send(request, **options)
            seconds = _retry_after(response)
            if not seconds or (waited := waited + seconds) > self.patience_seconds:
                return response
            # Jittered, so that clients don't all come back at once.
            sleep(seconds * random.uniform(1, 1.25))


def _retry_after(response: httpx.Response) -> int | None:
    """The wait that a refusal's body asks for.

    The header won't do: an outage has it too, and may have let a write through.
    """
    if response.status_code not in (429, 503):
        return None
    try:
        return max(1, int(json.loads(response.read())["errors"][0]["extensions"]["retryAfter"]))
    except (LookupError, OverflowError, TypeError, ValueError):
        return None


class Remote:
    """Calling it runs a GraphQL operation, and returns its only field."""

    def __init__(self, url: str, key: str) -> None:
        self.url, self.key = url.rstrip("/").removesuffix("/graphql"), key
        self.redacted = 0
        """The credentials that the server has taken out of what was sent."""
        address = httpx.URL(self.url)
        # A proxy has another loopback, and no business with the key.
        self._proxied = address.host not in _LOOPBACK
        self.http = RetryingClient(
            base_url=address,
            headers={"Authorization": f"Bearer {key}", **_calendar_headers()},
            timeout=httpx.Timeout(900, connect=5),
            trust_env=self._proxied,
            # Loading certificates is slow, and plain HTTP has none to check.
            verify=address.scheme != "http",
        )

    def __call__(self, document: str, /, **variables: object) -> Any:
        return next(iter(self.fields(document, **variables).values()))

    def fields(self, document: str, /, **variables: object) -> dict[str, Any]:
        data, redacted = self.execute(document, variables, {})
        self.redacted += redacted
        return data

    def execute(
        self, document: str, variables: Mapping[str, object], extensions: Mapping[str, object]
    ) -> tuple[dict[str, Any], int]:
        """The reply's data, and how many credentials were redacted."""
        # httpx's encoder fails on broken Unicode, which the server refuses by name.
        body = json.dumps({"query": document, "variables": variables, "extensions": extensions})
        try:
            response = self.http.post(
                "/graphql", content=body, headers={"Content-Type": "application/json"}
            )
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Unavailable(f"No Synaptome answers at {self.url}: {error}") from error
        except httpx.RequestError as error:
            doubt = " The write may still have landed." * document.lstrip().startswith("mutation")
            raise Unavailable(f"No reply came from {self.url} ({error}).{doubt}") from error
        try:
            reply = response.json()
            return _data_of(reply), (reply.get("extensions") or {}).get("redacted", 0)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Unavailable(
                f"No Synaptome answers at {self.url}: the reply is HTTP {response.status_code}, "
                "and not GraphQL"
            ) from None

    def pin(self) -> str:
        """The key's own scope."""
        return str(self("{ currentKey { pin } }")["pin"])

    def nodes(self, document: str, most: int, /, **variables: object) -> tuple[list[Any], bool]:
        """Reads a list that takes `$first` and `$after`, and says whether there is more."""
        nodes: list[Any] = []
        after = None
        while True:
            page = self(document, first=min(_PAGE, most - len(nodes)), after=after, **variables)
            nodes += page["nodes"]
            more, after = page["pageInfo"]["hasNextPage"], page["pageInfo"]["endCursor"]
            if not more or len(nodes) >= most:
                return nodes, more

    def subscribe(
        self, documents: Mapping[str, str], /, **variables: object
    ) -> Generator[tuple[str, Any], None, None]:
        """Yields the items of several subscriptions as they come, each with its document's name."""
        from websockets import Subprotocol, WebSocketException
        from websockets.sync.client import connect as open_socket

        try:
            with open_socket(
                f"ws{self.url.removeprefix('http')}/graphql",
                subprotocols=[Subprotocol("graphql-transport-ws")],
                proxy=self._proxied or None,
                max_size=None,
                ping_timeout=None,  # While a pager holds the output up, no pong is read.
                close_timeout=1,
            ) as socket:
                hello = {"authorization": f"Bearer {self.key}"}
                socket.send(json.dumps({"type": "connection_init", "payload": hello}))
                socket.recv()
                for name, document in documents.items():
                    payload = {"query": document, "variables": variables}
                    socket.send(json.dumps({"type": "subscribe", "id": name, "payload": payload}))
                for message in map(json.loads, socket):
                    if message["type"] == "error":
                        raise RequestRefused(message["payload"][0])
                    if message["type"] == "next":
                        yield message["id"], next(iter(_data_of(message["payload"]).values()))
        except (OSError, WebSocketException) as error:
            raise Unavailable(f"The connection to {self.url} ended: {error}") from error
        raise Unavailable(f"{self.url} closed the connection")


def device_zone() -> str:
    """This machine's time zone: its name, or else today's offset."""
    import tzlocal

    with suppress(LookupError, ValueError, OSError), warnings.catch_warnings(action="ignore"):
        if name := tzlocal.get_localzone_name():
            return name
    return time.strftime("%z")


def _calendar_headers() -> dict[str, str]:
    zone, order = (os.environ.get(f"SYNAPTOME_{name}", "").strip() for name in _CHOSEN)
    calendar = Calendar.of(zone, order, device_zone())
    values = (calendar.zone, calendar.date_order, calendar.device_zone)
    return {name: str(value) for name, value in zip(CALENDAR_HEADERS, values, strict=True) if value}


def _data_of(reply: dict[str, Any]) -> dict[str, Any]:
    if reply.get("errors"):
        raise RequestRefused(reply["errors"][0])
    return dict(reply["data"])


def connect(data: Path | None, config: Path | None) -> Remote:
    """The server that SYNAPTOME_URL and SYNAPTOME_API_KEY name, or else the local one."""
    url = os.environ.get("SYNAPTOME_URL", "").strip()
    key = os.environ.get("SYNAPTOME_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Unauthenticated("SYNAPTOME_API_KEY has characters that no key has")
    if not url:
        return _local(DataFolder(data_setting(data, config)), key)
    if not key:
        raise SetupError("SYNAPTOME_URL is set, so set SYNAPTOME_API_KEY too.")
    if not _is_address(url):
        raise SetupError("SYNAPTOME_URL is no address; write it like http://127.0.0.1:8740.")
    return Remote(url, key)


def _is_address(url: str) -> bool:
    try:
        address = httpx.URL(url)
    except (httpx.InvalidURL, ValueError):
        return False
    return (
        url.startswith(("http://", "https://"))
        and bool(address.host)
        and (address.port or 0) < 2**16
    )


def _local(folder: DataFolder, key: str) -> Remote:
    if (running := folder.running()) is None:
        if folder.in_use():
            raise Unavailable(f"The server on {folder.path} is still starting")
        raise Unavailable(f"No server is running on {folder.path}. Start it: synaptome serve")
    if not key and not folder.key_file.exists():
        raise Unauthenticated(
            f"{folder.key_file} is missing. "
            "Set SYNAPTOME_API_KEY to a key from: synaptome key create"
        )
    return Remote(running.url, key or folder.key_file.read_text().strip())
