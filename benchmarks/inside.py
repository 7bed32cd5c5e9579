"""The services in this process, for benchmarks that set the clock or look inside a recall."""

import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from benchmarks.conversations import Turn
from domain.core.clock import Clock, system_clock
from domain.core.keys import Grant
from domain.memories.analysis import Analysis, AnalysisInput
from domain.memories.memories import Content, Draft, Memory, default_kind
from extraction.analyser import Analyser
from services.core import keys
from services.memories import remember
from services.resources import Caller, open_resources
from synaptome.local.folder import DataFolder
from synaptome.local.models import load_analyser
from synaptome.operations.backend import backend_for, database_beside
from synaptome.settings import load_settings

_BATCH = 100


@dataclass
class SetClock:
    now: datetime = field(default_factory=system_clock)

    def __call__(self) -> datetime:
        return self.now


class RememberingAnalyser(Analyser):
    """Reads each text once, however many scopes it is loaded into."""

    def __init__(self, real: Analyser) -> None:
        super().__init__(
            real.embedder,
            real.parser,
            real.validators,
            real.redacts,
            real.reranker,
            real.judge,
            real.relevance,
        )
        self._read_before: dict[AnalysisInput, Analysis] = {}

    async def analyse(self, said: Sequence[AnalysisInput], known: object = None) -> list[Analysis]:
        new = list(set(said) - self._read_before.keys())
        self._read_before.update(zip(new, await super().analyse(new), strict=True))
        return [self._read_before[each] for each in said]


@asynccontextmanager
async def fresh_caller(clock: SetClock) -> AsyncIterator[Caller]:
    with tempfile.TemporaryDirectory() as data:
        settings, folder = load_settings(data=Path(data)), DataFolder(Path(data))
        real = load_analyser(settings.embedder, settings.extraction, settings.fetch)
        with folder.claimed(), closing(real), closing(RememberingAnalyser(real)) as analyser:
            async with backend_for(settings, folder) as backend:
                database, limits = backend.database, settings.limits
                resources = await open_resources(database, analyser, limits, settings.tuning, clock)
                key, _ = await keys.create_for_tenant(
                    database, "benchmarks", None, Grant(), limits, clock()
                )
                yield Caller(resources, key)


def draft_of(turn: Turn) -> Draft:
    kind = default_kind(turn.speaker, turn.session)
    content = Content(
        text=turn.text, kind=kind, at=turn.at, speaker=turn.speaker, session=turn.session
    )
    return Draft(content=content, dated=True, external_id=turn.id)


async def store(caller: Caller, path: str, turns: Sequence[Turn]) -> list[Memory]:
    drafts, stored = [draft_of(turn) for turn in turns if turn.text.strip()], []
    for start in range(0, len(drafts), _BATCH):
        stored += await remember.remember(caller, path, drafts[start : start + _BATCH])
    return stored


@asynccontextmanager
async def caller_beside(store: Path, clock: Clock = system_clock) -> AsyncIterator[Caller]:
    """On the store of a running server."""
    settings, secret = load_settings(data=store), DataFolder(store).key_file.read_text().strip()
    with closing(load_analyser(settings.embedder, settings.extraction, settings.fetch)) as analyser:
        async with database_beside(settings) as database:
            resources = await open_resources(
                database, analyser, settings.limits, settings.tuning, clock
            )
            yield await keys.authenticate(resources, f"Bearer {secret}")
