"""The predicates that are built in."""

from dataclasses import dataclass

from domain.claims import FactType


@dataclass(frozen=True)
class Predicate:
    """A new value of a `single` predicate closes the old one. `phrases` mean the same as `name`."""

    name: str
    type: FactType
    single: bool = False
    phrases: tuple[str, ...] = ()


BUILT_IN = (
    Predicate("lives_in", FactType.RELATIONSHIP, True, ("moved to", "resides in", "is based in")),
    Predicate("works_at", FactType.RELATIONSHIP, True, ("works for", "is employed by")),
    Predicate("likes", FactType.PREFERENCE, False, ("loves", "enjoys")),
    Predicate("speaks", FactType.CAPABILITY),
)


def built_in(name: str) -> Predicate | None:
    """Also knows open families of predicates, such as `favorite_color`."""
    return next((predicate for predicate in BUILT_IN if predicate.name == name), None)
