"""What a date expression is read against, and the tables of patterns that read one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

import regex

from domain.core.calendars import DateOrder
from extraction.dates.periods import Period, existing
from extraction.dates.tense import Tense, tense_of_date
from extraction.dates.words import pattern_of, step_of, year_of
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


Match: TypeAlias = "regex.Match[str]"
_NEARBY_CHARACTERS = 40
_NEXT_WORD = regex.compile(r"[ -]?([a-z]{1,20})")
_MEASURES = words("""
    ms px kb mb gb tb kg km mg ml hz rpm usd eur gbp percent am pm x k of second minute hour
    word cup tsp tbsp inch mile
""")
# The nearest leap day can be eight years off.
_YEARS_AROUND = (range(-2, 3), range(-8, 9))

_Reader = TypeVar("_Reader")


@dataclass(frozen=True)
class DateContext:
    doc: "Doc"
    text: str
    """That of `doc`, as `normalised` gives it."""
    today: date
    order: DateOrder = DateOrder.MDY
    """What is tried first for a date in figures."""
    inside: bool = False
    """Whether this is part of a longer expression, where "May" or "2020" needs no other cue."""
    pivot: tuple[date, Tense] | None = None
    """For one end of a range: the other end, and the side of it on which this one lies."""

    def token_at(self, offset: int) -> "Token | None":
        span = self.doc.char_span(offset, offset + 1, alignment_mode="expand")
        return span[0] if span else None

    def words_before(self, offset: int, count: int = 1) -> str:
        nearby = self.text[max(0, offset - _NEARBY_CHARACTERS) : offset]
        return " ".join(nearby.split()[-count:]).lstrip("(*_[")

    def after(self, match: Match) -> str:
        return self.text[match.end() : match.end() + _NEARBY_CHARACTERS]

    def ends_clause(self, match: Match) -> bool:
        return self.after(match).lstrip(" ")[:1] in ".,;!?)\n"

    def stands_alone(self, match: Match) -> bool:
        nearby = self.words_before(match.start()) + self.after(match)
        return not any(character.isalnum() for character in nearby)

    def counts_something(self, match: Match) -> bool:
        """Whether the number that ends `match` is a quantity: "2000 users", "3/4 of it"."""
        word = _NEXT_WORD.match(self.text, match.end())
        token = word and self.token_at(word.start(1))
        return bool(word and token and (word[1] in _MEASURES or token.tag_ == "NNS"))

    def tense(self, match: Match) -> Tense:
        token = self.token_at(match.start())
        if self.after(match).lstrip("*").startswith(":"):  # A heading, as in a schedule.
            return Tense.PRESENT
        return Tense.PRESENT if token is None else tense_of_date(token)

    def year(self, words: str) -> int:
        return year_of(words, self.today.year)

    def choose(self, match: Match, readings: Sequence[Period]) -> Period | None:
        """The nearest reading on the side to which the tense points."""
        day, tense = self.pivot or (self.today, self.tense(match))
        if tense is Tense.PAST:
            readings = [each for each in readings if each.start <= day]
        elif tense is Tense.FUTURE:
            readings = [each for each in readings if each.end > day]
        return min(readings, key=lambda each: _distance(each, day), default=None)

    def yearly(self, match: Match, in_year: Callable[[int], Period]) -> Period | None:
        """Reads something that each year has.

        The groups `year`, `which2` or `which` may say which.
        """
        said = match.groupdict()
        if year := said.get("year"):
            return in_year(self.year(year))
        if which := said.get("which2"):
            return in_year(self.today.year + step_of(which))
        middle = (self.pivot[0] if self.pivot else self.today).year
        for steps in _YEARS_AROUND:
            readings = existing(in_year, (middle + step for step in steps))
            which = said.get("which")
            chosen = self._pointed(match, readings) if which else self.choose(match, readings)
            if chosen:
                return chosen
        return None

    def _pointed(self, match: Match, readings: Sequence[Period]) -> Period | None:
        step = step_of(match["which"])
        if step < 0:
            return max((each for each in readings if each.end <= self.today), default=None)
        if step > 0:
            return min((each for each in readings if each.start > self.today), default=None)
        # "This May" is this year's, unless the tense points to another that is close.
        chosen = self.choose(match, readings)
        if chosen and _distance(chosen, self.today) < 183:
            return chosen
        return next((each for each in readings if each.start.year == self.today.year), chosen)


def _distance(period: Period, day: date) -> int:
    return max((period.start - day).days, (day - period.end).days + 1, 0)


class DateRules(Generic[_Reader]):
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


SimpleReader: TypeAlias = Callable[[Match, DateContext], Period | None]
