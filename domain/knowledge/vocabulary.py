"""What users teach a scope and those below it: entity patterns, and predicates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import re2

from domain.core.errors import InvalidInput
from domain.knowledge.claims import BUILT_IN, Predicate, built_in

_LONGEST_MATCH = 100
_MOST_MATCHES = 1_000


@dataclass(frozen=True)
class EntityPattern:
    pattern: str
    type: str

    def names_in(self, text: str) -> Iterator[str]:
        matches = compile_pattern(self.pattern).finditer(text)
        for _, match in zip(range(_MOST_MATCHES), matches, strict=False):
            if match[0].strip() and len(match[0]) <= _LONGEST_MATCH:
                yield match[0].strip()


def compile_pattern(pattern: str) -> Any:
    """Compiles a pattern with RE2, so that none can take more than linear time."""
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = (
            error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        )
        raise InvalidInput(f"pattern is not a valid RE2 expression: {reason}") from None


def predicate_key(phrase: str) -> str:
    return "_".join(phrase.casefold().split())


class Vocabulary:
    """`predicates` run from the root inwards, and a later one outranks an earlier."""

    def __init__(
        self, patterns: Sequence[EntityPattern] = (), predicates: Sequence[Predicate] = ()
    ) -> None:
        self.patterns = patterns
        self.declared = {predicate.name: predicate for predicate in predicates}
        self._names = {
            predicate_key(phrase): predicate.name
            for predicate in (*BUILT_IN, *predicates)
            for phrase in (*predicate.phrases, predicate.name)
        }

    def matches_in(self, text: str) -> list[tuple[str, str]]:
        """Each name that a pattern finds, with its type."""
        return [(name, each.type) for each in self.patterns for name in each.names_in(text)]

    def name_of(self, phrase: str) -> str:
        key = predicate_key(phrase)
        name = self._names.get(key, key)
        # A user's predicate may take over a built-in one, with all of its phrases.
        return self._names.get(name, name) if name not in self.declared else name

    def predicate(self, name: str) -> Predicate | None:
        return self.declared.get(name) or built_in(name)
