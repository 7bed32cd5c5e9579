"""The filter that recall and lists share."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import argument, field
from strawberry.scalars import JSON

from domain.knowledge.lineage import MemoryType
from domain.memories import filters
from domain.memories.kinds import MemoryKind
from domain.memories.messages import Role
from domain.memories.vitals import MemoryTier
from domain.tasks.episodes import Outcome
from graphql_api.core.scalars import expose

expose(
    MemoryKind,
    "What sort of memory it is.",
    NOTE="A statement that stands alone.",
    MESSAGE="A turn of a conversation.",
    DOCUMENT="A longer text, such as a file.",
    CORRECTION="The user putting the agent right.",
    INSTRUCTION="A standing instruction, which opens every context of its scope.",
    EPISODE="An attempt at a task.",
    PROCEDURE="How to do something.",
    SUMMARY="The gist of other memories. Generated ones show only when this kind is asked for.",
    ABSTRACT="The generated gist of a document, folder or session. It shows only when asked for.",
)
expose(
    Outcome,
    "How an attempt ended.",
    SUCCESS="The task was done.",
    PARTIAL="Some of it was.",
    FAILURE="It wasn't.",
)
expose(
    Role,
    "Whose turn a message is.",
    USER="The person's.",
    ASSISTANT="The agent's.",
    SYSTEM="The application's.",
    TOOL="A tool's result.",
)
expose(
    MemoryType,
    "A memory's part in a chain of causes. Links are inferred among the first six.",
    DECISION="A choice that was made.",
    ERROR="Something went wrong.",
    TASK="Something to do.",
    LEARNING="A fix or a lesson.",
    DISCOVERY="Something that was found out.",
    PATTERN="Something that keeps happening.",
    OBSERVATION="A note with no such part.",
    CONTEXT="Background.",
    CONVERSATION="A message with no such part.",
)
expose(
    MemoryTier,
    "How settled a memory is. The light cycle moves it up, and never down.",
    WORKING="Just stored.",
    SESSION="Past its first half hour.",
    LONG_TERM="Past its first day, and important, pinned or once helpful.",
)


@strawberry.input(description="Every field that is given must match. Names match exactly.")
class MemoryFilter:
    kinds: list[MemoryKind] | None = field(default=None, description="Any of these kinds.")
    types: list[MemoryType] | None = field(default=None, description="Any of these types.")
    tags: list[str] | None = field(default=None, description="All of these tags.")
    any_tags: list[str] | None = field(default=None, description="Any of these tags.")
    since: datetime | None = field(default=None, description="Said at this time or later.")
    before: datetime | None = field(default=None, description="Said before this time.")
    sessions: list[str] | None = field(default=None, description="In any of these sessions.")
    except_sessions: list[str] | None = field(default=None, description="In none of these.")
    roles: list[Role] | None = field(default=None, description="Messages with any of these roles.")
    task_types: list[str] | None = field(
        default=None, description="Episodes and procedures for any of these types of task."
    )
    outcomes: list[Outcome] | None = field(default=None, description="Episodes that ended so.")
    folder: str | None = field(default=None, description="Documents directly in this folder.")
    under: str | None = field(default=None, description="Documents in this folder or below it.")
    speakers: list[str] | None = field(default=None, description="Said by any of these.")
    agent_ids: list[str] | None = field(default=None, description="Stored by any of these agents.")
    run_ids: list[str] | None = field(default=None, description="Stored by any of these runs.")
    tiers: list[MemoryTier] | None = field(default=None, description="In any of these tiers.")
    archived: bool | None = field(default=None, description="Archived, or not.")
    pinned: bool | None = field(default=None, description="Pinned, or not.")
    metadata: JSON | None = field(
        default=None,
        description="An object whose values the metadata must have at the same keys. "
        "A value also matches an item of a list.",
    )


FilterArg = Annotated[MemoryFilter | None, argument(description="Only memories that match.")]


def filter_of(given: MemoryFilter | None) -> filters.MemoryFilter:
    return filters.MemoryFilter(**vars(given or MemoryFilter()))
