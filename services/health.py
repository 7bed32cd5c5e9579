"""Whether this server can serve."""

from domain.errors import SetupError, Unavailable
from domain.integrity import uniqueness_holds
from services.integrity import index_health
from services.resources import Resources


async def is_ready(resources: Resources) -> bool:
    """It waits for a busy Neo4j. Once a write has shown a failing disk, this is refused too."""
    try:
        health = await index_health(resources.database)
    except (Unavailable, SetupError):
        return False
    return uniqueness_holds(health) and resources.database.takes_writes
