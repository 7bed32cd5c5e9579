"""The base of the routes beside GraphQL's that need a key."""

from abc import ABC, abstractmethod

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Scope, Send

from domain.core.errors import Unavailable
from graphql_api.core.errors import refusal
from services.core.admission import AdmittedRequest
from services.core.keys import admit
from services.resources import Caller, Resources


class AdmissionMiddleware(ABC):
    """Holds a request's place until the last of its reply is sent."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources

    @abstractmethod
    async def serve(
        self, caller: Caller, admitted: AdmittedRequest, scope: Scope, receive: Receive, send: Send
    ) -> None: ...

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replying = False

        async def sending(message: Message) -> None:
            nonlocal replying
            replying = True
            await send(message)

        try:
            async with admit(self._resources, Headers(scope=scope)) as entry:
                await self.serve(*entry, scope, receive, sending)
        except ClientDisconnect:
            pass
        except Exception as error:
            if not replying:
                await refusal(error)(scope, receive, send)
            elif not isinstance(error, Unavailable):  # A stream past its deadline is just cut.
                raise
