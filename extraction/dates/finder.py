"""The dates in a text. At each word the longest expression wins, and nesting is bounded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import regex

from domain.core.calendars import DateOrder
from domain.knowledge.dates import DateMention, DateSpan
from extraction.dates import compounds, days, holidays, named, relative, stretches
from extraction.dates.compounds import Modifier
from extraction.dates.context import DateContext, SimpleReader
from extraction.dates.periods import NO_SUCH_DAY, Period
from extraction.dates.tense import RESCHEDULING, Tense
from extraction.dates.words import normalised, pattern_of
from extraction.text.utterance import Utterance

_PAIR = re.compile(r"(?<!\d)\d\d? ?[-/\\] ?\d\d?(?!\d)")
_WHOLE = re.compile(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)\2(?:19|20)\d\d(?![\d/-])")
_ALL_SHORT = re.compile(r"(?<![\d/-])(\d\d)([/-])\d\d?\2(\d\d)(?![\d/-])")
_NEAR_YEARS, _FAR_YEARS = 3, 6

# Of equally long matches, the earlier module's wins.
_MODULES = (holidays, days, relative, named, compounds)
_SIMPLE = [rule for module in _MODULES for rule in module.rule.all]
_PREFIXES = [*stretches.prefix.all, *compounds.prefix.all]
_SUFFIXES = [*compounds.suffix.all, *stretches.suffix.all]
_MOST_PREFIXES = 3
_WORD = regex.compile(r"(?<![^\W_])(?:[a-z]{1,16}(?![a-z])|'?[0-9])")
_SPACE = regex.compile(r"[ -]{1,3}")
_RANGE_JOINT = pattern_of(r" ?- ?| ?\.\. ?| (?:to|through|thru|until|till?|(?P<and>and)) ")
# These are searched backwards from where an expression starts.
_LABEL = pattern_of(
    r"(?r)(?:[$€£#] ?|[0-9][.,:/]|(?<![0-9]{4})(?<=[0-9])-|\b(?:ports?|version|v|id|pid|build"
    r"|ticket|issue|rfc|iso|cve|code|error|room|line|page|chapter|step|pin|ratio|score|scored)"
    r"[\x20:=#-]{1,3})"
)
_EVERY = pattern_of(r"(?r)\b(?:every|each)(?: other)? (?:@weekday,? (?:and |or )?){0,6}")
_MOVED = pattern_of(
    rf"(?r)\b(?:{'|'.join(verb.removesuffix('e') for verb in RESCHEDULING)})(?:e|e?s|ed|ing)?\b"
    r"[^.!?\n]{0,60}from "
)


def shown_in(text: str) -> DateOrder | None:
    """The one in which its dates must be, as 25/12/2026 shows."""
    pairs = [(int(found[1]), int(found[3])) for found in _WHOLE.finditer(text)]
    shown = {
        DateOrder.DMY if first > 12 else DateOrder.MDY
        for first, second in pairs
        if min(first, second) <= 12 < max(first, second) <= 31
    }
    return shown.pop() if len(shown) == 1 else None


def possible_in(text: str, today: date) -> list[DateOrder]:
    if not _PAIR.search(text):
        return [DateOrder.MDY]
    year = today.year % 100
    year_may_lead = any(
        abs(int(found[1]) - year) <= _NEAR_YEARS and abs(int(found[3]) - year) >= _FAR_YEARS
        for found in _ALL_SHORT.finditer(text)
    )
    return [DateOrder.MDY, DateOrder.DMY, *[DateOrder.YMD] * year_may_lead]


class _DateMatch(NamedTuple):
    period: Period
    stop: int


class _DateMatches(NamedTuple):
    simple: list[tuple["regex.Pattern[str]", SimpleReader]]
    prefixes: list[tuple["regex.Pattern[str]", Modifier]]


def dates_in(utterance: Utterance) -> list[DateMention]:
    """Finds a text's dates in order. One that may be read in several ways is given in each."""
    if order := utterance.date_order or shown_in(utterance.doc.text):
        return _dates_in(utterance, order)
    possible = possible_in(utterance.doc.text, utterance.at.date())
    readings = [_dates_in(utterance, each) for each in possible]
    every = sorted({each: None for found in readings for each in found}, key=lambda m: m.offset)
    return [replace(each, doubtful=any(each not in found for found in readings)) for each in every]


