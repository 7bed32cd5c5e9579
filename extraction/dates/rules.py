"""Tables of date patterns, each with the function that reads its match."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

import regex

from extraction.dates.context import Context, Match
from extraction.dates.periods import Period
from extraction.dates.words import pattern_of

if TYPE_CHECKING:
    pass

_Reader = TypeVar("_Reader")


class Rules(Generic[_Reader]):
    """Patterns, each with the function that reads it. Of equally long matches the first wins."""

    def __init__(self) -> None:
        self.all: list[tuple[regex.Pattern[str], _Reader]] = []

    def __call__(self, *sources: str) -> Callable[[_Reader], _Reader]:
        def add(reader: _Reader) -> _Reader:
            # No match ends inside a word or a number.
            ending = r"(?![^\W_]|(?<=[0-9])[.:/][0-9]|(?<=[0-9]),[0-9]{3}\b)"
            self.all += [(pattern_of(f"(?:{source}){ending}"), reader) for source in sources]
            return reader

        return add


SimpleReader: TypeAlias = Callable[[Match, Context], Period | None]
