"""What a scope was taught: entity patterns, predicates and its calendar."""

from collections.abc import Sequence
from functools import reduce

from domain.core.calendars import Calendar, DateOrder
from domain.core.scopes import Scope
from domain.core.torn_reads import mapping_rows
from domain.knowledge.claims import FactType, Predicate
from domain.knowledge.vocabulary import EntityPattern, Vocabulary
from graph.core.database import Row, Runner
from graph.core.parameters import uid
from graph.core.transactions import LockedScope


async def read(runner: Runner, chain: Sequence[Scope]) -> Vocabulary:
    (row,) = await runner.run("read_terms", scopes=[scope.key for scope in chain])
    return _vocabulary(row["terms"])


def at_lock(locked: LockedScope) -> Vocabulary:
    """The vocabulary as it was when the lock was taken, which costs no round trip."""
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


async def own(runner: Runner, scopes: list[Scope]) -> list[Calendar]:
    """The calendars of those scopes that have one, from the root inwards."""
    rows = await runner.run("read_calendars", scopes=[each.key for each in scopes])
    return [Calendar(row["zone"], row["order"] and DateOrder(row["order"])) for row in rows]


async def in_force(runner: Runner, scope: Scope) -> Calendar:
    """A scope's calendar. Each part is that of the nearest scope that sets it."""
    found = await own(runner, [*scope.ancestors, scope])
    return reduce(lambda outer, inner: inner.over(outer), found, Calendar())


async def write(locked: LockedScope, calendar: Calendar) -> None:
    order = calendar.date_order and calendar.date_order.value
    await locked.run("write_calendar", tenant=locked.scope.tenant, zone=calendar.zone, order=order)
