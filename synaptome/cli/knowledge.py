"""`synaptome facts` and `timeline`: what was read out of the memories."""

from typing import Annotated, Any

import typer

from synaptome.cli.options import (
    Config,
    Data,
    HereOption,
    Json,
    Limit,
    Reach,
    ReachOption,
    Scope,
    day_option,
    locate,
    time_option,
)
from synaptome.cli.output import scope_name, words_of, write_json, write_list
from synaptome.wording import days_of, short_id

_FACTS = """query ($scope: String, $reach: Reach!, $entity: String, $subject: String,
    $query: String, $predicates: [String!], $asOf: DateTime, $history: Boolean!, $first: Int!,
    $after: String) {
  facts(scope: $scope, reach: $reach, entity: $entity, subject: $subject, query: $query,
      predicates: $predicates, asOf: $asOf, history: $history, first: $first, after: $after) {
    nodes {
      id scope subject negated predicate object type confidence support
      validFrom validTo retractedAt
    }
    pageInfo { hasNextPage endCursor }
  }
}"""
_TIMELINE = """query ($scope: String, $reach: Reach!, $entity: String, $query: String, $since: Date,
    $before: Date, $first: Int!, $after: String) {
  temporalFacts(scope: $scope, reach: $reach, entity: $entity, query: $query, since: $since,
      before: $before, first: $first, after: $after) {
    nodes { id text type when { start end } dated participants source { id scope } }
    pageInfo { hasNextPage endCursor }
  }
}"""

Entity = Annotated[list[str] | None, typer.Argument(help="Only about this name or alias.")]


def facts(
    entity: Entity = None,
    subject: Annotated[str | None, typer.Option(help="Only with this subject.")] = None,
    predicates: Annotated[
        list[str] | None,
        typer.Option("--predicate", help="Such as 'lives in'. It can be repeated."),
    ] = None,
    query: Annotated[str | None, typer.Option(help="Only with some of these words.")] = None,
    as_of: Annotated[str | None, time_option("Those that held at this time. Default: now.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Also those that have ended.")] = False,
    limit: Limit = 50,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    reach: ReachOption = Reach.SCOPE,
    data: Data = None,
    config: Config = None,
) -> None:
    """List the facts that hold."""
    remote, path = locate(scope, here, data, config)
    found, more = remote.nodes(
        _FACTS,
        limit,
        scope=path,
        reach=reach.name,
        entity=" ".join(entity) if entity else None,
        subject=subject,
        predicates=predicates or None,
        query=query,
        asOf=as_of,
        history=history,
    )
    if as_json:
        write_json({"facts": found, "more": more})
    else:
        headings = ("Subject", "Predicate", "Object", "From", "Until", "Confidence", "Scope")
        rows = [_fact_row(fact, reach) for fact in found]
        write_list("facts", headings, rows, more, ("Subject", "Predicate", "Object", "Scope"))


def timeline(
    entity: Entity = None,
    query: Annotated[
        str | None, typer.Option(help="A question. The best answer then comes first.")
    ] = None,
    since: Annotated[str | None, day_option("Only what lasts to this day or later.")] = None,
    before: Annotated[str | None, day_option("Only what starts before this day.")] = None,
    limit: Limit = 50,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    reach: ReachOption = Reach.SCOPE,
    data: Data = None,
    config: Config = None,
) -> None:
    """List what happened or is planned, the earliest first."""
    remote, path = locate(scope, here, data, config)
    found, more = remote.nodes(
        _TIMELINE,
        limit,
        scope=path,
        reach=reach.name,
        entity=" ".join(entity) if entity else None,
        query=query,
        since=since,
        before=before,
    )
    if as_json:
        write_json({"temporalFacts": found, "more": more})
    else:
        headings = ("When", "Type", "Event", "Source", "Scope")
        rows = [_event_row(event, reach) for event in found]
        write_list("events", headings, rows, more, ("Event", "Scope"))


def predicate_of(fact: dict[str, Any]) -> str:
    return f"{'not ' * fact['negated']}{fact['predicate'].replace('_', ' ')}"


def _fact_row(fact: dict[str, Any], reach: Reach) -> tuple[str, ...]:
    return (
        fact["subject"],
        predicate_of(fact),
        fact["object"],
        (fact["validFrom"] or "")[:10],
        "retracted" if fact["retractedAt"] else (fact["validTo"] or "")[:10],
        f"{fact['confidence']:.2f}",
        "" if reach is Reach.SCOPE else scope_name(fact["scope"]),
    )


def _event_row(event: dict[str, Any], reach: Reach) -> tuple[str, ...]:
    return (
        days_of(event),
        words_of(event["type"]),
        event["text"],
        short_id(event["source"]["id"]),
        "" if reach is Reach.SCOPE else scope_name(event["source"]["scope"]),
    )
