"""`synaptome export`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from domain.core.errors import InvalidInput, NotFound
from synaptome.cli.options import (
    Config,
    Data,
    DownwardReach,
    DownwardReachOption,
    HereOption,
    Scope,
    locate,
)
from synaptome.cli.output import PIPE_CLOSED, discard_output, note
from synaptome.wording import counted

if TYPE_CHECKING:
    from synaptome.remote import Remote

_SCOPES = "query ($scope: String) { scopes(scope: $scope, first: 2) { nodes { path } } }"


def export(
    file: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")],
    vectors: Annotated[
        bool, typer.Option(help="Without them the file is smaller, and an import embeds anew.")
    ] = True,
    scope: Scope = None,
    here: HereOption = False,
    reach: DownwardReachOption = DownwardReach.SCOPE,
    data: Data = None,
    config: Config = None,
) -> None:
    """Write a scope, with everything that it has learned, to a file that `import` reads."""
    from synaptome import export as exporting

    remote, scope = locate(scope, here, data, config)
    subtree = reach is DownwardReach.SUBTREE
    _check_exists(remote, scope, subtree)
    try:
        with (
            nullcontext(sys.stdout.buffer) if str(file) == "-" else exporting.replacing(file) as out
        ):
            counts = exporting.export(remote, scope, out, subtree=subtree, vectors=vectors)
            out.flush()
    except BrokenPipeError:
        discard_output()
        raise typer.Exit(PIPE_CLOSED) from None
    except OSError as error:
        raise InvalidInput(f"Can't write {str(file)!r}: {error.strerror}") from None
    records = counts.total() - counts["header"] - counts["scope"] - counts["memory"]
    memories = counted(counts["memory"], "memory", "memories")
    note(f"Exported {memories} and {counted(records, 'other record')}")
    if not subtree and len(remote(_SCOPES, scope=scope)["nodes"]) > counts["scope"]:
        note("The scopes below it were left out; --reach subtree takes them too")


def _check_exists(remote: "Remote", scope: str | None, subtree: bool) -> None:
    """Refuses an empty scope, so that a typo can't replace a good export with an empty one."""
    path = remote.pin() if scope is None else scope
    found = [each["path"] for each in remote(_SCOPES, scope=scope)["nodes"]]
    if not found:
        raise NotFound(f"Nothing is stored in or below the scope {path!r}, so nothing was written")
    if not subtree and path not in found:
        raise NotFound(
            f"Only the scopes below {path!r} hold anything, so nothing was written. "
            "--reach subtree takes them"
        )
