"""The speakers that each scope's last recalls left out of the query that they embedded."""

from collections import OrderedDict
from collections.abc import Collection

from domain.core.scopes import Scope

_KEPT = 20_000


class CommonSpeakers:
    """A guess that lets the embedder start before Neo4j answers. A stale one only costs time.

    It holds hashes, so no erased name stays in it.
    """

    def __init__(self) -> None:
        self._hashes: OrderedDict[int, None] = OrderedDict()

    def guess(self, scope: Scope, keys: Collection[str]) -> list[str]:
        return [key for key in keys if hash((scope, key)) in self._hashes]

    def correct(self, scope: Scope, guessed: Collection[str], found: Collection[str]) -> None:
        for key in guessed:
            self._hashes.pop(hash((scope, key)), None)
        self._hashes.update({hash((scope, key)): None for key in found})
        while len(self._hashes) > _KEPT:
            self._hashes.popitem(last=False)
