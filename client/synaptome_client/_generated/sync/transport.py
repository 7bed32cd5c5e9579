# Written by scripts/write_client.py from _async/transport.py. Don't edit it.
"""Sends GraphQL over HTTP, again if that is safe."""

from collections.abc import Mapping
from time import sleep
from typing import Any

import httpx

from synaptome_client._address import Address
from synaptome_client._calendar import usual_calendar
from synaptome_client._requests import Request, as_json
from synaptome_client._retries import Setback, made_repeatable, outcome_of, pause, setback_of
from synaptome_client.errors import OutcomeUnknown


class Transport:
    def __init__(self, address: Address, timeout: float | None, retries: int) -> None:
        self.address, self.retries = address, retries
        self.extensions: dict[str, str] = {}
        self.calendar = usual_calendar()
        self._http = httpx.Client(
            headers={"Authorization": address.authorization, "Content-Type": "application/json"},
            timeout=httpx.Timeout(timeout, connect=5),
            # Sooner than a server drops an idle connection, which would leave a write in doubt.
            limits=httpx.Limits(max_connections=100, keepalive_expiry=2),
            trust_env=not address.on_loopback,
        )

    def run(self, request: Request) -> Any:
        writes = request.kind == "mutation"
        request, repeatable = made_repeatable(request) if writes else (request, True)
        data = self.send(request.document, request.arguments, writes, repeatable)
        return request.result(data)

    def send(
        self, document: str, variables: Mapping[str, Any], writes: bool, repeatable: bool
    ) -> dict[str, Any]:
        body = as_json({"query": document, "variables": variables, "extensions": self.extensions})
        failures, in_doubt = 0, False
        while isinstance(outcome := self._try(body), Setback):
            failures += 1
            in_doubt |= writes and outcome.may_have_run
            if failures <= self.retries and (repeatable or not in_doubt):
                sleep(outcome.retry_after or pause(failures))
            elif in_doubt:
                message = f"The write may or may not have happened: {outcome.error}"
                raise OutcomeUnknown(message) from outcome.error
            else:
                raise outcome.error
        return outcome

    def close(self) -> None:
        self._http.close()

    def _try(self, body: bytes) -> dict[str, Any] | Setback:
        try:
            response = self._http.post(self.address.endpoint, content=body, headers=self.calendar)
        except httpx.RequestError as failure:
            return setback_of(failure)
        return outcome_of(response)
