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
    third_of,
)
from extraction.dates.tense import Tense
from extraction.dates.words import (
    is_rough,
    number_of,
    step_of,
    unit_of,
)

rule: DateRules[SimpleReader] = DateRules()

_BY_INITIAL = {unit[0]: unit for unit in ("day", "week", "month", "quarter", "year")}
_ROUGHLY = "(?:(?:about|around|almost|nearly|roughly|over|just) )?"


@rule(r"@which[\x20-]{1,3}@unit")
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
    if words[-1] in ("past", "trailing") or words == ["the", "last"]:
        return Period(shifted(today, -1, unit), today)
    if unit == "fortnight" and step > 0:
        return Period(today + DAY, shifted(today, 1, unit) + DAY)
    return around(shifted(today, step, unit), unit)


def _weekend(match: Match, context: DateContext, which: str) -> Period:
    step, today = step_of(which), context.today
    if today.weekday() < SATURDAY:
        if which in ("coming", "upcoming"):
            step = 0
        elif step == 0 and context.tense(match) is Tense.PAST:
            step = -1
    return around(shifted(today, step, "week"), "weekend")


@rule("the (?:week-?end|wknd)")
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


@rule(r"(?P<unit>week|month|quarter|year)[\x20-]to[\x20-]date", "(?P<unit>[wmqy])td")
def _unit_to_date(match: Match, context: DateContext) -> Period:
    start = around(context.today, _BY_INITIAL[match["unit"][0]]).start
    return Period(start, max(context.today, start + DAY))


@rule(r"(?P<unit>month|quarter|year)[\x20-]end(?! [a-z]{5})", "eo(?P<unit>[wmqy])")
def _end_of_unit(match: Match, context: DateContext) -> Period:
    return third_of(around(context.today, _BY_INITIAL[match["unit"][0]]), 2)


@rule(
    "(?:this time|this day|(?:the )?same (?:time|day|(?P<unit2>week|month|quarter))) @which @unit"
)
def _same_time_in_another(match: Match, context: DateContext) -> Period | None:
    """Reads "this time last week". After a year, "this time" is about that month."""
    step, unit = step_of(match["which"]), unit_of(match["unit"])
    rough = "month" if unit == "year" and "time" in match[0] else "day"
    return around(shifted(context.today, step, unit), match["unit2"] or rough) if step else None


@rule(
    "@which @count ?@unit",
    "(?:the )?@count (?P<which>next|upcoming|past|previous) (?P<unit>days|weeks|months|years)",
    "(?P<which>within) @count @unit",
)
def _run_of_units(match: Match, context: DateContext) -> Period | None:
    unit, count, today = unit_of(match["unit"]), number_of(match["count"]), context.today
    is_one = match["count"] in ("a", "an") and match["which"] != "within"
    if context.after(match).startswith(" of ") or is_one or match["count"] == "some":
        return None
    if match["which"] == "within":
        ahead = context.tense(match) is Tense.FUTURE
        return Period(today, shifted(today, count, unit) + DAY) if ahead else None
    step = step_of(match["which"])
    if step < 0:
        return Period(shifted(today, -count, unit), today)
    return Period(today + DAY, shifted(today, count, unit) + DAY) if step else None


@rule("@which @count (?:(?:full|complete|whole|calendar) @unit|(?=calendar )@unit)")
def _whole_units(match: Match, context: DateContext) -> Period | None:
    unit, step = unit_of(match["unit"]), step_of(match["which"])
    ends = (shifted(context.today, step * n, unit) for n in (1, number_of(match["count"])))
    first, last = sorted(around(day, unit) for day in ends)
    return Period(first.start, last.end) if step else None


@rule("(?:the )?(?:last|past) (?P<count>[0-9]{1,3})(?P<unit>[dw])")
def _run_in_short(match: Match, context: DateContext) -> Period:
    start = shifted(context.today, -int(match["count"]), _BY_INITIAL[match["unit"]])
    return Period(start, context.today)


@rule("the @unit (?:(?P<ahead>ahead|to come)|just (?:gone|ended|past))")
def _unit_beside(match: Match, context: DateContext) -> Period:
    unit, today = unit_of(match["unit"]), context.today
    if match["ahead"] and unit != "weekend":
        return Period(today + DAY, shifted(today, 1, unit) + DAY)
    return around(today if match["ahead"] else shifted(today, -1, unit), unit)


@rule("so far this @unit", "this @unit so far")
def _so_far(match: Match, context: DateContext) -> Period | None:
    start = around(context.today, unit_of(match["unit"])).start
    return Period(start, context.today + DAY) if start <= context.today else None


@rule("the new year(?! party|'s)")
def _the_new_year(match: Match, context: DateContext) -> Period | None:
    is_ahead = context.today.month > 6
    return around(shifted(context.today, is_ahead, "year"), "year") if context.inside else None


@rule("@count @unit ago (?:today|to the day)")
def _ago_to_the_day(match: Match, context: DateContext) -> Period:
    return one_day(shifted(context.today, -number_of(match["count"]), unit_of(match["unit"])))


@rule("in @count @unit and @count2 @unit2", "in @count ?(?P<run>-|to|or) ?@count2 @unit2")
def _ahead_by_two(match: Match, context: DateContext) -> Period | None:
    """Reads "in two weeks and three days", and "in 3 to 5 days"."""
    first, second, unit = number_of(match["count"]), number_of(match["count2"]), match["unit2"]
    if context.tense(match) is Tense.PAST:
        return None
    last = shifted(context.today, second, unit_of(unit))
    if match.groupdict().get("run"):
        return Period(shifted(context.today, first, unit_of(unit)), last + DAY)
    return one_day(shifted(last, first, unit_of(match["unit"])))


@rule("in (?P<hours>24|48|72|96) ?(?:hours|hrs|h)")
def _days_in_hours(match: Match, context: DateContext) -> Period | None:
    day = context.today + DAY * (int(match["hours"]) // 24)
    return None if context.tense(match) is Tense.PAST else one_day(day)


@rule(rf"{_ROUGHLY}@count ?@unit (?:ago|back(?![a-z\x20-]{{1,4}}back))")
def _ago(match: Match, context: DateContext) -> Period:
    return at_distance(context.today, match["count"], match["unit"], -1)


@rule("(?P<half>half a) year ago|(?:a|@count) (?:year and a half|and a half years) ago")
def _half_years_ago(match: Match, context: DateContext) -> Period:
    years = 0 if match["half"] else number_of(match["count"] or "1")
    return around(shifted(context.today, -12 * years - 6, "month"), "month")


@rule(
    rf"in {_ROUGHLY}@count (?:more )?@unit(?:'s?)?(?P<time> time)?",
    "@count @unit (?:later|(?P<time>hence))",
)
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
