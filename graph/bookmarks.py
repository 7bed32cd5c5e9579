"""The secret that seals bookmarks."""

from graph.database import Database


async def secret(database: Database, fresh: str) -> str:
    (row,) = await database.run("bookmark_secret", fresh=fresh)
    return str(row["secret"])
