"""`synaptome backup`, `erasures`, `restore` and `vacuum`: for the operator, over all tenants."""

from collections import Counter
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from domain.core.clock import system_clock
from synaptome.cli.options import Config, Data, Neo4jUri
from synaptome.wording import counted

if TYPE_CHECKING:
    from services.erasure.vacuum import VacuumCounts
    from synaptome.operations.commands import StoreCommands

T = TypeVar("T")

Embedder = Annotated[str | None, typer.Option(help="The model that `serve --embedder` is given.")]


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it. It appears once it is whole.")],
    pause_seconds: Annotated[
        float, typer.Option(min=0, help="Fail rather than hold a scope's writers for longer.")
    ] = 60,
    data: Data = None,
    neo4j_uri: Neo4jUri = None,
    config: Config = None,
) -> None:
    """Copy the whole installation, keys included, to a file. Servers may keep running."""
    taken = _run(
        data, neo4j_uri, None, config, lambda commands: commands.backup(file, pause_seconds)
    )
    print(f"Wrote {_contents(taken.counts)} to {file}")
    print(f"No scope's writers were held for more than {taken.longest_pause + 0.05:.1f} s")


def erasures(
    file: Annotated[Path, typer.Argument(help="Where to write it.")],
    data: Data = None,
    neo4j_uri: Neo4jUri = None,
    config: Config = None,
) -> None:
    """Write the list of erasures, which has no text, for `restore --erasures`."""
    count = _run(data, neo4j_uri, None, config, lambda commands: commands.list_erasures(file))
    print(f"Wrote {counted(count, 'erasure')} to {file}")


def restore(
    file: Annotated[Path, typer.Argument(help="What `backup` wrote.")],
    erasures: Annotated[
        Path | None, typer.Option(help="What `erasures` wrote later. These are erased again.")
    ] = None,
    data: Data = None,
    neo4j_uri: Neo4jUri = None,
    embedder: Embedder = None,
    config: Config = None,
) -> None:
    """Load a backup into an empty installation, before any server starts there."""
    counts = _run(
        data, neo4j_uri, embedder, config, lambda commands: commands.restore(file, erasures)
    )
    print(f"Restored {_contents(counts)}")
    if erasures:
        print(f"Then erased what {erasures} lists")
    else:
        print("Without --erasures, what was erased or revoked since the backup is back")


def vacuum(
    archived: Annotated[
        bool, typer.Option("--archived", help="Purge every archived memory that isn't pinned.")
    ] = False,
    rewrite: Annotated[
        bool,
        typer.Option(
            "--rewrite", help="Then rewrite the stopped local Neo4j, whose files keep erased text."
        ),
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count.")] = False,
    data: Data = None,
    neo4j_uri: Neo4jUri = None,
    embedder: Embedder = None,
    config: Config = None,
) -> None:
    """Purge for good what has expired, and pruned memories that their policy lets go."""
    where = (data, neo4j_uri, embedder, config)
    if rewrite and not dry_run:
        done = _run(*where, lambda commands: commands.rewrite(archived=archived))
        _show(done.purged, dry_run)
        before, after = done.bytes_before / 1e6, done.bytes_after / 1e6
        print(f"Rewrote the store, from {before:,.1f} MB to {after:,.1f} MB")
    else:
        _show(
            _run(*where, lambda commands: commands.vacuum(archived=archived, dry_run=dry_run)),
            dry_run,
        )


def _show(purged: "VacuumCounts", dry_run: bool) -> None:
    verb = "Would purge" if dry_run else "Purged"
    pruned = counted(purged.pruned, "pruned memory", "pruned memories")
    print(f"{verb} {purged.expired:,} expired and {pruned}")
    if purged.spared:
        print(f"Left in the archive: {purged.spared:,}. --archived purges all but pinned ones")


def _contents(counts: Counter[str]) -> str:
    tenants, keys = counted(counts["Tenant"], "tenant"), counted(counts["Key"], "key")
    return f"{tenants}, {keys} and {counted(counts['Memory'], 'memory', 'memories')}"


def _run(
    data: Path | None,
    neo4j_uri: str | None,
    embedder: str | None,
    config: Path | None,
    work: Callable[["StoreCommands"], Coroutine[Any, Any, T]],
) -> T:
    import asyncio

    from synaptome.operations.commands import StoreCommands
    from synaptome.settings import load_settings

    flags = {"neo4j": {"uri": neo4j_uri}, "embedder": {"model": embedder}}
    return asyncio.run(work(StoreCommands(load_settings(config, data=data, **flags), system_clock)))
