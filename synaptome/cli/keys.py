"""`synaptome key` and `tenant`: the operator's commands, with or without a running server."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from domain.core.clock import system_clock
from synaptome.cli.options import Config, Data, with_database
from synaptome.cli.output import write_table

if TYPE_CHECKING:
    from domain.core.keys import Key
    from domain.core.limits import Limits
    from graph.core.database import Database


Tenant = Annotated[str, typer.Option(help="The tenant's name.")]

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)

tenant_app = typer.Typer(help="Erase tenants.", no_args_is_help=True)


@app.command()
def create(
    tenant: Tenant = "default",
    name: Annotated[str | None, typer.Option(help="What the key is for.")] = None,
    pin: Annotated[str, typer.Option(help="Confine it to this scope and all below.")] = "",
    read_only: Annotated[bool, typer.Option("--read-only", help="Bar it from writing.")] = False,
    ancestors: Annotated[bool, typer.Option(help="Let it read the scopes above its pin.")] = True,
    manage_keys: Annotated[
        bool | None,
        typer.Option(help="Let it make and revoke narrower keys. Default: unless it is read-only."),
    ] = None,
    ttl_seconds: Annotated[int | None, typer.Option(help="How long it works.")] = None,
    calls_per_minute: Annotated[
        int | None,
        typer.Option(help="Its rate limit on each server, shared with the keys that it makes."),
    ] = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Make a key, and its tenant if that is new. Prints the key alone."""
    from domain.core.keys import Grant
    from services.core import keys

    async def work(database: "Database", limits: "Limits", now: datetime) -> str:
        manages = not read_only if manage_keys is None else manage_keys
        expiry = keys.expiry_after(ttl_seconds, now)
        grant = Grant(pin, read_only, ancestors, manages, expiry, calls_per_minute)
        return (await keys.create_for_tenant(database, tenant, name, grant, limits, now))[1]

    print(with_database(data, config, work))


@app.command("list")
def list_keys(tenant: Tenant = "default", data: Data = None, config: Config = None) -> None:
    """List a tenant's keys. Their secrets aren't stored."""
    from domain.core.paging import PageRequest
    from services.core import keys

    async def work(database: "Database", limits: "Limits", now: datetime) -> list["Key"]:
        operator = await keys.operator_of(database, tenant, limits, now)
        return (await keys.list_keys(database, operator, PageRequest("keys", 2**30))).items

    rows = []
    for key in sorted(with_database(data, config, work), key=lambda key: key.created_at):
        access = "read" if key.grant.read_only else "write"
        if key.grant.calls_per_minute:
            access += f", {key.grant.calls_per_minute:,}/min"
        rows.append((key.id, key.name or "", key.grant.pin, access, _state(key)))
    write_table(("Id", "Name", "Pin", "Access", "State"), rows, folding=("Name", "Pin"))


@app.command()
def revoke(
    id: Annotated[str, typer.Argument(help="The key's id, from `key list`.")],
    tenant: Tenant = "default",
    data: Data = None,
    config: Config = None,
) -> None:
    """End a key at once."""
    from services.core import keys

    async def work(database: "Database", limits: "Limits", now: datetime) -> "Key":
        operator = await keys.operator_of(database, tenant, limits, now)
        return await keys.revoke(database, operator, id, limits, now)

    print(f"Revoked {with_database(data, config, work).id}")


def _state(key: "Key") -> str:
    expiry = key.grant.expires_at
    if key.revoked_at or expiry is None:
        return "revoked" if key.revoked_at else "active"
    return "expired" if expiry <= system_clock() else f"until {expiry:%Y-%m-%d %H:%M} UTC"


@tenant_app.command()
def erase(
    name: Annotated[str, typer.Argument(help="The tenant's name.")],
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Erase a tenant for good, with its keys and everything in its scopes."""
    from services.core import keys
    from services.erasure import removal

    async def work(database: "Database", limits: "Limits", now: datetime) -> int:
        operator = await keys.operator_of(database, name, limits, now)
        return await removal.erase_tenant(database, operator.tenant, system_clock)

    if not yes:
        typer.confirm(f"Erase everything of the tenant {name!r}?", abort=True)
    print(f"Erased the tenant {name!r} and its {with_database(data, config, work)} scopes")
