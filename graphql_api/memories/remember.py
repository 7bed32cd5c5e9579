"""Storing and revising memories."""

from datetime import datetime
from typing import Annotated, Any

import strawberry
from strawberry import ID, UNSET, argument, field
from strawberry.scalars import JSON

from domain.core.errors import InvalidInput
from domain.knowledge.entities import UNKNOWN_TYPE
from domain.knowledge.lineage import MemoryType
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Change, ChangeType, Content, Draft, GivenEntity, default_kind
from domain.memories.messages import Role
from graphql_api.core.arguments import ScopePath, Wait
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from graphql_api.memories.parts import MessagePartInput, message_of
from graphql_api.memories.types import Memory
from services.memories import memories, remember


@strawberry.input(description="Who changes a memory, and why. It is kept with the revision.")
class ChangeInput:
    type: ChangeType = field(default=ChangeType.UPDATE, description="The type of change.")
    by: str | None = field(default=None, description="Who makes it.")
    reason: str | None = field(default=None, description="Why.")


@strawberry.input(description="An entity that the caller knows a memory to be about.")
class EntityInput:
    name: str = field(description="Its name.")
    type: str = field(default=UNKNOWN_TYPE, description="Any type. It outranks an extracted one.")


@strawberry.input(description="A memory to store.")
class MemoryInput:
    text: str = field(description="It is kept as given, but for any credential.")
    kind: MemoryKind | None = field(
        default=None, description="Default: MESSAGE with a speaker, session or role, else NOTE."
    )
    speaker: str | None = field(
        default=None, description="Who said it. 'I' in the text means them. Default: the role."
    )
    role: Role | None = field(default=None, description="Whose turn a message or correction is.")
    parts: list[MessagePartInput] | None = field(
        default=None, description="Its structure, beside `text`."
    )
    session: str | None = field(
        default=None,
        description="The conversation. Memories of one session follow each other in the order "
        "of `at`.",
    )
    at: datetime | None = field(
        default=None,
        description="When it was said (default: now). Relative dates resolve against it, "
        "in its own offset, or in the calendar's zone if that is UTC.",
    )
    id: ID | None = field(
        default=None,
        description="Your own id, unique in the tenant. The same content again changes nothing; "
        "other content is a CONFLICT. Default: a random UUID.",
    )
    external_id: str | None = field(
        default=None,
        description="Unique in the scope. The same content again changes nothing (a defaulted "
        "`at` is not content); new content is a new revision.",
    )
    tags: list[str] | None = field(default=None, description="Labels to filter by.")
    metadata: JSON | None = field(default=None, description="Any JSON. It is only ever data.")
    importance: float | None = field(
        default=None, description="From 0 to 1. Default: scored from the text."
    )
    salience: float | None = field(
        default=None, description="How much it stands out, from 0 to 1. Default: by its kind."
    )
    decay_rate: float | None = field(
        default=None, description="How fast it fades, per day, from 0 to 1. Default: by its kind."
    )
    pinned: bool = field(default=False, description="True exempts it from retention policies.")
    indexed: bool = field(default=True, description="False only keeps it: no model reads it.")
    expires_at: datetime | None = field(default=None, description="When it stops being read.")
    agent_id: str | None = field(default=None, description="The agent that stores it.")
    run_id: str | None = field(default=None, description="The run that stores it.")
    type: MemoryType | None = field(default=None, description="Default: inferred from cues.")
    entities: list[EntityInput] | None = field(default=None, description="Besides those extracted.")
    parent_id: ID | None = field(
        default=None, description="A memory of this scope, or of this batch, that it is part of."
    )
    replaces: list[ID] | None = field(
        default=None,
        description="Memories of this scope, or of this batch, that it makes out of date as a "
        "whole. They stay, marked as superseded.",
    )
    change: ChangeInput | None = field(
        default=None, description="Recorded if `externalId` makes this a revision."
    )

    def draft(self, now: datetime) -> Draft:
        message = message_of(self.role, self.parts)
        kind = MemoryKind.MESSAGE if message else default_kind(self.speaker, self.session)
        content = Content(
            text=self.text,
            kind=self.kind or kind,
            at=self.at or now,
            speaker=message.speaker if message and self.speaker is None else self.speaker,
            details=message,
            session=self.session,
            tags=tuple(self.tags or ()),
            metadata=self.metadata,
            importance=self.importance,
            salience=self.salience,
            decay_rate=self.decay_rate,
            expires_at=self.expires_at,
            agent_id=self.agent_id,
            run_id=self.run_id,
            type=self.type,
            indexed=self.indexed,
            entities=_entities(self.entities),
        )
        return Draft(
            content=content,
            dated=self.at is not None,
            id=self.id,
            external_id=self.external_id,
            parent_id=self.parent_id,
            replaces=tuple(self.replaces or ()),
            pinned=self.pinned,
            change=change_of(self.change),
        )


