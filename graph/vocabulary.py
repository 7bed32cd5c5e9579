"""Entity patterns and declared predicates."""

from collections.abc import Sequence

from domain.claims import FactType
from domain.predicates import Predicate
from domain.scopes import Scope
from domain.torn_reads import mapping_rows
from domain.vocabulary import EntityPattern, Vocabulary
from graph.database import Row, Runner
from graph.parameters import uid
from graph.scopes import LockedScope


async def read(runner: Runner, chain: Sequence[Scope]) -> Vocabulary:
    (row,) = await runner.run("read_terms", scopes=[scope.key for scope in chain])
    return _vocabulary(row["terms"])


def at_lock(locked: LockedScope) -> Vocabulary:
    """As it was when the lock was taken, which costs no round trip."""
    return _vocabulary(locked.opening["terms"])


@mapping_rows()
def _vocabulary(terms: Sequence[Row]) -> Vocabulary:
    return Vocabulary(
        [EntityPattern(t["name"], t["type"]) for t in terms if t["kind"] == "pattern"],
        [
            Predicate(t["name"], FactType(t["type"]), t["single"], tuple(t["phrases"]))
            for t in terms
            if t["kind"] == "predicate"
        ],
    )


async def write_pattern(locked: LockedScope, pattern: EntityPattern) -> None:
    await locked.run(
        "write_term", kind="pattern", name=pattern.pattern, properties={"type": pattern.type}
    )


async def drop_pattern(locked: LockedScope, pattern: str) -> bool:
    return bool((await locked.run("drop_term", kind="pattern", name=pattern))[0]["dropped"])


async def write_predicate(locked: LockedScope, predicate: Predicate) -> None:
    properties = {
        "type": predicate.type.value,
        "single": predicate.single,
        "phrases": list(predicate.phrases),
    }
    await locked.run("write_term", kind="predicate", name=predicate.name, properties=properties)


async def drop_predicate(locked: LockedScope, name: str) -> None:
    await locked.run("drop_term", kind="predicate", name=name)


async def mark_pending(locked: LockedScope, ids: Sequence[str]) -> None:
    await locked.run(
        "mark_pending", uids=[uid(locked.scope.tenant, id) for id in ids], now=locked.now
    )
