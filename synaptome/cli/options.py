"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Data = Annotated[Path | None, typer.Option(help="The data folder. Default: the user's.")]
Config = Annotated[Path | None, typer.Option(help="A TOML file of settings.")]
Neo4jUri = Annotated[
    str | None,
    typer.Option(
        "--neo4j-uri", help="Use this Neo4j, with SYNAPTOME_NEO4J_PASSWORD, and run none."
    ),
]
