"""`verify`, `repair` and `reindex`: the operator's care of the whole store."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from domain.clock import system_clock
from synaptome.cli.database import with_database
from synaptome.cli.exits import UNSOUND
from synaptome.cli.options import Config, Data, Json
from synaptome.cli.output import note, one_line, write, write_json, write_table

if TYPE_CHECKING:
    from domain.integrity import IndexHealth, Verification
    from domain.limits import Limits
    from domain.scopes import View
    from graph.database import Database

Tenant = Annotated[str | None, typer.Option(help="Only this tenant's scopes. Default: all.")]


def verify(
    tenant: Tenant = None, as_json: Json = False, data: Data = None, config: Config = None
) -> None:
    """Look for failed indexes, memories that can't be found, and dangling nodes."""
    _show(_inspect(tenant, data, config, mends=False), as_json)


def repair(
    tenant: Tenant = None, as_json: Json = False, data: Data = None, config: Config = None
) -> None:
    """Mend what `verify` finds. A server then reads the damaged memories again."""
    _show(_inspect(tenant, data, config, mends=True), as_json)


def reindex(
    index: Annotated[
        list[str] | None,
        typer.Option(help="An index to build. Default: the vector and full-text ones."),
    ] = None,
    memories: Annotated[
        bool,
        typer.Option(
            "--memories", help="Instead, have a server embed and read all memories again."
        ),
    ] = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Drop indexes and build them again. Calls that need one fail until it is back."""
    from domain.integrity import IndexState
    from services import integrity

    async def queue(database: "Database", *_: object) -> int:
        return await integrity.queue_memories(database, None, system_clock)

    async def rebuild(database: "Database", *_: object) -> list["IndexHealth"]:
        return await integrity.rebuild_indexes(database, index or ())

    if memories and index:
        raise typer.BadParameter("Give --index or --memories, not both.")
    if memories:
        write(f"Memories that a server will read again: {with_database(data, config, queue):,}")
        return
    built = with_database(data, config, rebuild)
    write_table(("Index", "State"), [(each.name, each.state.value) for each in built])
    if any(each.state is not IndexState.ONLINE for each in built):
        raise typer.Exit(UNSOUND)


def _inspect(
    tenant: str | None, data: Path | None, config: Path | None, mends: bool
) -> "Verification":
    from services import integrity, keys

    async def work(database: "Database", limits: "Limits", now: datetime) -> "Verification":
        view: View | None = None
        if tenant is not None:
            view = (await keys.operator_of(database, tenant, limits, now)).horizon
        return await integrity.inspect_store(database, view, system_clock, mends)

    return with_database(data, config, work)


def _show(result: "Verification", as_json: bool) -> None:
    faults = [(k, n, result.mended[k], result.examples[k]) for k, n in result.found.items()]
    if as_json:
        listed = [{"kind": k.name, "count": n, "mended": m, "examples": e} for k, n, m, e in faults]
        counts = {"memories": result.memories, "pending": result.pending}
        write_json({"sound": result.sound, **counts, "faults": listed})
    else:
        if rows := [(k.value, f"{n:,}", f"{m:,}", one_line(", ".join(e))) for k, n, m, e in faults]:
            write_table(("Fault", "Found", "Mended", "Such as"), rows, folding=("Such as",))
        verdict = "sound" if result.sound else "not sound"
        write(f"The store is {verdict}. Memories checked: {result.memories:,}")
        if result.pending:
            note(f"Pending, until a server has read them: {result.pending:,}")
    if not result.sound:
        raise typer.Exit(UNSOUND)
