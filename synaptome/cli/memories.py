"""`synaptome remember`, and `context`, which is made to run in an editor's hook."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from domain.core.errors import InvalidInput, Overloaded, RateLimited, SynaptomeError, Unavailable
from synaptome.cli.options import (
    Config,
    Data,
    HereOption,
    Json,
    Kind,
    Kinds,
    Reach,
    ReachOption,
    Scope,
    Tags,
    Thorough,
    filter_of,
    given,
    locate,
    scope_on,
    time_option,
)
from synaptome.cli.output import inert, note, text_of, write, write_json
from synaptome.wording import redaction_note

if TYPE_CHECKING:
    from synaptome.remote import Remote


_REMEMBER = """mutation ($scope: String, $memories: [MemoryInput!]!, $wait: Boolean!) {
  remember(scope: $scope, memories: $memories, wait: $wait) {
    memories { id scope externalId revision at pending } redacted
  }
}"""

_CONTEXT = """query ($scope: String, $reach: Reach!, $query: String!, $maxTokens: Int!,
    $effort: Effort!, $filter: MemoryFilter, $minScore: Float! = 0.15) {
  context(scope: $scope, reach: $reach, query: $query, maxTokens: $maxTokens, effort: $effort,
      filter: $filter, minScore: $minScore) {
    text tokens omitted sources { id }
  }
}"""
_LATEST = """query ($scope: String, $reach: Reach!, $filter: MemoryFilter, $first: Int!) {
  memories(scope: $scope, reach: $reach, filter: $filter, first: $first) { nodes { at } }
}"""
_PASSING = (Unavailable.code, Overloaded.code, RateLimited.code)
_OPENING_QUERY = "decisions, preferences and work in progress"
_TOKENS_PER_MEMORY = 50
_MOST_LATEST = 60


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
    here: HereOption = False,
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
    if not wait and any(memory["pending"] for memory in stored["memories"]):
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


def context(
    query: Annotated[
        list[str] | None,
        typer.Argument(
            help="What it is for, or - for standard input. Default: the latest memories."
        ),
    ] = None,
    max_tokens: Annotated[int, typer.Option(min=1, help="Its budget.")] = 1000,
    thorough: Thorough = False,
    kinds: Kinds = None,
    tags: Tags = None,
    timeout_seconds: Annotated[
        int, typer.Option(min=1, max=3600, help="How long to wait for each reply of the server.")
    ] = 10,
    strict: Annotated[bool, typer.Option("--strict", help="Fail when the server is away.")] = False,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    reach: ReachOption = Reach.ANCESTORS,
    data: Data = None,
    config: Config = None,
) -> None:
    """Print what an agent should know, as text for a prompt."""
    from synaptome.remote import connect

    try:
        remote = connect(data, config)
        remote.http.timeout, remote.http.patience_seconds = timeout_seconds, 0
        asked = given(
            scope=scope_on(remote, scope, here), reach=reach.name, filter=filter_of(kinds, tags)
        )
        text = text_of(query) if query else ""
        asked |= {"query": text} if text.strip() else _opening(remote, asked, max_tokens)
        effort = "THOROUGH" if thorough else "FAST"
        found = remote(_CONTEXT, maxTokens=max_tokens, effort=effort, **asked)
    except SynaptomeError as error:
        if strict or as_json or error.code not in _PASSING:
            raise
        note(f"No context: {error}")
        return
    if as_json:
        write_json(found)
    elif found["text"]:
        write(inert(found["text"]))


def _opening(remote: "Remote", asked: dict[str, Any], max_tokens: int) -> dict[str, Any]:
    """Builds a context for no query, from as many of the latest memories as fit."""
    count = min(_MOST_LATEST, max_tokens // _TOKENS_PER_MEMORY + 1)
    latest = remote(_LATEST, first=count, **asked)["nodes"]
    since = given(since=latest[-1]["at"] if latest else None)
    return {"query": _OPENING_QUERY, "filter": asked["filter"] | since, "minScore": 0}
