"""`synaptome stats` and `maintain`: a scope as a whole."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import Annotated, Any

import typer

from synaptome.cli.options import (
    Config,
    Data,
    DownwardReach,
    DownwardReachOption,
    DryRun,
    HereOption,
    Json,
    Reach,
    ReachOption,
    Scope,
    locate,
    time_option,
)
from synaptome.cli.output import note, scope_name, words_of, write, write_json, write_table

_STATS = """query ($scope: String, $reach: Reach!) {
  currentKey { pin }
  stats(scope: $scope, reach: $reach) {
    memories kinds { kind count } pending passages sessions entities earliest latest
  }
  graphStats(scope: $scope, reach: $reach) { archived pinned associations }
  factStats(scope: $scope, reach: $reach) { holding closed retracted }
  scopes(scope: $scope, first: 20) { totalCount nodes { path memoryCount writtenAt } }
}"""
_MAINTAIN = """mutation ($scope: String, $reach: Reach!, $cycle: MaintenanceCycle!,
    $dryRun: Boolean!, $at: DateTime) {
  maintain(scope: $scope, reach: $reach, cycle: $cycle, dryRun: $dryRun, at: $at) {
    at dryRun edgesPruned edgesFaded edgesPromoted edgesPotentiated orphansCompensated
    memoriesBoosted memoriesPromoted memoriesArchived memoriesErased factsDistilled factsFaded
    entitiesLinked communitiesFormed sessionsClosed summariesWritten layersRefreshed
    episodesFormed lessonsLearned proceduresLearned
  }
}"""


class Cycle(StrEnum):
    LIGHT = auto()
    HEAVY = auto()


def stats(
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    reach: ReachOption = Reach.SCOPE,
    data: Data = None,
    config: Config = None,
) -> None:
    """Count what a scope holds, and list the scopes below it."""
    remote, path = locate(scope, here, data, config)
    found = remote.fields(_STATS, scope=path, reach=reach.name)
    counts = {
        "scope": found["currentKey"]["pin"] if path is None else path,
        **found["stats"],
        **found["graphStats"],
        "facts": found["factStats"],
        "scopes": found["scopes"],
    }
    if as_json:
        write_json(counts)
    else:
        write_table(("", ""), _count_rows(counts), folding=("",))
        _show_scopes(counts["scope"], found["scopes"])


def maintain(
    cycle: Annotated[Cycle, typer.Option(help="Which jobs.", case_sensitive=False)] = Cycle.HEAVY,
    dry_run: DryRun = False,
    at: Annotated[str | None, time_option("With --dry-run, preview this later time.")] = None,
    as_json: Json = False,
    scope: Scope = None,
    here: HereOption = False,
    reach: DownwardReachOption = DownwardReach.SCOPE,
    data: Data = None,
    config: Config = None,
) -> None:
    """Run the scheduled jobs on a scope now."""
    remote, path = locate(scope, here, data, config)
    report = remote(
        _MAINTAIN, scope=path, reach=reach.name, cycle=cycle.name, dryRun=dry_run, at=at
    )
    done = [(words_of(name), f"{n:,}") for name, n in report.items() if type(n) is int and n]
    if as_json:
        write_json(report)
    elif done:
        write_table(("Would be done" if dry_run else "Done", "Count"), done)
    else:
        note("There was nothing to do.")


def _count_rows(counts: dict[str, Any]) -> Iterator[tuple[str, str]]:
    kinds = ", ".join(f"{each['count']:,} {words_of(each['kind'])}" for each in counts["kinds"])
    yield "Scope", scope_name(counts["scope"])
    yield "Memories", f"{counts['memories']:,}" + f" ({kinds})" * bool(kinds)
    if counts["earliest"]:
        yield "Said", f"{counts['earliest'][:10]} to {counts['latest'][:10]}"
    for name in ("pending", "archived", "pinned", "sessions", "entities", "associations"):
        yield name.capitalize(), f"{counts[name]:,}"
    yield "Facts", ", ".join(f"{count:,} {state}" for state, count in counts["facts"].items())


def _show_scopes(path: str, scopes: dict[str, Any]) -> None:
    rows = [
        (each["path"], f"{each['memoryCount']:,}", (each["writtenAt"] or "")[:10])
        for each in scopes["nodes"]
        if each["path"] != path
    ]
    if rows:
        write("")
        write_table(("Scopes below", "Memories", "Written"), rows, folding=("Scopes below",))
    if unlisted := scopes["totalCount"] - len(scopes["nodes"]):
        write(f"and {unlisted:,} more")
