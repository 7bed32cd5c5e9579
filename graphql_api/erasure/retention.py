"""Retention policies, pins and the archive."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.erasure import retention as domain
from domain.erasure.retention import RetentionRules
from domain.events.events import EventType
from domain.memories.kinds import MemoryKind
from graphql_api.core.arguments import DryRun, ScopePath, WriteReachArg
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.memories.types import Memory
from services.erasure import retention

_ARCHIVE_BELOW = "Archives a memory whose strength is below this."
_ERASE_BELOW = "Erases one below this strength, once it has been archived for a week."
_SALIENCE_FLOOR = "Archives a memory whose salience is below this."
_MAX_AGE = "Archives a memory that was said longer ago than this."
_MAX_COUNT = "Archives the weakest beyond this many in one scope. Pinned ones aren't counted."

Ids = Annotated[list[ID], argument(description="Whole ids of memories in `scope`.")]


@strawberry.input(description="A rule that is left out is off. With none, everything is kept.")
class RetentionRulesInput:
    preset: bool = field(
        default=False, description="Fills in `archiveBelow` (0.1) and `eraseBelow` (0.02)."
    )
    archive_below: float | None = field(default=None, description=_ARCHIVE_BELOW)
    erase_below: float | None = field(default=None, description=_ERASE_BELOW)
    salience_floor: float | None = field(default=None, description=_SALIENCE_FLOOR)
    max_age_days: float | None = field(default=None, description=_MAX_AGE)
    max_count: int | None = field(default=None, description=_MAX_COUNT)

    def rules(self, info: Info) -> RetentionRules:
        rules = RetentionRules(
            **{name: value for name, value in vars(self).items() if name != "preset"}
        )
        return rules.with_preset(info.context.caller.tuning.memories) if self.preset else rules


@strawberry.type(description="What may be archived or erased. Pinned memories are exempt.")
class RetentionPolicy:
    scope: str = field(description="Where it was set. It holds there and below.")
    kind: MemoryKind | None = field(description="Null for every kind that has none of its own.")
    archive_below: float | None = field(description=_ARCHIVE_BELOW)
    erase_below: float | None = field(description=_ERASE_BELOW)
    salience_floor: float | None = field(description=_SALIENCE_FLOOR)
    max_age_days: float | None = field(description=_MAX_AGE)
    max_count: int | None = field(description=_MAX_COUNT)

    @staticmethod
    def of(policy: domain.RetentionPolicy) -> "RetentionPolicy":
        return RetentionPolicy(scope=policy.scope.path, kind=policy.kind, **vars(policy.rules))


@strawberry.type(description="What was pruned, or in a dry run would be.")
class PruneResult:
    archived: int = field(description="Memories that were archived.")
    erased: int = field(description="Archived memories that were erased.")


@strawberry.type
class RetentionQueries:
    @resolver("The retention policies in force in a scope. With none, everything is kept.")
    async def retention_policies(
        self, info: Info, scope: ScopePath = None
    ) -> list[RetentionPolicy]:
        return list(map(RetentionPolicy.of, await retention.policies(info.context.caller, scope)))


@strawberry.type
class RetentionMutations:
    @resolver(
        "Sets a policy for this scope and those below, until a nearer one replaces it. "
        "Returns the policies then in force here."
    )
    async def set_retention_policy(
        self,
        info: Info,
        scope: ScopePath = None,
        kind: Annotated[MemoryKind | None, argument(description="Default: every kind.")] = None,
        rules: Annotated[
            RetentionRulesInput | None, argument(description="Null removes the policy.")
        ] = None,
    ) -> list[RetentionPolicy]:
        given = rules.rules(info) if rules else None
        in_force = await retention.set_policy(info.context.caller, scope, kind, given)
        return list(map(RetentionPolicy.of, in_force))

    @resolver("Applies retention now.")
    async def prune(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: WriteReachArg = Reach.SCOPE,
        kinds: Annotated[list[MemoryKind] | None, argument(description="Default: all.")] = None,
        rules: Annotated[
            RetentionRulesInput | None, argument(description="Default: the policies in force.")
        ] = None,
        dry_run: DryRun = False,
    ) -> PruneResult:
        given = rules.rules(info) if rules else None
        done = await retention.prune(info.context.caller, scope, reach, kinds, given, dry_run)
        return PruneResult(
            archived=len(done.new_events[EventType.ARCHIVED]),
            erased=len(done.new_events[EventType.ERASED]),
        )

    @resolver("Drops memories' vectors and takes them out of default recall. All else stays.")
    async def archive(self, info: Info, ids: Ids, scope: ScopePath = None) -> list[Memory]:
        return list(map(Memory.of, await retention.archive(info.context.caller, scope, ids)))

    @resolver("Brings archived memories back whole, at full strength.")
    async def unarchive(self, info: Info, ids: Ids, scope: ScopePath = None) -> list[Memory]:
        return list(map(Memory.of, await retention.unarchive(info.context.caller, scope, ids)))

    @resolver("Exempts memories from retention policies, or ends that.")
    async def pin(
        self,
        info: Info,
        ids: Ids,
        scope: ScopePath = None,
        pinned: Annotated[bool, argument(description="False unpins them.")] = True,
    ) -> list[Memory]:
        return list(map(Memory.of, await retention.pin(info.context.caller, scope, ids, pinned)))
