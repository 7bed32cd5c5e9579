"""What the whole installation holds."""

from graph.database import Database
from graph.parameters import DAWN


async def count(database: Database) -> tuple[dict[str, int], int]:
    """The items by kind, and the pending memories."""
    (row,) = await database.run("take_census", ever=DAWN)
    return row["items"], row["pending"]
