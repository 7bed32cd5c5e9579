"""Slots and checkpoints, and the arguments that all of working memory takes."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON

from domain.tasks import working_memory as domain
from graphql_api.core.arguments import After, First, ScopePath
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from services.tasks import checkpoints, slots

SessionArg = Annotated[
    str | None,
    argument(description="The session whose working memory it is. Default: the scope's."),
]
IfVersion = Annotated[
    int | None, argument(description="A CONFLICT unless it is at this version. 0 means absent.")
]
_Key = Annotated[str, argument(description="The slot's name.")]


@strawberry.type(description="A JSON value in working memory.")
class Slot:
    key: str = field(description="Its name.")
    value: JSON = field(description="As given.")
    version: int = field(description="For `ifVersion`. Each write gives a new one.")
    updated_at: datetime = field(description="When it was set.")
    expires_at: datetime | None = field(description="When it is gone. Null is never.")

    @staticmethod
    def of(slot: domain.Slot) -> "Slot":
        return Slot(**vars(slot))


@strawberry.type
class SlotQueries:
    @resolver("Working memory. Null when unset or expired.")
    async def slot(
        self, info: Info, key: _Key, scope: ScopePath = None, session: SessionArg = None
    ) -> Slot | None:
        found = await slots.get(info.context.caller, scope, session, key)
        return Slot.of(found) if found else None

    @resolver("Slots, in the order of their keys.")
    async def slots(
        self,
        info: Info,
        scope: ScopePath = None,
        session: SessionArg = None,
        prefix: Annotated[str, argument(description="Only keys that start so.")] = "",
        first: First = 20,
        after: After = None,
    ) -> Connection[Slot]:
        caller = info.context.caller
        window = caller.window("slots", first, after)
        return connection(await slots.list_slots(caller, scope, session, prefix, window), Slot.of)


@strawberry.type
class SlotMutations:
    @resolver("Replaces a slot's value, and starts its life anew.")
    async def set_slot(
        self,
        info: Info,
        key: _Key,
        value: Annotated[JSON, argument(description="Any JSON but a bare null.")],
        scope: ScopePath = None,
        session: SessionArg = None,
        ttl_seconds: Annotated[
            int | None, argument(description="Its life. Default: the server's, a week unless set.")
        ] = None,
        expires: Annotated[bool, argument(description="False keeps it for ever.")] = True,
        if_version: IfVersion = None,
    ) -> Slot:
        stored = await slots.put(
            info.context.caller,
            scope,
            session,
            key,
            value,
            ttl_seconds=ttl_seconds,
            expires=expires,
            if_version=if_version,
        )
        return Slot.of(stored)

    @resolver("False if there was no such slot. Checkpoints keep their copies.")
    async def delete_slot(
        self,
        info: Info,
        key: _Key,
        scope: ScopePath = None,
        session: SessionArg = None,
        if_version: IfVersion = None,
    ) -> bool:
        return await slots.delete(info.context.caller, scope, session, key, if_version)


@strawberry.type(description="A copy of a working memory's slots, task and scratchpad.")
class Checkpoint:
    id: ID = field(description="Random.")
    name: str | None = field(description="As given. Several may share one.")
    created_at: datetime = field(description="When it was taken.")
    slot_count: int = field(description="Slots when it was taken.")
    entry_count: int = field(description="Scratchpad entries when it was taken.")

    @staticmethod
    def of(checkpoint: domain.Checkpoint) -> "Checkpoint":
        return copy_as(
            Checkpoint, checkpoint, slot_count=checkpoint.slots, entry_count=checkpoint.entries
        )


@strawberry.type
class CheckpointQueries:
    @resolver("A working memory's checkpoints, the latest first.")
    async def checkpoints(
        self,
        info: Info,
        scope: ScopePath = None,
        session: SessionArg = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Checkpoint]:
        caller = info.context.caller
        window = caller.window("checkpoints", first, after)
        page = await checkpoints.list_checkpoints(caller, scope, session, window)
        return connection(page, Checkpoint.of)


@strawberry.type
class CheckpointMutations:
    @resolver("Copies the slots, the task and the scratchpad as they are at one moment.")
    async def create_checkpoint(
        self,
        info: Info,
        scope: ScopePath = None,
        session: SessionArg = None,
        name: Annotated[str | None, argument(description="To restore it by.")] = None,
    ) -> Checkpoint:
        return Checkpoint.of(await checkpoints.create(info.context.caller, scope, session, name))

    @resolver(
        "Puts working memory back as it was, all at once. Slots get new versions and keep their "
        "expiry. Without `id` or `name`, the latest checkpoint."
    )
    async def restore_checkpoint(
        self,
        info: Info,
        scope: ScopePath = None,
        session: SessionArg = None,
        id: Annotated[ID | None, argument(description="This one.")] = None,
        name: Annotated[str | None, argument(description="The latest of this name.")] = None,
        keep_scratchpad: Annotated[
            bool, argument(description="True leaves the scratchpad as it is now.")
        ] = False,
    ) -> Checkpoint:
        restored = await checkpoints.restore(
            info.context.caller, scope, session, id=id, name=name, keep_scratchpad=keep_scratchpad
        )
        return Checkpoint.of(restored)

    @resolver("False if this working memory had no such checkpoint.")
    async def delete_checkpoint(
        self,
        info: Info,
        id: Annotated[ID, argument(description="The checkpoint's.")],
        scope: ScopePath = None,
        session: SessionArg = None,
    ) -> bool:
        return await checkpoints.delete(info.context.caller, scope, session, id)
