"""`synaptome erase`: shows what would go, asks, and erases it for good."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from domain.core.errors import InvalidInput, NotFound
from synaptome.cli.options import (
    Before,
    Config,
    Data,
    DownwardReach,
    DownwardReachOption,
    DryRun,
    HereOption,
    Json,
    Kinds,
    Scope,
    Session,
    Since,
    Tags,
    Yes,
    filter_of,
    given,
    locate,
)
from synaptome.cli.output import confirm_erasure, one_line, scope_name, write, write_json
from synaptome.wording import counted, short_id, stands_for

if TYPE_CHECKING:
    from synaptome.remote import Remote

_ERASE = """mutation ($scope: String, $reach: Reach!, $ids: [ID!], $filter: MemoryFilter,
    $pattern: String, $entity: String, $everything: Boolean! = false, $dryRun: Boolean!) {
  erase(scope: $scope, reach: $reach, ids: $ids, filter: $filter, pattern: $pattern,
      entity: $entity, everything: $everything, dryRun: $dryRun) {
    erased revisions assertions scopes events workingMemory
  }
}"""
_MEMORY = "query ($id: ID!) { memory(id: $id) { id scope text } }"
_FILTERED = """query ($scope: String, $reach: Reach!, $filter: MemoryFilter, $first: Int!) {
  memories(scope: $scope, reach: $reach, filter: $filter, first: $first) { nodes { id text } }
}"""
_MENTIONING = """query ($scope: String, $reach: Reach!, $entity: String, $first: Int!) {
  entities(scope: $scope, reach: $reach, name: $entity, first: 1) {
    nodes { memories(first: $first) { nodes { id text } } }
  }
}"""
_NOUNS = {
    "erased": ("memory", "memories"),
    "revisions": ("revision", "revisions"),
    "assertions": ("assertion", "assertions"),
    "events": ("event", "events"),
    "workingMemory": ("item of working memory", "items of working memory"),
    "scopes": ("whole scope", "whole scopes"),
}
_EXAMPLES = 5
_LONGEST_EXAMPLE = 100


def erase(
    ids: Annotated[
        list[str] | None, typer.Argument(help="Memories' ids, whole or as tables show them.")
    ] = None,
    entity: Annotated[str | None, typer.Option(help="Those that mention this entity.")] = None,
    pattern: Annotated[
        str | None, typer.Option(help="Those whose text has this RE2 expression.")
    ] = None,
    kinds: Kinds = None,
    tags: Tags = None,
    session: Session = None,
    since: Since = None,
    before: Before = None,
    everything: Annotated[
        bool, typer.Option("--everything", help="The whole scope, and the keys pinned to it.")
    ] = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    reach: DownwardReachOption = DownwardReach.SCOPE,
    data: Data = None,
    config: Config = None,
) -> None:
    """Erase memories for good, with all that was derived from them. Every selector must match."""
    filter = filter_of(kinds, tags, session, since, before)
    selectors = given(ids=ids or None, entity=entity, pattern=pattern, filter=filter or None)
    if everything == bool(selectors):
        raise InvalidInput("Give either ids or selectors such as --entity, or else --everything")
    remote, path = locate(scope, here, data, config)
    named = [_memory_with(remote, id) for id in ids or ()]
    if named:
        path = _scope_holding(named, path, reach is DownwardReach.SUBTREE)
        selectors["ids"] = [memory["id"] for memory in named]
    erasure = _Erasure(remote, path, reach.name, selectors, named)
    counts = erasure.run(dry_run) if dry_run or yes else _run_if_confirmed(erasure)
    if as_json:
        write_json(counts | {"dryRun": dry_run})
    elif dry_run and any(counts.values()):
        write(erasure.preview(counts))
    else:
        write(f"Erased {_amounts(counts)}." if any(counts.values()) else "Nothing matches.")


def _memory_with(remote: "Remote", id: str) -> dict[str, Any]:
    memory: dict[str, Any] | None = remote(_MEMORY, id=id)
    if memory is None or not stands_for(id, memory["id"]):
        raise NotFound(f"No memory has the id {id!r}")
    return memory


def _scope_holding(memories: list[dict[str, Any]], path: str | None, subtree: bool) -> str:
    """Where no scope was named, an id says which."""
    home: str = memories[0]["scope"] if path is None else path
    for memory in memories:
        below = subtree and (not home or memory["scope"].startswith(f"{home}/"))
        if memory["scope"] != home and not below:
            raise NotFound(f"{memory['id']} is in the scope {memory['scope']!r}, not {home!r}")
    return home


@dataclass(frozen=True)
class _Erasure:
    remote: "Remote"
    scope: str | None
    reach: str
    selectors: dict[str, object]
    """With none, it is of everything."""
    named: list[dict[str, Any]]

    def run(self, dry_run: bool) -> dict[str, int]:
        return dict(self._ask(_ERASE, everything=not self.selectors, dryRun=dry_run))

    def preview(self, counts: dict[str, int]) -> str:
        scope = self.remote.pin() if self.scope is None else self.scope
        where = one_line(scope_name(scope)) + " and below" * (self.reach == "SUBTREE")
        lines = [f"This would erase {_amounts(counts)} in {where}, at {self.remote.url}."]
        examples = self._examples()[:_EXAMPLES]
        lines += [
            f"  {one_line(short_id(each['id']))}  {one_line(each['text'], _LONGEST_EXAMPLE)}"
            for each in examples
        ]
        if examples and counts["erased"] > len(examples):
            lines.append(f"  and {counts['erased'] - len(examples):,} more")
        if counts["scopes"]:
            lines.append("Keys that are pinned there go too.")
        return "\n".join(lines)

    def _examples(self) -> list[Any]:
        """Lists some of what would go, if the API can list exactly what the selectors match."""
        selectors = set(self.selectors)
        if selectors <= {"filter"}:
            return list(self._ask(_FILTERED, first=_EXAMPLES)["nodes"])
        if selectors == {"entity"}:
            entities = self._ask(_MENTIONING, first=_EXAMPLES)["nodes"]
            return [memory for entity in entities for memory in entity["memories"]["nodes"]]
        return self.named if selectors == {"ids"} else []

    def _ask(self, document: str, **more: object) -> Any:
        return self.remote(document, scope=self.scope, reach=self.reach, **self.selectors, **more)


def _run_if_confirmed(erasure: _Erasure) -> dict[str, int]:
    counts = erasure.run(dry_run=True)
    if not any(counts.values()):
        return counts
    confirm_erasure(erasure.preview(counts))
    return erasure.run(dry_run=False)


def _amounts(counts: dict[str, int]) -> str:
    return ", ".join(
        counted(counts[name], *nouns) for name, nouns in _NOUNS.items() if counts[name]
    )
