"""`synaptome mcp`: what an MCP client runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from synaptome.cli.options import Config, Data, named_scope
from synaptome.cli.repository import working_scope

if TYPE_CHECKING:
    from synaptome.remote import Remote


def mcp(
    scope: Annotated[
        str | None,
        typer.Option(help="Default: SYNAPTOME_SCOPE, the git repository's, or else `personal`."),
    ] = None,
    project: Annotated[
        Path,
        typer.Option(exists=True, file_okay=False, help="Where to look for the git repository."),
    ] = Path(),
    # The default is just under the minute after which clients give up on a call.
    wait_seconds: Annotated[
        float, typer.Option(min=0, help="How long a tool call waits for a server that is starting.")
    ] = 55,
    data: Data = None,
    config: Config = None,
) -> None:
    """Serve MCP over stdio, and start the local server in the background if need be."""
    import asyncio

    from synaptome.mcp_api import stdio

    def choose_scope(remote: "Remote") -> str:
        named = named_scope(scope)
        return working_scope(project, remote.pin()) if named is None else named

    asyncio.run(stdio.serve(data, config, wait_seconds, choose_scope))
