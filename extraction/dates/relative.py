"""Expressions that count from today: "next month", "the past two weeks", "a year ago"."""

from datetime import date

from extraction.dates.context import DateContext, DateRules, Match, SimpleReader
from extraction.dates.periods import (
    DAY,
    SATURDAY,
    Period,
    around,
    midpoint,
    one_day,
    shifted,
)
from extraction.dates.tense import Tense
from extraction.dates.words import (
    is_rough,
    number_of,
    step_of,
    unit_of,
)

rule: DateRules[SimpleReader] = DateRules()

_ROUGHLY = "(?:(?:about|around|almost|nearly|roughly|over|just) )?"


@rule("@which @unit")
def _adjacent_unit(match: Match, context: DateContext) -> Period | None:
    unit, step, words = unit_of(match["unit"]), step_of(match["which"]), match["which"].split()
    today = context.today
    if match["unit"].endswith("s") or unit == "day":
        return None
    # "My last week at work" is a final week.
    if context.words_before(match.start()) in ("my", "his", "our", "their", "your", "its"):
        return None
    if words[0] == "the" and step < 0 and context.after(match).startswith((" of ", " at ")):
        return None
    if unit == "weekend":
        return _weekend(match, context, words[-1])
    if words[-1] == "past" or words == ["the", "last"]:
        return Period(shifted(today, -1, unit), today)
    return around(shifted(today, step, unit), unit)


def _weekend(match: Match, context: DateContext, which: str) -> Period:
    step, today = step_of(which), context.today
    if today.weekday() < SATURDAY:
        if which in ("coming", "upcoming"):
            step = 0
        elif step == 0 and context.tense(match) is Tense.PAST:
            step = -1
    return around(shifted(today, step, "week"), "weekend")


@rule("the weekend")
def _the_weekend(match: Match, context: DateContext) -> Period:
    return _weekend(match, context, "this")


@rule("the (?:same )?(?P<unit>day|week|month|quarter|year)")
def _the_current_unit(match: Match, context: DateContext) -> Period | None:
    """Reads "sales for the month", but not "the year we met" or "this time of the year"."""
    before = context.words_before(match.start(), 2).split()
    cues = ("for",) if match["unit"] == "day" else ("for", "in", "of")
    if not context.inside:
        if not before or before[-1] not in cues or not context.ends_clause(match):
            return None
        if before[0].removesuffix("s") in ("time", "day", "month", "part", "most"):
            return None
    return around(context.today, match["unit"])


@rule("(?:the )?@unit (?:(?P<ahead>after next)|before last)")
def _two_units_off(match: Match, context: DateContext) -> Period | None:
    unit = unit_of(match["unit"])
    return around(shifted(context.today, 2 if match["ahead"] else -2, unit), unit)


@rule("(?P<side>earlier|later) (?:on )?(?:this|in the|in this) (?P<unit>week|month|quarter|year)")
def _side_of_today(match: Match, context: DateContext) -> Period:
    whole, today = around(context.today, match["unit"]), context.today
    if match["side"] == "later":
        return Period(max(midpoint(whole), today), whole.end)
    return Period(whole.start, max(min(midpoint(whole), today), whole.start + DAY))


@rule("(?:the )?(?:rest|remainder) of (?:the |this |my |our )?(?:current )?@unit")
def _rest_of_unit(match: Match, context: DateContext) -> Period:
    whole = around(context.today, unit_of(match["unit"]))
    return Period(max(context.today, whole.start), whole.end)


@rule(r"(?P<unit>week|month|quarter|year)[\x20-]to[\x20-]date", "(?P<unit>)ytd")
def _unit_to_date(match: Match, context: DateContext) -> Period:
    start = around(context.today, match["unit"] or "year").start
    return Period(start, max(context.today, start + DAY))


@rule(
    "@which @count ?@unit",
    "(?:the )?@count (?P<which>next|upcoming|past|previous) (?P<unit>days|weeks|months|years)",
    "(?P<which>within) @count @unit",
)
def _run_of_units(match: Match, context: DateContext) -> Period | None:
    unit, count, today = unit_of(match["unit"]), number_of(match["count"]), context.today
    if context.after(match).startswith(" of ") or match["count"] in ("a", "an", "some"):
        return None
    if match["which"] == "within":
        ahead = context.tense(match) is Tense.FUTURE
        return Period(today, shifted(today, count, unit) + DAY) if ahead else None
    step = step_of(match["which"])
    if step < 0:
        return Period(shifted(today, -count, unit), today)
    return Period(today + DAY, shifted(today, count, unit) + DAY) if step else None


@rule(rf"{_ROUGHLY}@count ?@unit (?:ago|back(?![a-z\x20-]{{1,4}}back))")
def _ago(match: Match, context: DateContext) -> Period:
    return at_distance(context.today, match["count"], match["unit"], -1)


@rule(rf"in {_ROUGHLY}@count (?:more )?@unit(?:'s?)?(?P<time> time)?", "@count @unit later")
def _ahead(match: Match, context: DateContext) -> Period | None:
    """Reads "in two weeks", unless it is how long something took: "I wrote it in two weeks"."""
    if context.tense(match) is Tense.PAST and not match.groupdict().get("time"):
        return None
    if (
        match["count"] in ("a", "one")
        and context.tense(match) is Tense.PRESENT
        and match["unit"] == "day"
    ):
        return None
    return at_distance(context.today, match["count"], match["unit"], 1)


def at_distance(today: date, count: str, units: str, direction: int) -> Period:
    """A period as wide as the speaker was vague: "two years ago" is a whole year."""
    unit = unit_of(units)
    day = shifted(today, direction * number_of(count), unit)
    if unit in ("day", "workday", "week", "fortnight"):
        if not is_rough(count):
            return one_day(day)
        reach = DAY if unit.endswith("day") else 3 * DAY
        return Period(day - reach, day + reach + DAY)
    return around(day, "year" if unit == "decade" else unit)
