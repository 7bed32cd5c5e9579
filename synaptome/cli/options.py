"""Options that several commands take, and the server, scope or database that they lead to."""

import hashlib
import os
import re
from collections.abc import Awaitable, Callable
from datetime import date, datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from domain.core.clock import system_clock
from domain.core.errors import InvalidInput

if TYPE_CHECKING:
    from domain.core.limits import Limits
    from graph.core.database import Database
    from synaptome.remote import Remote


_NAME_CHARACTERS = 40
_HASH_CHARACTERS = 8
_PERSONAL = "personal"  # Not the root, which every project would inherit.

T = TypeVar("T")

_WHERE = "Where"


def working_scope(folder: Path, pin: str) -> str:
    """Where the work in `folder` is remembered, for a key with this pin."""
    scope = repository_scope(folder) or _PERSONAL
    return f"{pin}/{scope}" if pin else scope


def repository_scope(folder: Path) -> str | None:
    """The git repository's scope, `projects/NAME-HASH`, the same in all its worktrees, or None.

    The hash is of the repository's place on disk, which commits and remotes don't change.
    """
    folder = folder.resolve()
    for candidate in (folder, *folder.parents):
        if store := _store_of(candidate):
            name = store.parent.name if store.name.startswith(".") else store.name
            readable = re.sub(r"[^\w.-]+", "-", name.removesuffix(".git")).strip("-.")
            digest = hashlib.sha256(os.fsencode(store)).hexdigest()[:_HASH_CHARACTERS]
            return f"projects/{readable[:_NAME_CHARACTERS] or 'repository'}-{digest}"
    return None


def _store_of(folder: Path) -> Path | None:
    """The folder that all worktrees share. Not asked of git, which an editor's PATH may lack."""
    store = folder / ".git"
    try:
        if store.is_file():
            store = folder / _path_in(store).removeprefix("gitdir: ")
        if not (store / "HEAD").exists():
            return None
        if (store / "commondir").exists():
            store /= _path_in(store / "commondir")
        return store.resolve()
    except (OSError, ValueError):
        return None


def _path_in(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")


def with_database(
    data: Path | None,
    config: Path | None,
    work: Callable[["Database", "Limits", datetime], Awaitable[T]],
) -> T:
    import asyncio

    from synaptome.operations.backend import database_beside
    from synaptome.settings import load_settings

    settings = load_settings(config, data=data)

    async def run() -> T:
        async with database_beside(settings) as database:
            return await work(database, settings.limits, system_clock())

    return asyncio.run(run())


# The domain's own enums would bring pydantic into `--help`.
class Reach(StrEnum):
    SCOPE = auto()
    ANCESTORS = auto()
    SUBTREE = auto()
    ALL = auto()


class DownwardReach(StrEnum):
    SCOPE = auto()
    SUBTREE = auto()


class Kind(StrEnum):
    NOTE = auto()
    MESSAGE = auto()
    DOCUMENT = auto()
    CORRECTION = auto()
    INSTRUCTION = auto()
    EPISODE = auto()
    PROCEDURE = auto()
    SUMMARY = auto()
    ABSTRACT = auto()


def time_option(help: str) -> Any:
    return typer.Option(help=help, metavar="TIME", callback=_checked_time)


def day_option(help: str) -> Any:
    return typer.Option(help=help, metavar="DAY", callback=_checked_day)


def _checked_time(text: str | None) -> str | None:
    try:
        return None if text is None else datetime.fromisoformat(text.upper()).isoformat()
    except ValueError:
        raise typer.BadParameter("write it like 2025-03-01 or 2025-03-01T09:30+01:00") from None


def _checked_day(text: str | None) -> str | None:
    try:
        return None if text is None else date.fromisoformat(text).isoformat()
    except ValueError:
        raise typer.BadParameter("write it like 2025-03-01") from None


Data = Annotated[
    Path | None, typer.Option(help="The data folder. Default: the user's.", rich_help_panel=_WHERE)
]
Config = Annotated[
    Path | None, typer.Option(help="A TOML file of settings.", rich_help_panel=_WHERE)
]
Neo4jUri = Annotated[
    str | None,
    typer.Option(
        "--neo4j-uri", help="Use this Neo4j, with SYNAPTOME_NEO4J_PASSWORD, and run none."
    ),
]
Scope = Annotated[
    str | None,
    typer.Option(
        help="A path such as users/ana. Default: SYNAPTOME_SCOPE, or else the key's own.",
        rich_help_panel=_WHERE,
    ),
]
HereOption = Annotated[
    bool,
    typer.Option("--here", help="Use MCP's scope for this git repository.", rich_help_panel=_WHERE),
]
ReachOption = Annotated[
    Reach,
    typer.Option(
        help="Which scopes above and below to include.",
        case_sensitive=False,
        rich_help_panel=_WHERE,
    ),
]
DownwardReachOption = Annotated[
    DownwardReach,
    typer.Option(
        help="Whether to include the scopes below.", case_sensitive=False, rich_help_panel=_WHERE
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Say what it would do, and change nothing.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, help="The most to show.")]
Thorough = Annotated[bool, typer.Option("--thorough", help="Rerank: better, and slower.")]
Kinds = Annotated[
    list[Kind] | None,
    typer.Option(
        "--kind", help="Only this kind. Repeat it for any of several.", case_sensitive=False
    ),
]
Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", help="Only with this tag. Repeat it for all of several."),
]
Session = Annotated[str | None, typer.Option(help="Only from this conversation.")]
Since = Annotated[str | None, time_option("Only what was said at this time or later.")]
Before = Annotated[str | None, time_option("Only what was said before this time.")]


def locate(
    scope: str | None, here: bool, data: Path | None, config: Path | None
) -> tuple["Remote", str | None]:
    """The server, and the scope. None is the key's own."""
    from synaptome.remote import connect

    remote = connect(data, config)
    return remote, scope_on(remote, scope, here)


def scope_on(remote: "Remote", scope: str | None, here: bool) -> str | None:
    if not here:
        return named_scope(scope)
    if scope is not None:
        raise InvalidInput("Give --scope or --here, not both")
    return working_scope(Path.cwd(), remote.pin())


def named_scope(flag: str | None) -> str | None:
    return (os.environ.get("SYNAPTOME_SCOPE") or None) if flag is None else flag


def filter_of(
    kinds: list[Kind] | None,
    tags: list[str] | None,
    session: str | None = None,
    since: str | None = None,
    before: str | None = None,
) -> dict[str, object]:
    """A `MemoryFilter`."""
    return given(
        kinds=[kind.name for kind in kinds] if kinds else None,
        tags=tags or None,
        sessions=None if session is None else [session],
        since=since,
        before=before,
    )


def given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
