"""The command line. Commands import what they need when they run, which keeps `--help` instant."""

import io
import os
import re
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperOption
from typer.main import get_command

from domain.core.errors import SetupError, SynaptomeError
from synaptome.cli import (
    backup,
    browser,
    erasure,
    export,
    graph,
    import_files,
    imports,
    integrity,
    keys,
    knowledge,
    memories,
    recall,
    scopes,
    watch,
)
from synaptome.cli import server as mcp
from synaptome.cli.options import Config, Data, Neo4jUri
from synaptome.cli.output import FAILED, note, status_of

# Before NumPy loads. Our matrices are small, and its idle threads would spin on Neo4j's cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

app = typer.Typer(
    name="synaptome", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)

MEMORY, INSPECTION, SERVER = "Use the memory", "Look inside", "Run the server"
FILES, CARE = "Import and export", "Care for the data"
_COMMANDS: dict[str, list[Callable[..., None]]] = {
    MEMORY: [memories.remember, recall.recall, memories.context, erasure.erase, scopes.maintain],
    INSPECTION: [
        knowledge.facts,
        knowledge.timeline,
        graph.graph,
        scopes.stats,
        watch.watch,
        browser.browser,
    ],
    CARE: [backup.backup, backup.erasures, backup.restore, backup.vacuum, integrity.credentials],
    SERVER: [mcp.mcp, mcp.status, mcp.stop],
    "Check and repair": [integrity.verify, integrity.repair, integrity.reindex],
}
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)
app.command("import", rich_help_panel=FILES)(import_files.import_files)
app.add_typer(imports.app, name="imports", rich_help_panel=FILES)
app.command(rich_help_panel=FILES)(export.export)
app.add_typer(keys.app, name="key", rich_help_panel=SERVER)
app.add_typer(keys.tenant_app, name="tenant", rich_help_panel=SERVER)

_VALUES = {"bool": "", "str": "TEXT", "int": "N", "float": "NUMBER", "path": "PATH", "file": "FILE"}

Port = Annotated[int | None, typer.Option(help="The port to listen on. Default: 8740.")]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("synaptome"))
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Long-term memory for AI agents."""


@app.command(rich_help_panel=SERVER)
def serve(
    data: Data = None,
    port: Port = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. Default: loopback only.")
    ] = None,
    neo4j_uri: Neo4jUri = None,
    embedder: Annotated[
        str | None, typer.Option(help="A sentence-transformers model: a hub name or a folder.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Load a small story to try it on.")] = False,
    config: Config = None,
) -> None:
    """Fetch what is missing, run Neo4j, and serve the API."""
    from synaptome import server
    from synaptome.settings import load_settings

    flags = {"neo4j": {"uri": neo4j_uri}, "embedder": {"model": embedder}}
    server.serve(load_settings(config, data=data, host=host, port=port, **flags), demo)


@app.command(rich_help_panel=SERVER)
def doctor(
    data: Data = None, port: Port = None, neo4j_uri: Neo4jUri = None, config: Config = None
) -> None:
    """Say what is wrong with this set-up, and how to fix it. Changes nothing."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from synaptome.operations.doctor import CheckStatus, examine
    from synaptome.settings import load_settings

    findings = examine(load_settings(config, data=data, port=port, neo4j={"uri": neo4j_uri}))
    colours = {CheckStatus.OK: "green", CheckStatus.NOTE: "yellow", CheckStatus.PROBLEM: "red"}
    table = Table.grid(padding=(0, 2))
    for _ in range(3):
        table.add_column(overflow="fold")
    for subject, verdict, detail in findings:
        table.add_row(Text(verdict.value, colours[verdict]), subject, Text(detail))
    Console().print(table)
    raise typer.Exit(any(verdict is CheckStatus.PROBLEM for _, verdict, _ in findings))


def _with_plain_help(command: Any) -> Any:
    """Has `--help` show no value for a flag, and a word in place of a Python type."""
    context = typer.Context(command)
    for parameter in command.get_params(context):
        if not isinstance(parameter, TyperOption):
            parameter.display_type_rich = lambda ctx: None
        elif parameter.metavar is None:
            shown = re.sub(r"list\[|[<>\]]| range", "", parameter.display_type(context))
            parameter.metavar = _VALUES.get(shown, shown)
    for inner in getattr(command, "commands", {}).values():
        _with_plain_help(inner)
    return command


def run(arguments: Sequence[str]) -> int:
    """Runs a command, and returns its exit status."""
    try:
        _with_plain_help(get_command(app))(arguments, prog_name="synaptome")
    except SystemExit as ending:
        return int(ending.code or 0)
    except SynaptomeError as error:
        note(f"Error: {error}")
        return status_of(error)
    except (SetupError, OSError) as error:
        note(f"Error: {error}")
        return FAILED
    return 0


def main() -> None:
    # httpx would load its own command line, which takes longer than the rest of it.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    if threading.active_count() > 1:
        # A model may still be loading, and Python's own shutdown would abort in its native code.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
