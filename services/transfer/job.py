"""What every step of loading an export is given, and what it returns."""

from base64 import b64decode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from domain.events import Happened
from domain.scopes import Scope
from services.resources import Caller


@dataclass(frozen=True)
class LoadJob:
    """`root` stands for the export's own scope. With `same_embedder` its vectors serve."""

    caller: Caller
    root: Scope
    import_id: str
    same_embedder: bool
    extractor: str
    """The fingerprint of what made its readings."""
    restores_erased: bool

    def scope_at(self, path: str) -> Scope:
        return self.caller.writing("/".join(filter(None, (self.root.path, path))))

    def vector_bytes(self, vector: str | None, item_bytes: int) -> bytes | None:
        """None unless it is a vector of our embedder."""
        try:
            raw = b64decode(vector or "", validate=True) if self.same_embedder else b""
        except ValueError:
            return None
        dimensions = self.caller.resources.analyser.embedder.identity.dimensions
        return raw if len(raw) == dimensions * item_bytes and any(raw) else None


@dataclass(frozen=True)
class Loaded:
    """`notes` count what else the caller should know, by name."""

    added: int
    happened: Sequence[Happened] = ()
    notes: Counter[str] = field(default_factory=Counter)
