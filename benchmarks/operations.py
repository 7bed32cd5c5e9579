"""Operations that several benchmarks send."""

from collections.abc import Mapping, Sequence

from benchmarks.harness import Api

_COUNT = "query ($scope: String) { memories(scope: $scope, first: 0) { totalCount } }"
_ERASE = "mutation ($scope: String) { erase(scope: $scope, everything: true) { erased } }"
_RECORD = """mutation ($scope: String, $episodes: [EpisodeInput!]!) {
  recordEpisodes(scope: $scope, episodes: $episodes) { memories { id } } }"""


def count_memories(api: Api, scope: str) -> int:
    return int(api(_COUNT, scope=scope)["totalCount"])


def erase_scope(api: Api, scope: str) -> int:
    return int(api(_ERASE, scope=scope)["erased"])


def record_episodes(api: Api, scope: str, episodes: Sequence[Mapping[str, object]]) -> None:
    api(_RECORD, scope=scope, episodes=episodes)
