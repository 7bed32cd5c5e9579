"""Keys."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID, argument, field

from domain.core import keys as domain
from graphql_api.core.arguments import After, First
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from services.core import keys


@strawberry.type(description="An API key. Its secret is shown once, when it is made.")
class Key:
    id: ID = field(description="Names the key without giving access.")
    name: str | None = field(description="What it is for.")
    pin: str = field(description='The scope that it is confined to, with all below; "" for none.')
    read_only: bool = field(description="Whether it is barred from writing memories.")
    reads_ancestors: bool = field(description="Whether it reads the scopes above its pin.")
    manages_keys: bool = field(description="Whether it makes, lists and revokes narrower keys.")
    expires_at: datetime | None = field(description="When it stops working.")
    calls_per_minute: int | None = field(
        description="Its rate limit on each server, in top-level fields. The keys that it makes "
        "draw on it too."
    )
    created_at: datetime = field(description="When it was made.")
    created_by: ID | None = field(description="The key that made it. Null for the operator.")
    revoked_at: datetime | None = field(description="When it was revoked.")

    @staticmethod
    def of(key: domain.Key) -> "Key":
        return Key(
            **vars(key.grant),
            id=ID(key.id),
            name=key.name,
            created_at=key.created_at,
            created_by=ID(key.created_by) if key.created_by else None,
            revoked_at=key.revoked_at,
        )


@strawberry.type(description="A key that was just made.")
class NewKey:
    key: Key = field(description="The key.")
    secret: str = field(description="The bearer token. Only its hash is stored.")


@strawberry.input(description="A new key. What is left out is as the calling key has it.")
class KeyInput:
    name: str | None = field(default=None, description="What it is for.")
    pin: str | None = field(default=None, description="Confines it to this scope and all below.")
    read_only: bool | None = field(default=None, description="Bars it from writing memories.")
    reads_ancestors: bool | None = field(
        default=None, description="Lets it read the scopes above its pin."
    )
    manages_keys: bool = field(default=False, description="Lets it make, list and revoke keys.")
    ttl_seconds: int | None = field(default=None, description="How long it works.")
    calls_per_minute: int | None = field(
        default=None,
        description="Its rate limit on each server. Its calls also count against the calling "
        "key's limit.",
    )


@strawberry.type
class KeyQueries:
    @resolver("The key that this request was made with.")
    def current_key(self, info: Info) -> Key:
        return Key.of(info.context.caller.key)

    @resolver("The tenant's keys that are no wider than the calling one, by id.")
    async def keys(self, info: Info, first: First = 20, after: After = None) -> Connection[Key]:
        caller = info.context.caller
        window = caller.window("keys", first, after)
        return connection(await keys.list_keys(caller.database, caller.key, window), Key.of)


@strawberry.type
class KeyMutations:
    @resolver("Makes a key, such as a short-lived one for a browser. Never a wider one.")
    async def create_key(
        self, info: Info, key: Annotated[KeyInput, argument(description="Its rights.")]
    ) -> NewKey:
        made, secret = await keys.mint(info.context.caller, **vars(key))
        return NewKey(key=Key.of(made), secret=secret)

    @resolver("Ends a key at once. Keys that it made keep working.")
    async def revoke_key(
        self, info: Info, id: Annotated[ID, argument(description="The key's id.")]
    ) -> Key:
        caller = info.context.caller
        return Key.of(await keys.revoke(caller.database, caller.key, id, caller.limits, caller.now))
