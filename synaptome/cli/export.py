"""`synaptome export`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from domain.errors import InvalidInput
from synaptome.cli.exits import PIPE_CLOSED
from synaptome.cli.options import Config, Data, DownwardReach, Here, ReachingDown, Scope, locate
from synaptome.cli.output import discard_output, note
from synaptome.wording import counted

_SCOPES = "query ($scope: String) { scopes(scope: $scope, first: 2) { nodes { path } } }"


def export(
    file: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")],
    vectors: Annotated[
        bool, typer.Option(help="Without them the file is smaller, and an import embeds anew.")
    ] = True,
    scope: Scope = None,
    here: Here = False,
    reach: ReachingDown = DownwardReach.SCOPE,
    data: Data = None,
    config: Config = None,
) -> None:
    """Write a scope, with everything that it has learned, to a file that `import` reads."""
    from synaptome import export as exporting

    remote, scope = locate(scope, here, data, config)
    subtree = reach is DownwardReach.SUBTREE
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
