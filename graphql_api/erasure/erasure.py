"""Erasure."""

from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core.scopes import Reach
from domain.erasure.erasure import ErasureCounts, Selection
from graphql_api.core.arguments import DryRun, ScopePath, WriteReachArg
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.memories.filters import FilterArg, filter_of
from services.erasure import erasure


@strawberry.type(description="What was erased, or in a dry run would be.")
class EraseResult:
    erased: int = field(description="Memories.")
    revisions: int = field(description="Earlier contents of memories.")
    assertions: int = field(description="Callers' assertions and reinforcements of facts.")
    scopes: int = field(description="Whole scopes.")
    events: int = field(description="Callers' own events, when `pattern` is the only selector.")
    working_memory: int = field(
        description="Slots, tasks and scratchpad entries with their copies in checkpoints, and "
        "descriptions of sessions and checkpoints: with a session, or by `pattern` alone."
    )

    @staticmethod
    def of(erased: ErasureCounts) -> "EraseResult":
        return copy_as(EraseResult, erased, erased=erased.memories, working_memory=erased.working)


@strawberry.type
class ErasureMutations:
    @resolver(
        "For good, with all that was derived from them alone. Every selector that is given must "
        "match. With nothing selected, an error."
    )
    async def erase(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: WriteReachArg = Reach.SCOPE,
        ids: Annotated[list[ID] | None, argument(description="Whole ids.")] = None,
        filter: FilterArg = None,
        older_than_days: Annotated[
            float | None, argument(description="Said more than this long ago.")
        ] = None,
        importance_below: Annotated[
            float | None, argument(description="With a lower importance than this, now.")
        ] = None,
        pattern: Annotated[
            str | None,
            argument(
                description="An RE2 expression found in the text, the speaker, the tags, "
                "the metadata or a name without digits. "
                "Where only earlier revisions have it, only those go. "
                "Alone, it also searches working memory and callers' events."
            ),
        ] = None,
        entity: Annotated[
            str | None,
            argument(description="Those that hold any of this entity's names, in any case."),
        ] = None,
        everything: Annotated[
            bool,
            argument(description="All of this scope, with its events and the keys pinned to it."),
        ] = False,
        dry_run: DryRun = False,
    ) -> EraseResult:
        selection = Selection(
            ids=ids,
            filter=filter_of(filter),
            older_than_days=older_than_days,
            importance_below=importance_below,
            pattern=pattern,
            entity=entity,
        )
        done = await erasure.erase(
            info.context.caller, scope, reach, selection, everything=everything, dry_run=dry_run
        )
        return EraseResult.of(done)
