"""Whether this server can serve."""

from domain.errors import SetupError, Unavailable
from graph import store
from services.resources import Resources


async def is_ready(resources: Resources) -> bool:
    """It waits for a busy Neo4j. Once a write has shown a failing disk, the ping is refused too."""
    try:
        await store.ping(resources.database)
    except (Unavailable, SetupError):
        return False
    return True
