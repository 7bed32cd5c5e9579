# Written by scripts/write_client.py from _async/base.py. Don't edit it.
"""A client's connection and defaults, which the generated methods build on."""

import copy
import os
import re
from collections.abc import Mapping
from typing import Any, Self, TypeVar

from synaptome_client._address import find
from synaptome_client._calendar import chosen_calendar
from synaptome_client._generated.enums import DateOrder
from synaptome_client._generated.sync.pages import Pages
from synaptome_client._generated.sync.subscription import Subscription
from synaptome_client._generated.sync.transport import Transport
from synaptome_client._requests import Request

T = TypeVar("T")


class Base:
    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        scope: str | None = None,
        session: str | None = None,
        data: str | os.PathLike[str] | None = None,
        timeout: float | None = 300,
        retries: int = 3,
    ) -> None:
        """Without `url` and `api_key` it uses SYNAPTOME_URL and SYNAPTOME_API_KEY, or else the
        server that runs on the folder `data`. `scope` and `session` are for calls that name none.
        """
        self._transport = Transport(find(url, api_key, data), timeout, retries)
        self._defaults = {"scope": scope, "session": session}

    @property
    def url(self) -> str:
        return self._transport.address.url

    @property
    def scope(self) -> str | None:
        """For calls that name none. None means the key's own."""
        return self._defaults["scope"]

    def within(self, scope: str | None = None, *, session: str | None = None) -> Self:
        """A client with other defaults, on the same connections. Scopes are absolute."""
        other = copy.copy(self)
        other._defaults = {"scope": self.scope if scope is None else scope, "session": session}
        return other

    def with_calendar(
        self, time_zone: str | None = None, date_order: DateOrder | None = None
    ) -> Self:
        """A client for a person with this calendar. It outranks the scope's and this machine's."""
        other = copy.copy(self)
        other._transport = copy.copy(self._transport)
        other._transport.calendar = self._transport.calendar | chosen_calendar(
            time_zone, date_order
        )
        return other

    def since(self, bookmark: str) -> Self:
        """A client whose queries a Neo4j cluster's followers may answer, once they have all that
        was written before `bookmark()` returned this."""
        other = copy.copy(self)
        other._transport = copy.copy(self._transport)
        other._transport.extensions = {"bookmark": bookmark}
        return other

    def graphql(
        self, document: str, variables: Mapping[str, Any] | None = None, *, repeatable: bool = False
    ) -> dict[str, Any]:
        """Runs a query or a mutation as it is written, and returns its `data`. A mutation that may
        have arrived is sent again only if you call it `repeatable`."""
        writes = bool(re.search(r"\bmutation\b", document))
        return self._transport.send(document, variables or {}, writes, repeatable or not writes)

    def close(self) -> None:
        """Closes the connections, for the clients that `within` made too."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.url!r}, scope={self.scope!r})"

    def _call(self, operation: str, returns: Any, given: Mapping[str, Any]) -> Any:
        return self._transport.run(Request.of(operation, returns, given, self._defaults))

    def _list(self, operation: str, item: type[T], given: Mapping[str, Any]) -> Pages[T]:
        request = Request.of(operation, item, given, self._defaults)
        request = request.given(first=given["page_size"], after=given["after"])
        document = request.selecting(" { %s }")
        return Pages(self._transport, document, request.arguments, item, request.include)

    def _watch(self, operation: str, item: type[T], given: Mapping[str, Any]) -> Subscription[T]:
        request = Request.of(operation, item, given, self._defaults)
        return Subscription(self._transport, request)
