"""`verify`, `repair`, `reindex` and `credentials`: the operator's checks of the whole store."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from domain.core.clock import system_clock
from synaptome.cli.options import Config, Data, Json, Neo4jUri, with_database
from synaptome.cli.output import UNSOUND, note, one_line, write, write_json, write_table
from synaptome.wording import counted

if TYPE_CHECKING:
    from domain.core.limits import Limits
    from domain.core.scopes import View
    from domain.operations.integrity import IndexHealth, Verification
    from graph.core.database import Database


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
    from domain.operations.integrity import IndexState
    from services.operations import integrity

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
    from services.core import keys
    from services.operations import integrity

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


def credentials(
    redact: Annotated[
        bool, typer.Option("--redact", help="Replace them with [REDACTED], for good.")
    ] = False,
    as_json: Json = False,
    data: Data = None,
    neo4j_uri: Neo4jUri = None,
    config: Config = None,
) -> None:
    """List what holds a credential, in every tenant. The credentials are never printed."""
    import asyncio

    from services.memories.redaction import Redactor
    from synaptome.operations.commands import StoreCommands
    from synaptome.settings import load_settings

    commands = StoreCommands(
        load_settings(config, data=data, neo4j={"uri": neo4j_uri}), system_clock
    )
    found = [
        {
            "tenant": each.holder.tenant,
            "scope": each.holder.scope.path,
            "kind": each.holder.label.lower(),
            "id": Redactor(enabled=True).name(each.holder.id),
            "credentials": each.credentials,
        }
        for each in asyncio.run(commands.credentials(redact=redact))
    ]
    if as_json:
        write_json({"redacted": redact, "found": found})
    elif not found:
        write("No credential is stored.")
    else:
        rows = [[one_line(str(value)) for value in each.values()] for each in found]
        write_table(("Tenant", "Scope", "Kind", "Id", "Credentials"), rows, folding=("Id",))
        items = counted(len(found), "item")
        advice = "Backups and exports still hold them, so revoke them too."
        write(f"Redacted {items}. {advice}" if redact else f"Found {items}. --redact redacts them.")
