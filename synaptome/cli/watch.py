"""`synaptome watch`: changes and recalls, as they happen."""

import json
from contextlib import closing
from datetime import datetime
from enum import StrEnum, auto
from itertools import islice
from typing import Annotated, Any

import typer

from domain.core.errors import InvalidInput, Unavailable
from synaptome.cli.options import Config, Data, HereOption, Scope, locate
from synaptome.cli.output import note, one_line, scope_name, words_of, write
from synaptome.wording import counted, short_id

_EVENTS = """subscription ($scope: String, $types: [EventType!], $after: String) {
  events(scope: $scope, filter: {types: $types}, after: $after) {
    type subjectId scope at name data cursor
  }
}"""
_ACTIVATIONS = """subscription ($scope: String) {
  activation(scope: $scope) {
    query scope at hops missed
    nodes { id kind scope label level hop }
    edges { source target type level }
  }
}"""
_START = '{ currentKey { pin } __type(name: "EventType") { enumValues { name } } }'
_NODES_SHOWN = 3
_LONGEST_LABEL = 60


class Stream(StrEnum):
    EVENTS = auto()
    ACTIVATIONS = auto()


def watch(
    only: Annotated[
        Stream | None, typer.Option(help="Leave the other out.", case_sensitive=False)
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", help="Only events of this type, such as fact-closed. It can be repeated."
        ),
    ] = None,
    after: Annotated[
        str | None, typer.Option(help="Resume after the event with this cursor.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option("--limit", "-n", min=1, help="Stop after this many.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
    scope: Scope = None,
    here: HereOption = False,
    data: Data = None,
    config: Config = None,
) -> None:
    """Follow the changes and recalls in a scope and below it, until Ctrl-C."""
    if only is Stream.ACTIVATIONS and (types or after):
        raise InvalidInput("--type and --after are for events, which --only leaves out")
    remote, path = locate(scope, here, data, config)
    start = remote.fields(_START)
    documents = {} if only is Stream.ACTIVATIONS else {"event": _EVENTS}
    documents |= {} if only is Stream.EVENTS or types else {"activation": _ACTIVATIONS}
    wanted = _event_types(types, [each["name"] for each in start["__type"]["enumValues"]])
    note(f"Watching {scope_name(start['currentKey']['pin'] if path is None else path)} and below.")
    try:
        with closing(remote.subscribe(documents, scope=path, types=wanted, after=after)) as items:
            for name, item in islice(items, limit):
                write(json.dumps({name: item}) if as_json else _described(name, item))
                after = item.get("cursor", after)
    except Unavailable as error:
        raise Unavailable(f"{error}" + f"\nResume with --after {after}" * bool(after)) from error


def _event_types(given: list[str] | None, known: list[str]) -> list[str] | None:
    names = [name.upper().replace("-", "_").replace(" ", "_") for name in given or ()]
    if unknown := [name for name in names if name not in known]:
        choices = ", ".join(name.lower().replace("_", "-") for name in known)
        raise InvalidInput(f"No event has the type {unknown[0]}. The types are: {choices}")
    return names or None


def _described(name: str, item: dict[str, Any]) -> str:
    time = datetime.fromisoformat(item["at"]).astimezone()
    start = f"{time:%H:%M:%S}  {one_line(scope_name(item['scope']))}"
    if name == "event":
        subject = short_id(item["subjectId"]) if item["name"] is None else item["name"]
        data = "" if item["data"] is None else f" {json.dumps(item['data'], ensure_ascii=False)}"
        return f"{start}  {words_of(item['type'])}  {one_line(subject + data)}"
    lines = [f"{start}  missed {counted(item['missed'], 'recall')}"] if item["missed"] else []
    lines.append(f"{start}  recall  {one_line(item['query'], 2 * _LONGEST_LABEL)}")
    for node in sorted(item["nodes"], key=lambda node: -node["level"])[:_NODES_SHOWN]:
        label = one_line(node["label"], _LONGEST_LABEL)
        lines.append(f"{'':10}{node['level']:.2f} {words_of(node['kind']):6} {label}")
    return "\n".join(lines)
