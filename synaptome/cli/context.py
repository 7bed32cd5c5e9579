"""`synaptome context`: text for a prompt, made to run in an editor's start-up hook."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from domain.errors import Overloaded, RateLimited, SynaptomeError, Unavailable
from synaptome.cli.options import (
    Config,
    Data,
    Here,
    Json,
    Kinds,
    Reach,
    Reaching,
    Scope,
    Tags,
    Thorough,
    filter_of,
    given,
    scope_on,
)
from synaptome.cli.output import inert, note, write, write_json
from synaptome.cli.standard_input import text_of

if TYPE_CHECKING:
    from synaptome.remote import Remote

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
    here: Here = False,
    reach: Reaching = Reach.ANCESTORS,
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
    """With no query: as many of the latest memories as may fit, however little they match."""
    count = min(_MOST_LATEST, max_tokens // _TOKENS_PER_MEMORY + 1)
    latest = remote(_LATEST, first=count, **asked)["nodes"]
    since = given(since=latest[-1]["at"] if latest else None)
    return {"query": _OPENING_QUERY, "filter": asked["filter"] | since, "minScore": 0}
