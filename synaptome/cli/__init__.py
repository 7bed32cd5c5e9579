"""The command line. Commands import what they need when they run, which keeps `--help` instant."""

import os
import sys
import threading
from typing import Annotated

import typer

from domain.errors import SetupError, SynaptomeError
from synaptome.cli import keys, tenants
from synaptome.cli.options import Config, Data, Neo4jUri

# Before NumPy loads. Our matrices are small, and its idle threads would spin on Neo4j's cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

app = typer.Typer(
    name="synaptome", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.add_typer(keys.app, name="key")
app.add_typer(tenants.app, name="tenant")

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


@app.command()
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


@app.command()
def doctor(
    data: Data = None, port: Port = None, neo4j_uri: Neo4jUri = None, config: Config = None
) -> None:
    """Say what is wrong with this set-up, and how to mend it. Changes nothing."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from synaptome.doctor import Verdict, examine
    from synaptome.settings import load_settings

    findings = examine(load_settings(config, data=data, port=port, neo4j={"uri": neo4j_uri}))
    colours = {Verdict.OK: "green", Verdict.NOTE: "yellow", Verdict.PROBLEM: "red"}
    table = Table.grid(padding=(0, 2))
    for _ in range(3):
        table.add_column(overflow="fold")
    for subject, verdict, detail in findings:
        table.add_row(Text(verdict.value, colours[verdict]), subject, Text(detail))
    Console().print(table)
    raise typer.Exit(any(verdict is Verdict.PROBLEM for _, verdict, _ in findings))


def main() -> None:
    status = 0
    try:
        app()
    except (SetupError, SynaptomeError) as error:
        print(f"Error: {error}", file=sys.stderr)
        status = 1
    except SystemExit as ending:
        status = int(ending.code or 0)
    if threading.active_count() > 1:
        # A model may still be loading, and Python's own shutdown would abort in its native code.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
