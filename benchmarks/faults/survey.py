"""Reads back what the store holds, by every way in: the listing, ids, keywords and vectors."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.faults.history import Write
from benchmarks.faults.servers import eventually
from benchmarks.harness import Api

_WORDS_AT_ONCE = 16
_PENDING = "{ stats(reach: SUBTREE) { pending } }"
_LIST = """query ($scope: String) {
  memories(scope: $scope, first: 200) { nodes { id text revision } } }"""
_BY_ID = "query ($id: ID!) { memory(id: $id) { id } }"
_SEARCH = """query ($scope: String, $query: String!, $mode: SearchMode!) {
  recall(scope: $scope, reach: SCOPE, query: $query, limit: 100, options: {mode: $mode, hops: 0}) {
    hits { memory { id } } } }"""


@dataclass(frozen=True)
class Stored:
    id: str
    text: str
    revision: int


@dataclass
class Survey:
    listed: list[Stored] = field(default_factory=list)
    found: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The ids that each way in leads to."""


def survey(api: Api, writes: Sequence[Write]) -> Survey:
    eventually(lambda: not api(_PENDING)["pending"])
    by_scope, result = defaultdict(list), Survey()
    for write in writes:
        by_scope[write.scope].append(write)
    for scope, own in by_scope.items():
        listed = [Stored(**node) for node in api(_LIST, scope=scope)["nodes"]]
        result.listed += listed
        ids = {memory.id for memory in listed} | {id for write in own for id in write.ids}
        result.found["id"] |= {id for id in ids if api(_BY_ID, id=id)}
        words = sorted({note.word for write in own for note in write.notes})
        for start in range(0, len(words), _WORDS_AT_ONCE):
            query = " ".join(words[start : start + _WORDS_AT_ONCE])
            result.found["keyword"] |= _search(api, scope, query, "KEYWORD")
        result.found["vector"] |= _search(api, scope, "Who lives where?", "VECTOR")
    return result


def _search(api: Api, scope: str, query: str, mode: str) -> set[str]:
    return {
        hit["memory"]["id"] for hit in api(_SEARCH, scope=scope, query=query, mode=mode)["hits"]
    }
