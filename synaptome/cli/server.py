"""`synaptome status`, `stop` and `mcp`: the data folder's server, detached or not."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from domain.core.errors import Unavailable
from synaptome.cli.options import Config, Data, Json, named_scope, working_scope
from synaptome.cli.output import status_of, write, write_json

if TYPE_CHECKING:
    from synaptome.remote import Remote


def status(as_json: Json = False, data: Data = None, config: Config = None) -> None:
    """Say whether the local server is running, starting or stopped. Exits with 0 if it runs."""
    from synaptome.local import detached
    from synaptome.local.folder import DataFolder
    from synaptome.settings_file import data_setting

    folder = DataFolder(data_setting(data, config))
    running, process = folder.running(), detached.server_process(folder)
    log = detached.log_file(folder)
    report = {
        "state": "running" if running else "starting" if process else "stopped",
        "url": running.url if running else None,
        "pid": running.pid if running else process.pid if process else None,
        "data": str(folder.path),
        "log": str(log) if log.exists() else None,
    }
    if as_json:
        write_json(report)
    else:
        write("\n".join(f"{name:6}{value}" for name, value in report.items() if value))
    if running is None:
        raise typer.Exit(status_of(Unavailable()))


def stop(data: Data = None, config: Config = None) -> None:
    """Stop the local server and its Neo4j, and wait until they have ended."""
    from synaptome.local.detached import stop_server
    from synaptome.local.folder import DataFolder
    from synaptome.settings_file import data_setting

    folder = DataFolder(data_setting(data, config))
    write("Stopped." if stop_server(folder) else f"No server is running on {folder.path}.")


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
