"""`synaptome status` and `stop`: the data folder's server, detached or not."""

import typer

from domain.errors import Unavailable
from synaptome.cli.exits import status_of
from synaptome.cli.options import Config, Data, Json
from synaptome.cli.output import write, write_json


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
