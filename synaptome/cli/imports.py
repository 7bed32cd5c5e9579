"""`synaptome imports`: lists, follows and undoes the imports that were made."""

from collections import Counter
from typing import Annotated, Any

import typer

from domain.core.errors import NotFound
from synaptome.cli.options import Config, Data, HereOption, Json, Limit, Scope, Yes, locate
from synaptome.cli.output import FAILED, confirm_erasure, scope_name, write, write_json, write_list
from synaptome.wording import counted

app = typer.Typer(help="List, follow and undo imports.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(help="As `synaptome import` or `imports list` gave it.")]

_COUNTS = "counts { memories pending assertions revisions otherRecords }"
_LIST = f"""query ($scope: String, $first: Int!, $after: String) {{
    imports(scope: $scope, reach: SUBTREE, first: $first, after: $after) {{
        nodes {{ id scope source startedAt undoing {_COUNTS} }}
        pageInfo {{ hasNextPage endCursor }} }} }}"""
_FIND = f"query ($id: ID!) {{ importById(id: $id) {{ scope source {_COUNTS} }} }}"
_UNDO = """mutation ($id: ID!) {
    undoImport(id: $id, limit: 1000) { erased assertions reverted kept done } }"""


@app.command("list")
def list_imports(
    limit: Limit = 20,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """The imports into a scope and those below it, the latest first."""
    remote, scope = locate(scope, here, data, config)
    found, more = remote.nodes(_LIST, limit, scope=scope)
    if as_json:
        write_json({"imports": found, "more": more})
    else:
        headings = ("Id", "Started (UTC)", "Scope", "Memories", "Pending", "Source")
        write_list("imports", headings, list(map(_row, found)), more, ("Source",))


@app.command()
def wait(id: Id, as_json: Json = False, data: Data = None, config: Config = None) -> None:
    """Show the time left until the models have read all of an import."""
    from synaptome.cli.import_report import still_pending, wait_for
    from synaptome.remote import connect

    pending, seconds_left, _ = wait_for(connect(data, config), id, wait=True)
    if as_json:
        write_json({"pending": pending, "secondsLeft": seconds_left if pending else 0})
    else:
        write(still_pending(id, pending, seconds_left) if pending else "Nothing of it is pending.")
    raise typer.Exit(FAILED if pending else 0)


@app.command()
def undo(
    id: Id, yes: Yes = False, as_json: Json = False, data: Data = None, config: Config = None
) -> None:
    """Erase what an import added, for good, and put back what it revised."""
    from synaptome.cli.import_report import bar
    from synaptome.remote import connect

    remote = connect(data, config)
    if not (found := remote(_FIND, id=id)):
        raise NotFound(f"No import has the id {id!r}. See: synaptome imports list")
    if not yes:
        confirm_erasure(_preview(found))
    undone, done = Counter[str](), False
    with bar("Undoing", sum(found["counts"].values()) - found["counts"]["pending"]) as advance:
        while not done:
            step = remote(_UNDO, id=id)
            done = step.pop("done")
            undone.update(step)
            advance(undone.total())
    if as_json:
        write_json(undone)
        return
    write(f"Memories erased: {undone['erased']:,}. Facts withdrawn: {undone['assertions']:,}.")
    if undone["reverted"] or undone["kept"]:
        write(
            f"Of those that it revised, {undone['reverted']:,} are as before, "
            f"and {undone['kept']:,} stay because they have been revised since."
        )


def _row(made: dict[str, Any]) -> tuple[str, ...]:
    return (
        made["id"],
        made["startedAt"][:16].replace("T", " "),
        scope_name(made["scope"]),
        *(f"{made['counts'][name]:,}" for name in ("memories", "pending")),
        made["source"] + " (partly undone)" * made["undoing"],
    )


def _preview(made: dict[str, Any]) -> str:
    counts = made["counts"]
    memories = counted(counts["memories"], "memory", "memories")
    others = counts["otherRecords"]
    return (
        f"This would undo the import of {made['source']} into {scope_name(made['scope'])}: "
        f"{memories}, {counted(counts['assertions'], 'fact')} "
        f"and {counted(counts['revisions'], 'revision')}"
        + (f", with {counted(others, 'other record')}." if others else ".")
    )