@strawberry.input(description="New values. A field that is left out stays, and null clears one.")
class MemoryPatch:
    text: str | None = field(default=UNSET, description="It can't be cleared.")
    kind: MemoryKind | None = field(default=UNSET, description="It can't be cleared.")
    at: datetime | None = field(default=UNSET, description="It can't be cleared.")
    speaker: str | None = field(default=UNSET, description="Who said it.")
    session: str | None = field(default=UNSET, description="The conversation to move it to.")
    tags: list[str] | None = field(default=UNSET, description="Replaces all of its tags.")
    metadata: JSON | None = field(default=UNSET, description="Replaces all of its metadata.")
    importance: float | None = field(
        default=UNSET, description="From 0 to 1. A new value undoes what feedback added or took."
    )
    salience: float | None = field(default=UNSET, description="From 0 to 1.")
    decay_rate: float | None = field(default=UNSET, description="Per day, from 0 to 1.")
    expires_at: datetime | None = field(default=UNSET, description="When it stops being read.")
    agent_id: str | None = field(default=UNSET, description="The agent that stored it.")
    run_id: str | None = field(default=UNSET, description="The run that stored it.")
    type: MemoryType | None = field(default=UNSET, description="Null has it inferred again.")
    entities: list[EntityInput] | None = field(default=UNSET, description="Replaces those given.")

    def values(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value is not UNSET}
        for name in ("text", "kind", "at"):
            if given.get(name, UNSET) is None:
                raise InvalidInput(f"patch.{name} can't be null")
        lists = {"tags": tuple(self.tags or ()), "entities": _entities(self.entities)}
        return {name: lists.get(name, value) for name, value in given.items()}


def _entities(given: list[EntityInput] | None) -> tuple[GivenEntity, ...]:
    return tuple(GivenEntity(each.name, each.type) for each in given or ())


def change_of(given: ChangeInput | None) -> Change:
    return Change(**vars(given or ChangeInput()))


@strawberry.type(description="What was stored.")
class RememberResult:
    memories: list[Memory] = field(description="One for each input, in order.")
    redacted: int = field(description="The different credentials that were taken out of them.")


@strawberry.type
class RememberMutations:
    @resolver("All or none, in order. Returns once they are durable and found by recall.")
    async def remember(
        self,
        info: Info,
        memories: Annotated[list[MemoryInput], argument(description="What to store.")],
        scope: ScopePath = None,
        wait: Wait = True,
    ) -> RememberResult:
        caller = info.context.caller
        now = caller.now
        stored = await remember.remember(caller, scope, [m.draft(now) for m in memories], wait)
        return RememberResult(memories=list(map(Memory.of, stored)), redacted=info.context.redacted)

    @resolver("Changes a memory, and keeps what it said before as a revision.")
    async def update_memory(
        self,
        info: Info,
        id: Annotated[ID, argument(description="Its whole id.")],
        patch: Annotated[MemoryPatch, argument(description="What changes.")],
        change: Annotated[ChangeInput | None, argument(description="Who, and why.")] = None,
        if_revision: Annotated[
            int | None, argument(description="A CONFLICT unless the memory is at this revision.")
        ] = None,
    ) -> Memory:
        caller = info.context.caller
        return Memory.of(
            await remember.update(caller, id, patch.values(), change_of(change), if_revision)
        )

    @resolver("Makes a memory part of another of its scope. A cycle is refused.")
    async def set_parent(
        self,
        info: Info,
        id: Annotated[ID, argument(description="The child's whole id.")],
        parent_id: Annotated[
            ID | None, argument(description="Null leaves it without a parent.")
        ] = None,
    ) -> Memory:
        return Memory.of(await memories.set_parent(info.context.caller, id, parent_id))
