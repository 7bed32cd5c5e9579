"""A working memory's task and scratchpad, and clearing it."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, UNSET, argument, field
from strawberry.scalars import JSON

from domain.tasks import working_memory as domain
from domain.tasks.episodes import Outcome
from domain.tasks.working_memory import ScratchpadEntryKind
from graphql_api.core.arguments import After, First, NewestFirst, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.tasks.slots import IfVersion, SessionArg
from services.tasks import tasks, working_memory

expose(
    ScratchpadEntryKind,
    "What a scratchpad's entry records.",
    NOTE="A thought or an observation. It stays out of the episode.",
    ACTION="Something that was done: `text` is its name, and `data` its arguments.",
    LESSON="Something to do better next time.",
)


@strawberry.type(description="What a working memory is about.")
class Task:
    id: ID = field(description="It changes with the goal.")
    goal: str = field(description="What is to be done.")
    type: str | None = field(description="The type of task, for its episode.")
    state: JSON | None = field(description="As given: a plan, progress, or anything else.")
    outcome: Outcome | None = field(description="Null while it is under way.")
    tokens: int | None = field(description="As given.")
    started_at: datetime = field(description="When its goal was set.")
    ended_at: datetime | None = field(description="When it got an outcome.")
    version: int = field(description="For `ifVersion`. Each write gives a new one.")

    @staticmethod
    def of(task: domain.Task) -> "Task":
        return Task(**{name: value for name, value in vars(task).items() if name != "after_entry"})


@strawberry.input(description="New values. A field that is left out stays, and null clears one.")
class TaskPatch:
    goal: str | None = field(default=UNSET, description="Another goal starts another task.")
    type: str | None = field(default=UNSET, description="The type of task, for its episode.")
    state: JSON | None = field(default=UNSET, description="Replaces all of its state.")
    outcome: Outcome | None = field(default=UNSET, description="How it ended.")
    tokens: int | None = field(default=UNSET, description="Spent on it so far.")


@strawberry.type(description="An entry of a scratchpad.")
class ScratchpadEntry:
    number: int = field(description="Its place. No later entry gets the same.")
    id: str | None = field(description="As given.")
    kind: ScratchpadEntryKind = field(description="What it records.")
    text: str = field(description="As given.")
    data: JSON | None = field(description="As given.")
    at: datetime = field(description="When it was appended.")

    @staticmethod
    def of(entry: domain.ScratchpadEntry) -> "ScratchpadEntry":
        return ScratchpadEntry(**vars(entry))


@strawberry.input(description="An entry to append.")
class ScratchpadEntryInput:
    text: str = field(description="Its words, or an action's name.")
    kind: ScratchpadEntryKind = field(
        default=ScratchpadEntryKind.NOTE, description="What it records."
    )
    data: JSON | None = field(default=None, description="Any JSON, such as an action's arguments.")
    id: str | None = field(
        default=None, description="Unique in the scratchpad. A repeat with it appends nothing."
    )


@strawberry.type
class WorkingMemoryQueries:
    @resolver("A working memory's task. Null if it has none.")
    async def task(
        self, info: Info, scope: ScopePath = None, session: SessionArg = None
    ) -> Task | None:
        found = await tasks.get(info.context.caller, scope, session)
        return Task.of(found) if found else None

    @resolver("A working memory's scratchpad, the oldest entry first.")
    async def scratchpad(
        self,
        info: Info,
        scope: ScopePath = None,
        session: SessionArg = None,
        kinds: Annotated[
            list[ScratchpadEntryKind] | None, argument(description="Any of these.")
        ] = None,
        newest_first: NewestFirst = False,
        first: First = 20,
        after: After = None,
    ) -> Connection[ScratchpadEntry]:
        caller = info.context.caller
        window = caller.window("scratchpad", first, after)
        page = await tasks.list_entries(caller, scope, session, kinds, newest_first, window)
        return connection(page, ScratchpadEntry.of)


@strawberry.type
class WorkingMemoryMutations:
    @resolver("Starts or updates the task. A session's task becomes an episode when that closes.")
    async def set_task(
        self,
        info: Info,
        task: Annotated[TaskPatch, argument(description="What changes.")],
        scope: ScopePath = None,
        session: SessionArg = None,
        if_version: IfVersion = None,
    ) -> Task:
        given = {name: value for name, value in vars(task).items() if value is not UNSET}
        return Task.of(await tasks.put(info.context.caller, scope, session, given, if_version))

    @resolver("All or none, in order. Returns one entry for each input.")
    async def append_scratchpad(
        self,
        info: Info,
        entries: Annotated[list[ScratchpadEntryInput], argument(description="What to append.")],
        scope: ScopePath = None,
        session: SessionArg = None,
    ) -> list[ScratchpadEntry]:
        caller = info.context.caller
        given = [domain.ScratchpadEntry(**vars(entry), at=caller.now) for entry in entries]
        stored = await tasks.append(caller, scope, session, given)
        return [ScratchpadEntry.of(entry) for entry in stored]

    @resolver(
        "Deletes a working memory's slots, task, scratchpad and checkpoints, and counts the first "
        "three with their copies. An episode that was formed from it stays."
    )
    async def clear_working_memory(
        self, info: Info, scope: ScopePath = None, session: SessionArg = None
    ) -> int:
        return await working_memory.clear(info.context.caller, scope, session)