def _dates_in(utterance: Utterance, order: DateOrder) -> list[DateMention]:
    text = utterance.doc.text
    context = DateContext(utterance.doc, normalised(text), utterance.at.date(), order)
    mentions: list[DateMention] = []
    stop = 0
    for start in _own_words(context.text, utterance):
        if start < stop or (found := _expression(context, start)) is None:
            continue
        if start and text[start].isdigit() and _LABEL.match(context.text, 0, start):
            continue
        period, stop = _range(context, start, found) or found
        if not _EVERY.match(context.text, 0, start):
            mentions.append(DateMention(DateSpan(*period[:2]), text[start:stop], start))
    return mentions


def _own_words(text: str, utterance: Utterance) -> Iterator[int]:
    """Where each word starts. Borrowed text is code, or was written on another day."""
    position = 0
    for start, end in [*utterance.quoted_ranges, (len(text), len(text))]:
        yield from (word.start() for word in _WORD.finditer(text, position, max(start, position)))
        position = max(position, end)


@lru_cache(maxsize=10_000)
def _candidates(word: str) -> _DateMatches:
    """The rules that can start with `word`: for most words, none."""
    return _DateMatches(
        [rule for rule in _SIMPLE if rule[0].match(word, partial=True)],
        [rule for rule in _PREFIXES if rule[0].match(word, partial=True)],
    )


def _expression(context: DateContext, start: int, depth: int = 0) -> _DateMatch | None:
    word = _WORD.match(context.text, start)
    if word is None:
        return None
    candidates = _candidates(word[0])
    if not candidates.simple and not candidates.prefixes:
        return None
    readings = [*_simple(context, start, candidates)]
    if depth < _MOST_PREFIXES:
        readings += _prefixed(context, start, candidates, depth)
    real = (found for found in readings if found.period.start < found.period.end)
    longest = max(real, key=lambda found: found.stop, default=None)
    return longest and _suffixed(context, longest)


def _simple(context: DateContext, start: int, candidates: _DateMatches) -> Iterator[_DateMatch]:
    for pattern, read in candidates.simple:
        if match := pattern.match(context.text, start):
            with suppress(*NO_SUCH_DAY):
                if period := read(match, context):
                    yield _DateMatch(period, match.end())


def _prefixed(
    context: DateContext, start: int, rules: _DateMatches, depth: int
) -> Iterator[_DateMatch]:
    for pattern, modify in rules.prefixes:
        match = pattern.match(context.text, start)
        space = match and _SPACE.match(context.text, match.end())
        inner = space and _expression(replace(context, inside=True), space.end(), depth + 1)
        if match and inner:
            with suppress(*NO_SUCH_DAY):
                if period := modify(match, inner.period, context):
                    yield _DateMatch(period, inner.stop)


def _suffixed(context: DateContext, found: _DateMatch) -> _DateMatch:
    for pattern, modify in _SUFFIXES:
        if match := pattern.match(context.text, found.stop):
            with suppress(*NO_SUCH_DAY):
                if period := modify(match, found.period, context):
                    return _DateMatch(period, match.end())
    return found


def _range(context: DateContext, start: int, first: _DateMatch) -> _DateMatch | None:
    """Reads a range. Each end takes what it lacks from the other: "May to July 2020"."""
    joint = _RANGE_JOINT.match(context.text, first.stop)
    if joint is None or (joint["and"] and context.words_before(start) != "between"):
        return None
    if _MOVED.match(context.text, 0, start):
        return None
    onwards = replace(context, inside=True, pivot=(first.period.start, Tense.FUTURE))
    last = _expression(onwards, joint.end())
    if last is None:
        return None
    # A dash between unlike things is punctuation: "last year - May was the best".
    if "-" in joint[0] and last.period.unit != first.period.unit:
        return None
    first = _expression(replace(context, pivot=(last.period.start, Tense.PAST)), start) or first
    if first.period.start >= last.period.start:
        return None
    return _DateMatch(Period(first.period.start, last.period.end), last.stop)
