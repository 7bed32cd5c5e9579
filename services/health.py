"""Whether this server can serve."""

import asyncio

from domain.errors import SetupError, Unavailable
from graph import store
from services.resources import Resources

_PATIENCE_SECONDS = 2


async def is_ready(resources: Resources) -> bool:
    try:
        await asyncio.wait_for(store.ping(resources.database), _PATIENCE_SECONDS)
    except (Unavailable, SetupError, TimeoutError):
        return False
    return True
