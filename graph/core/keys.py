"""Tenants, their keys, and the secret that seals bookmarks."""

import secrets
from datetime import datetime

from domain.core.keys import Allowance, Grant, Key
from domain.core.torn_reads import mapping_rows
from graph.core.database import Database, Row
from graph.core.parameters import native, to_utc


async def ensure_tenant(database: Database, name: str, now: datetime) -> str:
    rows = await database.run(
        "ensure_tenant", name=name, id=secrets.token_hex(8), salt=secrets.token_hex(16), now=now
    )
    return str(rows[0]["id"])


async def find_tenant(database: Database, name: str) -> str | None:
    rows = await database.run("find_tenant", name=name)
    return rows[0]["id"] if rows else None


async def tenant_names(database: Database) -> list[str]:
    return [row["name"] for row in await database.run("list_tenants")]


async def create_key(database: Database, key: Key, hash: str) -> None:
    properties = {
        "id": key.id,
        "tenant": key.tenant,
        "hash": hash,
        "name": key.name,
        "caption": key.name or key.id,
        "pin": key.grant.pin,
        "home": key.home.key,
        "readOnly": key.grant.read_only,
        "readsAncestors": key.grant.reads_ancestors,
        "managesKeys": key.grant.manages_keys,
        "expiresAt": to_utc(key.grant.expires_at),
        "callsPerMinute": key.grant.calls_per_minute,
        "inheritedFrom": [each.holder for each in key.inherited] or None,
        "inheritedRates": [each.calls_per_minute for each in key.inherited] or None,
        "createdAt": key.created_at,
        "createdBy": key.created_by,
    }
    await database.run("create_key", key=properties)


async def key_by_hash(
    database: Database, hash: str, replica: str, now: datetime
) -> tuple[Key | None, list[str], bool]:
    """Finds a key, its tenant's scopes with a listener elsewhere, and if any has a calendar."""
    rows = await database.run("key_by_hash", hash=hash, replica=replica, now=now)
    return (_only(rows), rows[0]["heard"], rows[0]["calendars"]) if rows else (None, [], False)


async def key_by_id(database: Database, tenant: str, id: str) -> Key | None:
    return _only(await database.run("key_by_id", tenant=tenant, id=id))


async def revoke_key(database: Database, tenant: str, id: str, now: datetime) -> Key | None:
    return _only(await database.run("revoke_key", tenant=tenant, id=id, now=now))


async def keys_within(
    database: Database, manager: Key, after: str, limit: int
) -> tuple[list[Key], int]:
    """A page of the keys that are no wider than `manager`, and the number of all such."""
    grant = manager.grant
    (row,) = await database.run(
        "list_keys",
        tenant=manager.tenant,
        home=manager.home.key,
        readOnly=grant.read_only,
        readsAncestors=grant.reads_ancestors or not grant.pin,
        expiresAt=to_utc(grant.expires_at),
        callsPerMinute=grant.calls_per_minute,
        after=after,
        limit=limit,
    )
    return [_key(properties) for properties in row["keys"]], row["count"]


@mapping_rows()
def _only(rows: list[Row]) -> Key | None:
    return _key(rows[0]["key"]) if rows else None


def _key(properties: Row) -> Key:
    return Key(
        id=properties["id"],
        tenant=properties["tenant"],
        name=properties.get("name"),
        grant=Grant(
            pin=properties["pin"],
            read_only=properties["readOnly"],
            reads_ancestors=properties["readsAncestors"],
            manages_keys=properties["managesKeys"],
            expires_at=native(properties.get("expiresAt")),
            calls_per_minute=properties.get("callsPerMinute"),
        ),
        created_at=native(properties["createdAt"]),
        created_by=properties.get("createdBy"),
        revoked_at=native(properties.get("revokedAt")),
        inherited=tuple(
            map(
                Allowance, properties.get("inheritedFrom", ()), properties.get("inheritedRates", ())
            )
        ),
    )


async def bookmark_secret(database: Database, fresh: str) -> str:
    (row,) = await database.run("bookmark_secret", fresh=fresh)
    return str(row["secret"])
