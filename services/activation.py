"""Listening to recalls."""

from collections.abc import AsyncGenerator

from domain.activation import Delivery
from domain.scopes import Reach
from services.resources import Caller
from services.subscribers import Listener


async def listen(caller: Caller, path: str | None) -> AsyncGenerator[Delivery, None]:
    resources, scope = caller.resources, caller.reading(path, Reach.SUBTREE).scope
    backlog = resources.tuning.events.activation_backlog
    listener = Listener(caller.key, resources.clock, scope, backlog)
    with resources.live.joined(listener):
        while True:
            yield await listener.next()
