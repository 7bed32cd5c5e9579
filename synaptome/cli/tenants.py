"""`synaptome tenant`: what only the operator may do to a tenant."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from domain.clock import system_clock
from synaptome.cli.database import with_database
from synaptome.cli.options import Config, Data

if TYPE_CHECKING:
    from domain.limits import Limits
    from graph.database import Database

app = typer.Typer(help="Erase tenants.", no_args_is_help=True)


@app.command()
def erase(
    name: Annotated[str, typer.Argument(help="The tenant's name.")],
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Erase a tenant for good, with its keys and everything in its scopes."""
    from services import keys, wipes

    async def work(database: "Database", limits: "Limits", now: datetime) -> int:
        operator = await keys.operator_of(database, name, limits, now)
        return await wipes.erase_tenant(database, operator.tenant, system_clock)

    if not yes:
        typer.confirm(f"Erase everything of the tenant {name!r}?", abort=True)
    print(f"Erased the tenant {name!r} and its {with_database(data, config, work)} scopes")
