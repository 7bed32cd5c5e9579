"""`synaptome recall`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from synaptome.cli.options import (
    Before,
    Config,
    Data,
    HereOption,
    Json,
    Kinds,
    Limit,
    Reach,
    ReachOption,
    Scope,
    Session,
    Since,
    Tags,
    Thorough,
    filter_of,
    given,
    locate,
    time_option,
)
from synaptome.cli.output import (
    note,
    one_line,
    scope_name,
    text_of,
    words_of,
    write,
    write_json,
    write_table,
)
from synaptome.wording import short_id

_RECALL = """query ($scope: String, $reach: Reach!, $query: String!, $limit: Int!, $effort: Effort!,
    $filter: MemoryFilter, $minScore: Float!, $options: RecallOptions, $explain: Boolean!) {
  recall(scope: $scope, reach: $reach, query: $query, limit: $limit, effort: $effort,
      filter: $filter, minScore: $minScore, options: $options) {
    keywordOnly
    explain @include(if: $explain) { shape steps { name candidates milliseconds } }
    hits {
      score excerpt timesSaid passages { text uri heading }
      memory { id scope kind text speaker session at tags metadata externalId superseded }
      explain @include(if: $explain) {
        signals { stage name effect share }
        path { id kind label via }
      }
    }
  }
}"""
_SIGNALS_SHOWN = 5
_LONGEST_LABEL = 40


def recall(
    query: Annotated[
        list[str] | None, typer.Argument(help="Words or a question. Default: standard input.")
    ] = None,
    limit: Limit = 10,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each hit ranked.")] = False,
    thorough: Thorough = False,
    min_score: Annotated[
        float, typer.Option(min=0, max=1, help="Leave out hits that score less.")
    ] = 0,
    hops: Annotated[int | None, typer.Option(help="Spread activation this far.")] = None,
    as_of: Annotated[str | None, time_option("Recall as things stood at this time.")] = None,
    kinds: Kinds = None,
    tags: Tags = None,
    session: Session = None,
    since: Since = None,
    before: Before = None,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    reach: ReachOption = Reach.ANCESTORS,
    data: Data = None,
    config: Config = None,
) -> None:
    """Find the memories that bear on a query, the best first."""
    remote, path = locate(scope, here, data, config)
    found = remote(
        _RECALL,
        scope=path,
        reach=reach.name,
        query=text_of(query),
        limit=limit,
        effort="THOROUGH" if thorough else "FAST",
        filter=filter_of(kinds, tags, session, since, before),
        minScore=min_score,
        options=given(hops=hops, asOf=as_of),
        explain=explain,
    )
    if as_json:
        write_json(found)
    else:
        _show(found, path)


def _show(found: dict[str, Any], path: str | None) -> None:
    if found["keywordOnly"]:
        note("The embedder is away, so this is by keyword only.")
    if not (hits := found["hits"]):
        note("Nothing was found.")
        return
    scopes = {hit["memory"]["scope"] for hit in hits}
    mixed = len(scopes if path is None else scopes | {path}) > 1
    rows = (row for hit in hits for row in _rows(hit, mixed))
    write_table(("Score", "Id", "Said", "Scope", "Memory"), rows, folding=("Scope", "Memory"))
    if explained := found.get("explain"):
        write(f"\nThe query was read as {words_of(explained['shape'])}.")
        steps = (
            (step["name"], f"{step['candidates']:,}", f"{step['milliseconds']:.1f}")
            for step in explained["steps"]
        )
        write_table(("Step", "Candidates", "Milliseconds"), steps)


def _rows(hit: dict[str, Any], with_scope: bool) -> Iterator[tuple[str, ...]]:
    memory = hit["memory"]
    speaker = f"{memory['speaker']}: " if memory["speaker"] else ""
    best, *further = map(_placed, hit["passages"])
    times = f" (said {hit['timesSaid']} times)" * (hit["timesSaid"] > 1)
    text = f"{'(superseded) ' * memory['superseded']}{speaker}{best}{times}"
    scope = scope_name(memory["scope"]) if with_scope else ""
    yield f"{hit['score']:.2f}", short_id(memory["id"]), memory["at"][:10], scope, text
    for line in (*further, *(_reasons(hit["explain"]) if "explain" in hit else ())):
        yield "", "", "", "", line


def _placed(passage: dict[str, Any]) -> str:
    place = " > ".join(filter(None, (passage["uri"], passage["heading"])))
    return f"[{place}] {passage['text']}" if place else str(passage["text"])


def _reasons(explained: dict[str, Any]) -> Iterator[str]:
    for signal in explained["signals"][:_SIGNALS_SHOWN]:
        cause = f"{words_of(signal['stage'])}: {words_of(signal['name'])}"
        yield f"{signal['effect']:+.2f} {cause} ({signal['share']:.0%})"
    if len(explained["path"]) > 1:
        yield "path: " + " ".join(
            (f"-{words_of(step['via'])}-> " if step["via"] else "")
            + one_line(step["label"], _LONGEST_LABEL)
            for step in explained["path"]
        )
