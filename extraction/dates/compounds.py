"""Words that make one date out of another: "the end of" May, "two days after" Easter."""

from collections.abc import Callable
from datetime import date

from extraction.dates.context import DateContext, DateRules, Match, SimpleReader
from extraction.dates.periods import (
    DAY,
    Period,
    around,
    midpoint,
    nth_part,
    nth_weekday,
    one_day,
    shifted,
    third_of,
    weekday_in_week,
)
from extraction.dates.words import WEEKDAYS, month_of, number_of, unit_of, weekday_of

Modifier = Callable[[Match, Period, DateContext], Period | None]
rule: DateRules[SimpleReader] = DateRules()
prefix: DateRules[Modifier] = DateRules()
suffix: DateRules[Modifier] = DateRules()

_LONG_UNITS = ("month", "quarter", "half", "season", "year")
_TWO_WEEKDAYS = ("weekday", "weekday2")
_DAY_RUN = (
    "(?:@weekday,? )?(?:the )?@day ?(?:-|to|through|thru|until|till|(?P<and>and|&)) ?"
    "(?:@weekday2,? )?(?:the )?@day2"
)


@prefix(
    "(?:the )?(?:(?P<early>early|(?:beginning|start) of)|(?P<middle>mid|middle of)|late|end of)"
    "(?: in)?"
)
def _third(match: Match, period: Period, context: DateContext) -> Period:
    return third_of(period, 0 if match["early"] else 1 if match["middle"] else 2)


@prefix(r"(?:(?P<early>early)[\x20-]to[\x20-]mid|mid[\x20-]to[\x20-]late)")
def _two_thirds(match: Match, period: Period, context: DateContext) -> Period:
    first = 0 if match["early"] else 1
    return Period(third_of(period, first).start, third_of(period, first + 1).end)


@prefix(
    "(?:the )?@place (?:full )?@unit(?: of| in|(?= (?:this|next|last) ))",
    "(?P<unit>week) (?P<place>[1-5]) of",
)
def _numbered_part(match: Match, period: Period, context: DateContext) -> Period | None:
    if period.unit not in _LONG_UNITS or match["unit"].endswith("s"):
        return None
    # Without "the" or "of", "last week" is the one before this.
    if match[0].startswith("last") and not match[0].endswith("of"):
        return None
    unit, place = unit_of(match["unit"]), number_of(match["place"])
    if "full" in match[0] and unit == "week":
        return around(nth_weekday(period, 0 if place > 0 else 6, place), unit)
    return nth_part(period, unit, place)


@prefix("(?:the )?(?P<side>first|last|final|closing) @count @unit (?:of|in)")
def _opening_or_closing(match: Match, period: Period, context: DateContext) -> Period | None:
    count, unit = number_of(match["count"]), unit_of(match["unit"])
    if match["side"] == "first":
        return Period(period.start, min(period.end, shifted(period.start, count, unit)))
    return Period(max(period.start, shifted(period.end, -count, unit)), period.end)


@prefix("(?:the )?(?:(?P<first>first|1st)|second|2nd|latter|last|back) half of")
def _half(match: Match, period: Period, context: DateContext) -> Period:
    middle = midpoint(period)
    return Period(period.start, middle) if match["first"] else Period(middle, period.end)


@prefix("(?:the )?@place @weekday (?:of|in)")
def _numbered_weekday(match: Match, period: Period, context: DateContext) -> Period | None:
    day = nth_weekday(period, weekday_of(match["weekday"]), number_of(match["place"]))
    return one_day(day) if period.unit in _LONG_UNITS and period.start <= day < period.end else None


@prefix("(?:the )?@nth(?: of|(?= (?:this|next|last) month))")
def _day_of_month(match: Match, period: Period, context: DateContext) -> Period | None:
    if period.unit != "month":
        return None
    return one_day(period.start.replace(day=number_of(match["nth"])))


@prefix(f"{_DAY_RUN}(?: of| in)?")
def _days_of_month(match: Match, period: Period, context: DateContext) -> Period | None:
    if period.unit != "month" or not _is_run(match, context):
        return None
    first, last = (period.start.replace(day=number_of(match[end])) for end in ("day", "day2"))
    return Period(first, last + DAY)


def _is_run(match: Match, context: DateContext) -> bool:
    """Whether two days are the ends of a run, as those of "the 3rd and 9th" are not."""
    adjacent = number_of(match["day2"]) - number_of(match["day"]) == 1
    return not match["and"] or adjacent or context.words_before(match.start()) == "between"


@prefix(
    "(?<!/)(?:the )?(?P<unit>week|wk|weekend|month)"
    " (?:of|containing|(?:starting|beginning|commencing)(?: on)?)"
)
@prefix("w/c(?P<unit>)")
def _unit_around_day(match: Match, period: Period, context: DateContext) -> Period | None:
    unit = unit_of(match["unit"] or "week")
    if unit == "weekend" and period.unit == "range" and (period.end - period.start).days <= 4:
        return period
    return around(period.start, unit) if period.unit == "day" else None


@prefix("(?:the (?:last |first )?)?@weekday (?P<way>before|after|following)")
def _weekday_beside(match: Match, period: Period, context: DateContext) -> Period | None:
    weekday, last = weekday_of(match["weekday"]), period.end - DAY
    if match["weekday"] not in WEEKDAYS:
        return None
    if match["way"] == "before":
        return one_day(period.start - DAY * ((period.start.weekday() - weekday - 1) % 7 + 1))
    return one_day(last + DAY * ((weekday - last.weekday() - 1) % 7 + 1))


