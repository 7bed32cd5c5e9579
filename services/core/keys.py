"""Keys: made by the operator or by another key, and checked on every operation."""

import hashlib
import re
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from domain.core.calendars import CALENDAR_HEADERS, Calendar
from domain.core.checks import check_name
from domain.core.errors import Forbidden, InvalidInput, NotFound, Unauthenticated
from domain.core.keys import Grant, Key
from domain.core.limits import Limits
from domain.core.paging import Page, PageRequest
from domain.core.scopes import check_path
from graph.core import keys
from graph.core.database import Database
from services.core.admission import AdmittedRequest
from services.core.request_context import note_key
from services.resources import Caller, Resources

_BEARER = re.compile(r"(?i:bearer) +(syn_[0-9a-f]{64}) *")


async def authenticate(resources: Resources, authorization: object) -> Caller:
    """Looks up the caller's key. Never cached, so that a revocation holds at once everywhere."""
    bearer = _BEARER.fullmatch(authorization) if isinstance(authorization, str) else None
    if not bearer:
        raise Unauthenticated("Send a key as `Authorization: Bearer syn_...`")
    hub, now = resources.hub, resources.clock()
    key, heard, calendars = await keys.key_by_hash(
        resources.database, _hash(bearer[1]), hub.replica, now
    )
    if key is None:
        raise Unauthenticated("This key is unknown")
    note_key(key)
    if key.revoked_at:
        raise Unauthenticated("This key was revoked")
    if key.grant.expires_at and key.grant.expires_at <= resources.clock():
        raise Unauthenticated("This key has expired")
    hub.heard_elsewhere(key.tenant, heard)
    return Caller(resources, key, calendars=calendars)


@asynccontextmanager
async def admit(
    resources: Resources, headers: Mapping[str, Any]
) -> AsyncIterator[tuple[Caller, AdmittedRequest]]:
    """The way in for every request: its key, its rate limit, its turn and its deadline.

    `headers` have their names in lower case.
    """
    authorization = headers.get("authorization")
    async with resources.admission.checking(authorization):
        caller = await authenticate(resources, authorization)
    asked = (str(headers.get(name.lower()) or "") for name in CALENDAR_HEADERS)
    caller = replace(caller, calendar=Calendar.of(*asked))
    async with resources.admission.admitted(caller.key) as admitted:
        yield caller, admitted


def expiry_after(seconds: int | None, now: datetime) -> datetime | None:
    if seconds is not None and not 0 < seconds < 2**31:
        raise InvalidInput("A key's lifetime must be between a second and 68 years")
    return None if seconds is None else now + timedelta(seconds=seconds)


async def create_for_tenant(
    database: Database, tenant: str, name: str | None, grant: Grant, limits: Limits, now: datetime
) -> tuple[Key, str]:
    """Creates a key for the operator, and its tenant if that is new. Also returns the secret."""
    check_name(tenant, "tenant", limits)
    check_name(name, "name", limits)
    check_path(grant.pin, limits)
    _check_rate(grant.calls_per_minute)
    tenant_id = await keys.ensure_tenant(database, tenant, now)
    return await _store(database, Key(_new_id(), tenant_id, name, grant, now))


async def operator_of(database: Database, tenant: str, limits: Limits, now: datetime) -> Key:
    """The operator's rights in a tenant, as a key that is never stored."""
    check_name(tenant, "tenant", limits)
    tenant_id = await keys.find_tenant(database, tenant)
    if tenant_id is None:
        known = ", ".join((await keys.tenant_names(database))[:20]) or "none"
        raise NotFound(f"There is no tenant called {tenant!r}. Tenants: {known}")
    return Key("operator", tenant_id, None, Grant(), now)


async def mint(
    caller: Caller,
    *,
    name: str | None,
    pin: str | None,
    read_only: bool | None,
    reads_ancestors: bool | None,
    manages_keys: bool,
    ttl_seconds: int | None,
    calls_per_minute: int | None,
) -> tuple[Key, str]:
    """What is left as None is as the caller's own key has it."""
    own, now = _manager(caller.key).grant, caller.now
    check_name(name, "name", caller.limits)
    check_path(pin or "", caller.limits)
    _check_rate(calls_per_minute)
    wishes = {
        "pin": pin,
        "read_only": read_only,
        "reads_ancestors": reads_ancestors,
        "manages_keys": manages_keys,
        "expires_at": expiry_after(ttl_seconds, now),
        "calls_per_minute": calls_per_minute,
    }
    grant = replace(own, **{name: wish for name, wish in wishes.items() if wish is not None})  # type: ignore[arg-type]
    if excess := grant.excess_over(own):
        raise Forbidden(f"A new key can't {excess}, since this one can't")
    maker = caller.key
    key = Key(_new_id(), maker.tenant, name, grant, now, maker.id, inherited=maker.allowances)
    caller.limits.check("list_items", len(key.allowances), "The number of inherited rate limits")
    return await _store(caller.database, key)


async def list_keys(database: Database, manager: Key, window: PageRequest) -> Page[Key]:
    found, total = await keys.keys_within(
        database, _manager(manager), window.after or "", window.fetch
    )
    return window.page(found, attrgetter("id"), total)


async def revoke(database: Database, manager: Key, id: str, limits: Limits, now: datetime) -> Key:
    """Revokes a key that `manager` may manage. Any key may revoke itself."""
    check_name(id, "id", limits)
    rights = manager.grant if id == manager.id else _manager(manager).grant
    key = await keys.key_by_id(database, manager.tenant, id)
    if key is None or key.grant.excess_over(rights):
        raise NotFound(f"No key has the id {id!r}")
    return await keys.revoke_key(database, manager.tenant, id, now) or key


def _check_rate(calls_per_minute: int | None) -> None:
    if calls_per_minute is not None and not 0 < calls_per_minute < 2**31:
        raise InvalidInput("A key's rate limit must be between 1 and 2,147,483,647 calls a minute")


def _manager(key: Key) -> Key:
    if not key.grant.manages_keys:
        raise Forbidden("This key may not manage keys")
    return key


async def _store(database: Database, key: Key) -> tuple[Key, str]:
    secret = f"syn_{secrets.token_hex(32)}"
    await keys.create_key(database, key, _hash(secret))
    return key, secret


def _new_id() -> str:
    return secrets.token_hex(8)


def _hash(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
