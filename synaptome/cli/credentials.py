"""`synaptome credentials`."""

from typing import Annotated

import typer

from domain.clock import system_clock
from synaptome.cli.options import Config, Data, Json, Neo4jUri
from synaptome.cli.output import one_line, write, write_json, write_table
from synaptome.wording import counted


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

    from services.redaction import Redactor
    from synaptome.care import Care
    from synaptome.settings import load_settings

    care = Care(load_settings(config, data=data, neo4j={"uri": neo4j_uri}), system_clock)
    found = [
        {
            "tenant": each.holder.tenant,
            "scope": each.holder.scope.path,
            "kind": each.holder.label.lower(),
            "id": Redactor(enabled=True).name(each.holder.id),
            "credentials": each.credentials,
        }
        for each in asyncio.run(care.credentials(redact=redact))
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
