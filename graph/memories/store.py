"""The installation's embedder: which slot holds its vectors, and filling that slot."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.core.scopes import View
from domain.memories.analysis import EmbedderIdentity, Vector
from domain.memories.statistics import Progress
from domain.recall.cards import sketch
from graph.core.database import Database
from graph.core.parameters import seen_by
from graph.core.queries import vector_properties
from graph.core.rows import from_row
from graph.operations.migrations import await_indexes

VECTOR_INDEXES = ("create_vector_index", "create_cue_index", "create_entity_index")


@dataclass(frozen=True)
class VectorIndex:
    """A vector property and its index, which only one embedder ever writes to."""

    number: int
    fingerprint: str
    retired: tuple[int, ...]

    @classmethod
    def among(cls, fingerprints: Sequence[str], fingerprint: str) -> "VectorIndex":
        number = fingerprints.index(fingerprint)
        return cls(number, fingerprint, tuple(n for n in range(len(fingerprints)) if n != number))


@dataclass(frozen=True)
class StoreState:
    format: int
    embedder: EmbedderIdentity | None
    fingerprints: Sequence[str]
    """Of every embedder that the store has known, by slot."""
    reembed_after: str | None
    extractor: str | None
    verify_after: str | None
    verify_began: datetime | None

    @property
    def slot(self) -> int:
        return self.fingerprints.index(self.embedder.fingerprint) if self.embedder else 0


@dataclass(frozen=True)
class StoredPassage:
    uid: str
    speaker: str | None
    text: str
    embedded: bool


async def read_state(database: Database) -> StoreState:
    store = (await database.run("read_store"))[0]["store"]
    embedder = None
    if "fingerprint" in store:
        embedder = EmbedderIdentity(store["embedder"], store["dimensions"], store["fingerprint"])
    return from_row(StoreState, store, embedder=embedder, fingerprints=store["embedders"])


async def adopt_embedder(
    database: Database, embedder: EmbedderIdentity
) -> tuple[VectorIndex, str | None]:
    """Makes it the store's. Also returns the name of the one that it replaces, if any."""
    (row,) = await database.run(
        "adopt_embedder",
        name=embedder.name,
        dimensions=embedder.dimensions,
        fingerprint=embedder.fingerprint,
    )
    slot = VectorIndex.among(row["embedders"], embedder.fingerprint)
    for creating in VECTOR_INDEXES:
        await database.run(creating, slot=slot.number, dimensions=embedder.dimensions)
    # A retired slot's other indexes are left to empty, since its servers' recalls name them.
    for other in slot.retired:
        await database.run("drop_entity_index", slot=other)
    await await_indexes(database)
    return slot, row["previous"]


async def passages_after(
    database: Database, slot: VectorIndex, after: str, limit: int
) -> list[StoredPassage]:
    rows = await database.run("passages_to_reembed", slot=slot.number, after=after, limit=limit)
    return [StoredPassage(**row) for row in rows]


async def store_reembedded(
    database: Database,
    slot: VectorIndex,
    bookmark: str,
    passages: Sequence[StoredPassage],
    vectors: dict[str, Vector],
    now: datetime,
) -> None:
    """Stores vectors, and moves the pass on from `bookmark`. With no passages, it is over."""
    await database.run(
        "store_reembedded",
        slot=slot.number,
        fingerprint=slot.fingerprint,
        bookmark=bookmark,
        after=passages[-1].uid if passages else None,
        retired=vector_properties(slot.retired),
        passages=[
            {
                "uid": passage.uid,
                "vector": vectors[passage.uid].tolist() if passage.uid in vectors else None,
                "bytes": sketch(vectors[passage.uid]) if passage.uid in vectors else None,
                "failed": not passage.embedded and passage.uid not in vectors,
            }
            for passage in passages
        ],
        now=now,
    )


async def reembedding_progress(database: Database, view: View, slot: VectorIndex) -> Progress:
    (row,) = await database.run("reembedding_progress", slot.number, **seen_by(view))
    return Progress(**row)