@prefix("the eve of")
def _eve(match: Match, period: Period, context: DateContext) -> Period:
    return one_day(period.start - DAY)


@prefix(
    r"(?<!\b(?:for|once|twice|times|days|hours|in) )(?P<count>a) (?P<unit>week|fortnight)"
    r"(?:(?= today| tomorrow)| on(?= [a-z]{3,6}day\b))",
    r"@count (?P<unit>weeks?|fortnight) (?P<ago>ago)"
    r"(?= today| yesterday| tomorrow| [a-z]{3,6}day\b)",
)
def _weeks_off(match: Match, period: Period, context: DateContext) -> Period | None:
    """Reads "a fortnight tomorrow" and "a week ago Monday"."""
    count = number_of(match["count"]) * (-1 if match.groupdict().get("ago") else 1)
    day = shifted(period.start, count, unit_of(match["unit"]))
    return one_day(day) if period.unit == "day" else None


@prefix("@weekday ?(?:-|to|through|thru|until|till) ?@weekday2(?: of)?")
def _weekdays_of_week(match: Match, period: Period, context: DateContext) -> Period | None:
    first, last = (weekday_in_week(period.start, weekday_of(match[n])) for n in _TWO_WEEKDAYS)
    return Period(first, last + DAY) if period.unit == "week" else None


@prefix("(?:in )?@count ?@unit (?P<way>after|from|since|before|prior to)")
@prefix("(?P<the>the )?(?P<unit>day|night|weekend|week|month|year) (?P<way>after|before)")
def _offset(match: Match, period: Period, context: DateContext) -> Period | None:
    count, unit = match.groupdict().get("count"), unit_of(match["unit"])
    ahead = match["way"] in ("after", "from", "since")
    # "I was away for two weeks from Monday", "it has been a year since May".
    before = context.words_before(match.start())
    if before in ("for", "been") or (match["way"] == "since" and not match[0].startswith("in")):
        return None
    base = period.end - DAY if ahead and match["way"] != "since" else period.start
    if count:
        day = shifted(base, number_of(count) * (1 if ahead else -1), unit)
        return around(day, unit) if unit == "weekend" else one_day(day)
    if not match["the"] and unit != "day":
        return None
    if unit == "weekend" and ahead and base.weekday() < WEEKDAYS["saturday"]:
        return around(base, unit)
    return around(shifted(base, 1 if ahead else -1, unit), unit)


@prefix("@weekday(?: of| in|,)?")
def _weekday_of_week(match: Match, period: Period, context: DateContext) -> Period | None:
    """Reads "Tuesday of next week" and "Monday two weeks from now"."""
    counted = context.after(match).split()[1:3]
    is_distance = period.unit == "day" and any(
        word.startswith(("day", "week", "month", "year")) for word in counted
    )
    if period.unit not in ("week", "workweek", "weekend") and not is_distance:
        return None
    if match["weekday"] in ("sat", "sun", "wed"):
        return None
    return one_day(weekday_in_week(period.start, weekday_of(match["weekday"])))


@suffix(r"(?:,? on| ?[,-])? ?@weekday")
def _week_then_weekday(match: Match, period: Period, context: DateContext) -> Period | None:
    """Reads "next week on Friday" and "two weeks from now on Friday"."""
    in_weeks = "weeks" in context.words_before(match.start(), 3).split() and " on " in match[0]
    is_week = period.unit in ("week", "workweek") or (period.unit == "day" and in_weeks)
    if not is_week or match["weekday"] not in WEEKDAYS:
        return None
    return one_day(weekday_in_week(period.start, weekday_of(match["weekday"])))


@suffix(r"(?:,| ?\() ?@weekday\)?")
def _day_then_its_weekday(match: Match, period: Period, context: DateContext) -> Period | None:
    """Reads "12 August (Monday)" as one date."""
    is_its_own = period.unit == "day" and period.start.weekday() == weekday_of(match["weekday"])
    return period if is_its_own else None


@suffix(" (?P<unit>week|fortnight)(?= ?(?:[.,!?]|$))")
def _day_then_weeks(match: Match, period: Period, context: DateContext) -> Period | None:
    """Reads "Thursday week", which is a week after it."""
    before = context.words_before(match.start())
    is_named = period.unit == "day" and (before in WEEKDAYS or before in ("today", "tomorrow"))
    return one_day(shifted(period.start, 1, match["unit"])) if is_named else None


@suffix(",? on the @nth(?! of| [a-z]{4})")
def _month_then_day(match: Match, period: Period, context: DateContext) -> Period | None:
    return _day_of_month(match, period, context)


@rule(f"@month~{_DAY_RUN}(?:,? @year)?")
def _days_of_named_month(match: Match, context: DateContext) -> Period | None:
    """Reads "May 3-7" and "between May 3 and 7, 2020"."""
    if not _is_run(match, context):
        return None
    month, first, last = month_of(match["month"]), *map(number_of, match.group("day", "day2"))
    if first >= last or context.counts_something(match):
        return None

    def in_year(year: int) -> Period:
        start = date(year, month, first)
        return Period(start, start.replace(day=last) + DAY)

    return context.yearly(match, in_year)


@rule("now")
def _now(match: Match, context: DateContext) -> Period | None:
    """Reads "now", only as a point to count from or up to."""
    is_base = context.inside and context.words_before(match.start()) in ("from", "to", "until")
    return one_day(context.today) if is_base else None
