"""`synaptome remember`."""

import json
from typing import Annotated

import typer

from domain.errors import InvalidInput
from synaptome.cli.options import Config, Data, Here, Json, Kind, Scope, given, locate, time_option
from synaptome.cli.output import note, write, write_json
from synaptome.cli.standard_input import text_of
from synaptome.wording import redaction_note

_REMEMBER = """mutation ($scope: String, $memories: [MemoryInput!]!, $wait: Boolean!) {
  remember(scope: $scope, memories: $memories, wait: $wait) {
    memories { id scope externalId revision at pending } redacted
  }
}"""


def remember(
    text: Annotated[
        list[str] | None, typer.Argument(help="The words of one memory. Default: standard input.")
    ] = None,
    lines: Annotated[
        bool, typer.Option("--lines", help="Store each line as a memory, all or none.")
    ] = False,
    speaker: Annotated[str | None, typer.Option(help="Who said it: the 'I' of the text.")] = None,
    session: Annotated[str | None, typer.Option(help="The conversation that it is from.")] = None,
    at: Annotated[str | None, time_option("When it was said. Default: now.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="What it is.", case_sensitive=False)] = None,
    tags: Annotated[
        list[str] | None, typer.Option("--tag", help="A tag. It can be repeated.")
    ] = None,
    metadata: Annotated[str | None, typer.Option(help="JSON to keep with it.")] = None,
    importance: Annotated[float | None, typer.Option(min=0, max=1, help="From 0 to 1.")] = None,
    external_id: Annotated[
        str | None, typer.Option(help="Your name for it. Storing it again then revises it.")
    ] = None,
    wait: Annotated[bool, typer.Option(help="Wait until the models have read it.")] = True,
    as_json: Json = False,
    scope: Scope = None,
    here: Here = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Store a memory, and print its id."""
    if lines and external_id is not None:
        raise InvalidInput("--external-id names one memory, so it can't go with --lines")
    shared = given(
        speaker=speaker,
        session=session,
        at=at,
        kind=kind and kind.name,
        tags=tags or None,
        metadata=_parsed(metadata),
        importance=importance,
        externalId=external_id,
    )
    remote, path = locate(scope, here, data, config)
    memories = [{"text": each, **shared} for each in _texts(text_of(text), lines)]
    stored = remote(_REMEMBER, scope=path, memories=memories, wait=wait)
    if remote.redacted:
        note(redaction_note(remote.redacted))
    if as_json:
        write_json(stored)
        return
    write("\n".join(memory["id"] for memory in stored["memories"]))
    if any(memory["pending"] for memory in stored["memories"]):
        note("Stored. Until the models have read it, it is found by keyword only.")


def _texts(text: str, by_line: bool) -> list[str]:
    if not text.strip():
        raise InvalidInput("There is no text to remember, in the arguments or on standard input")
    if not by_line:
        return [text]
    return [line.removesuffix("\r") for line in text.split("\n") if line.strip()]


def _parsed(metadata: str | None) -> object:
    try:
        return None if metadata is None else json.loads(metadata)
    except (RecursionError, ValueError) as error:
        raise InvalidInput(f"--metadata is not JSON: {error}") from None
