"""Requests to an OpenAI-compatible endpoint, bounded in time and in size."""

import asyncio
import ipaddress
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from domain.core.endpoints import (
    BadReply,
    EndpointAway,
    EndpointFailed,
    EndpointRefused,
    EndpointSettings,
)

Shape = TypeVar("Shape", bound=BaseModel)

_REFUSALS_OF_ONE_REQUEST = (400, 413, 422)
_LONGEST_RETRY_AFTER = 3_600


def client_options(settings: EndpointSettings, timeout: float) -> dict[str, Any]:
    assert settings.url
    # Uncompressed, so that the bytes that are counted are those that are kept.
    headers = {"Accept-Encoding": "identity"}
    if settings.key:
        headers["Authorization"] = f"Bearer {settings.key.get_secret_value()}"
    return {
        "base_url": str(settings.url).partition("?")[0],
        "params": settings.url.query_params(),
        "headers": headers,
        "timeout": timeout,
        "trust_env": not _is_local(settings.url.host or ""),
    }


async def post(client: httpx.AsyncClient, path: str, body: object, most_bytes: int) -> bytes:
    reply = bytearray()
    try:
        async with (
            asyncio.timeout(client.timeout.read),
            client.stream("POST", path, json=body) as response,
        ):
            _check_status(response)
            async for chunk in response.aiter_raw():
                _extend(reply, chunk, most_bytes)
    except (httpx.HTTPError, TimeoutError) as error:
        raise _unreachable(error) from None
    return bytes(reply)


def post_blocking(client: httpx.Client, path: str, body: object, most_bytes: int) -> bytes:
    reply, deadline = bytearray(), time.monotonic() + (client.timeout.read or 0)
    try:
        with client.stream("POST", path, json=body) as response:
            _check_status(response)
            for chunk in response.iter_raw():
                _extend(reply, chunk, most_bytes)
                if time.monotonic() > deadline:
                    raise TimeoutError
    except (httpx.HTTPError, TimeoutError) as error:
        raise _unreachable(error) from None
    return bytes(reply)


def parsed(shape: type[Shape], json: str | bytes) -> Shape:
    try:
        return shape.model_validate_json(json)
    except ValidationError:
        raise BadReply("its reply has the wrong shape") from None


def _check_status(response: httpx.Response) -> None:
    status = response.status_code
    if status in _REFUSALS_OF_ONE_REQUEST:
        raise EndpointRefused(f"it answered {status}")
    if not response.is_success:
        wait = seconds_in(response.headers.get("Retry-After", ""))
        kind = EndpointFailed if status == httpx.codes.INTERNAL_SERVER_ERROR else EndpointAway
        raise kind(f"it answered {status}", min(wait, _LONGEST_RETRY_AFTER))


def seconds_in(retry_after: str) -> float:
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0


def _extend(reply: bytearray, chunk: bytes, most_bytes: int) -> None:
    reply += chunk
    if len(reply) > most_bytes:
        raise BadReply(f"its reply is over {most_bytes:,} bytes")


def _unreachable(error: Exception) -> EndpointAway:
    # Only the type, because the message may quote a header.
    return EndpointAway(f"it didn't answer ({type(error).__name__})")


def _is_local(host: str) -> bool:
    """Whether the host is this machine's loopback, which no proxy can reach."""
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host == "localhost"
