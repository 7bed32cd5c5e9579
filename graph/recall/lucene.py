"""The full-text index's view of scopes, and its queries."""

from collections.abc import Collection, Iterable, Mapping

from domain.core.digests import digest
from domain.core.scopes import Scope, View
from domain.memories.kinds import HIDDEN_SHELVES, MemoryKind, shelves_of


def scope_tokens(scope: Scope) -> str:
    """The tokens that place a passage in its own scope, and under that and each ancestor."""
    return " ".join([_token("in", scope), *(_token("under", s) for s in (*scope.ancestors, scope))])


def shelf_token(shelf: str) -> str:
    return "on" + shelf


def search(
    view: View, terms: Mapping[str, float], kinds: Collection[MemoryKind] | None = None
) -> str:
    """A Lucene query. `terms` come from `extraction.text.terms`, which leaves no syntax in them."""
    sign, shelves = ("-", HIDDEN_SHELVES) if kinds is None else ("+", tuple(shelves_of(kinds)))
    shelved = " ".join(map(shelf_token, shelves or ["none"]))
    weighted = " ".join(f'"{term}"^{weight:.3f}' for term, weight in terms.items())
    return f"{_within(view)} {sign}within:({shelved})^0 +terms:({weighted})"


def shelves_in(scope: Scope) -> dict[str, str]:
    """A Lucene query for all of the scope's passages on each shelf."""
    shelves = {*shelves_of(list(MemoryKind)), *HIDDEN_SHELVES}
    tokens = " ".join(f"+{token}" for token in scope_tokens(scope).split())
    return {shelf: f"+within:({tokens} +{shelf_token(shelf)})" for shelf in shelves}


def counting(view: View, terms: Iterable[str]) -> str:
    """A Lucene query whose score is how many of the terms a node has. A range always scores 1."""
    ranges = " ".join(f'["{term}" TO "{term}"]' for term in terms)
    return f"{_within(view)} +terms:({ranges})"


def _within(view: View) -> str:
    scopes = [_token("in", scope) for scope in view.ancestors]
    scopes.append(_token("under" if view.subtree else "in", view.scope))
    return f"+within:({' '.join(scopes)})^0"


def _token(relation: str, scope: Scope) -> str:
    return relation + digest(scope.key)[:20]


def padded(terms: Iterable[str]) -> str:
    """Puts terms between spaces, so that CONTAINS finds a padded term only as a whole."""
    return f" {' '.join(terms)} "
