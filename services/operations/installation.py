"""What the operator's commands work with, beside any servers."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from domain.core.clock import Clock
from domain.core.errors import SetupError
from domain.core.limits import Limits
from domain.tuning import FeatureSettings
from extraction.analyser import Analyser
from graph.core.database import Database
from graph.memories import store
from services.resources import Resources


@dataclass
class Installation:
    database: Database
    limits: Limits
    tuning: FeatureSettings
    clock: Clock
    load_analyser: Callable[[], Analyser]
    """Slow, so it is called only once there is a memory to erase."""
    _resources: Resources | None = field(default=None, init=False)

    async def resources(self) -> Resources:
        """Resources for a command.

        Unlike a server's start, it never changes the store's embedder.
        """
        if self._resources is None:
            analyser = await asyncio.to_thread(self.load_analyser)
            own = analyser.embedder.identity
            stored = (await store.read_state(self.database)).embedder or own
            if stored.fingerprint != own.fingerprint:
                raise SetupError(
                    f"These memories were embedded by {stored.name}, and the settings name "
                    f"{own.name}. Pass the server's --embedder or --config."
                )
            slot, _ = await store.adopt_embedder(self.database, own)
            self._resources = Resources.of(
                self.database, analyser, slot, self.limits, self.tuning, self.clock
            )
        return self._resources
