"""The store's health: its indexes, what scopes take up, and verifying and mending them."""

from datetime import datetime

import strawberry
from strawberry import field

from domain.core.scopes import Reach
from domain.operations import integrity as domain
from domain.operations.integrity import FaultKind, IndexKind, IndexState
from graphql_api.core.arguments import ReachArg, ScopePath, WriteReachArg
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from services.operations import integrity

expose(
    IndexKind,
    "What an index is for.",
    CONSTRAINT="It keeps a key unique.",
    RANGE="It finds nodes by their properties.",
    KEYWORD="Full-text search.",
    VECTOR="Search by meaning.",
)
expose(
    IndexState,
    "Whether an index serves.",
    ONLINE="It does.",
    BUILDING="It will.",
    FAILED="Not until the operator runs `synaptome repair`.",
    MISSING="It isn't there, and `synaptome repair` makes it.",
)
expose(
    FaultKind,
    "A way in which a store can be damaged.",
    INDEX_MISSING="An index or a constraint isn't there. Only the operator can mend it.",
    INDEX_FAILED="Neo4j gave up on an index. Only the operator can mend it.",
    PASSAGE_MISSING="A memory lacks a piece that it is searched by.",
    VECTOR_MISSING="A passage of a memory has no vector.",
    NOT_IN_VECTOR_INDEX="The vector index doesn't return a passage of a memory.",
    NOT_IN_KEYWORD_INDEX="The full-text index doesn't return a passage of a memory.",
    MENTION_MISSING="A memory isn't linked to an entity that it names.",
    DANGLING_NODE="Something derived has outlived all that it came from.",
)


@strawberry.type(description="An index or a constraint of the installation.")
class Index:
    name: str = field(description="Its name in Neo4j.")
    kind: IndexKind = field(description="What it is for.")
    state: IndexState = field(description="Whether it serves.")


@strawberry.type(description="The faults of one kind.")
class FaultCount:
    kind: FaultKind = field(description="The kind.")
    count: int = field(description="How many were found.")
    mended: int = field(description="How many were mended. A mended memory is pending for a while.")
    examples: list[str] = field(description="Up to ten memories' ids, indexes or kinds of node.")


@strawberry.type(description="What a check of some scopes found.")
class VerificationReport:
    sound: bool = field(description="True if no fault is left.")
    memories: int = field(description="Memories that were looked at, generated ones included.")
    pending: int = field(description="Those that can't be judged until the models have read them.")
    faults: list[FaultCount] = field(description="By kind.")

    @staticmethod
    def of(found: domain.Verification) -> "VerificationReport":
        faults = [
            FaultCount(kind=k, count=n, mended=found.mended[k], examples=found.examples[k])
            for k in FaultKind
            if (n := found.found[k])
        ]
        return VerificationReport(
            sound=found.sound, memories=found.memories, pending=found.pending, faults=faults
        )


@strawberry.type(description="What some scopes take up, hidden and expired memories included.")
class StorageStats:
    memories: int = field(description="All that are stored.")
    archived: int = field(description="Those that are archived, and so have no vectors.")
    expired: int = field(description="Those that are about to be erased.")
    revisions: int = field(description="Their earlier versions.")
    passages: int = field(description="The pieces that they are searched by.")
    vectors: int = field(description="Passages that have a vector of this embedder.")
    characters: float = field(description="In the memories and revisions. It may outgrow an Int.")
    faults: int = field(description="What the heavy cycle's check found, until a `repair`.")
    verified_at: datetime | None = field(description="The oldest of those checks.")


@strawberry.type
class IntegrityQueries:
    @resolver("The indexes and constraints. They serve all tenants, and show nothing of any.")
    async def indexes(self, info: Info) -> list[Index]:
        health = await integrity.index_health(info.context.caller.database)
        return [Index(**vars(each)) for each in health]

    @resolver("What is stored, and what the heavy cycle's last check of it found.")
    async def storage_stats(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SCOPE
    ) -> StorageStats:
        return StorageStats(**vars(await integrity.storage(info.context.caller, scope, reach)))

    @resolver("Checks that every memory can be found and that nothing dangles. It reads them all.")
    async def verify(
        self, info: Info, scope: ScopePath = None, reach: ReachArg = Reach.SCOPE
    ) -> VerificationReport:
        return VerificationReport.of(await integrity.verify(info.context.caller, scope, reach))


@strawberry.type
class IntegrityMutations:
    @resolver("Mends what `verify` finds: it deletes what dangles, and makes memories pending.")
    async def repair(
        self, info: Info, scope: ScopePath = None, reach: WriteReachArg = Reach.SCOPE
    ) -> VerificationReport:
        return VerificationReport.of(await integrity.repair(info.context.caller, scope, reach))

    @resolver(
        "Makes every memory pending, to be split, embedded and read again, and returns how many. "
        "Recall goes on finding them, and what was learned stays."
    )
    async def reindex(
        self, info: Info, scope: ScopePath = None, reach: WriteReachArg = Reach.SCOPE
    ) -> int:
        return await integrity.reindex(info.context.caller, scope, reach)
