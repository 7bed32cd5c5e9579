"""Bookmarks, which let a client read its own writes from any member of a cluster."""

import json

from cryptography.fernet import Fernet, InvalidToken

from domain.core.errors import InvalidInput
from graph.core import followers, keys
from graph.core.database import Database

reading_after = followers.reading_after


class Bookmarks:
    """Sealed, since Neo4j's own count all tenants' commits, and a forged one holds a thread."""

    def __init__(self) -> None:
        self._seal: Fernet | None = None

    async def latest(self, database: Database) -> str:
        seal = await self._sealer(database)
        return seal.encrypt(json.dumps(await database.bookmarks()).encode()).decode()

    async def opened(self, database: Database, sealed: object) -> list[str]:
        seal = await self._sealer(database)
        try:
            return list(json.loads(seal.decrypt(str(sealed))))
        except (InvalidToken, ValueError):
            raise InvalidInput("extensions.bookmark is not one that `bookmark` returned") from None

    async def _sealer(self, database: Database) -> Fernet:
        if self._seal is None:
            self._seal = Fernet(
                await keys.bookmark_secret(database, Fernet.generate_key().decode())
            )
        return self._seal
