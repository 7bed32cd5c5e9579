"""Runs of days that start or end at another date: "four nights from May 2", "the rest of June"."""

from extraction.dates.compounds import Modifier
from extraction.dates.context import DateContext, DateRules, Match
from extraction.dates.periods import DAY, Period, shifted
from extraction.dates.words import number_of, unit_of

prefix: DateRules[Modifier] = DateRules()
suffix: DateRules[Modifier] = DateRules()

_STARTING = "(?:starting|beginning|commencing)(?: on| in| from)?|as of"


@prefix(f"@count @unit,? (?:{_STARTING}|(?P<from>from))")
def _lasting(match: Match, period: Period, context: DateContext) -> Period | None:
    """Reads how long something lasts. Without "for", "a week from Monday" is one day."""
    if match["from"] and context.words_before(match.start()) != "for":
        return None
    count, unit = number_of(match["count"]), unit_of(match["unit"])
    return Period(period.start, shifted(period.start, count, unit))


@prefix(
    "(?:the )?(?:@count )?@unit (?:end(?:ing|ed)(?: on)?)",
    "the (?:@count )?@unit to",
    "w/e(?P<count>)(?P<unit>)",
)
def _ending(match: Match, period: Period, context: DateContext) -> Period | None:
    if period.unit not in ("day", "month"):
        return None
    count, unit = number_of(match["count"] or "1"), unit_of(match["unit"] or "week")
    return Period(shifted(period.end, -count, unit), period.end) if unit != "day" else None


@prefix(
    "the (?:@count )?@unit (?:(?P<ahead>following)|leading up to|preceding)",
    "the @count @unit (?:(?P<ahead>after)|before|prior to)",
)
def _beside(match: Match, period: Period, context: DateContext) -> Period:
    count, unit = number_of(match["count"] or "1"), unit_of(match["unit"])
    if match["ahead"]:
        return Period(period.end, shifted(period.end, count, unit))
    return Period(shifted(period.start, -count, unit), period.start)


@prefix("(?:the )?(?:rest|remainder|balance) of|what(?:'s| is) left of")
def _rest_of(match: Match, period: Period, context: DateContext) -> Period | None:
    is_running = period.start <= context.today < period.end and period.unit != "day"
    return Period(context.today, period.end) if is_running else None


@prefix("now (?:until|till|to|through|(?P<and>and))")
def _from_now(match: Match, period: Period, context: DateContext) -> Period | None:
    if match["and"] and context.words_before(match.start()) != "between":
        return None
    return Period(context.today, period.end)


@suffix(" (?:to|till|until) (?:date|(?:the )?present)| ?- ?(?:present|now)")
def _until_today(match: Match, period: Period, context: DateContext) -> Period | None:
    start = period.start
    if start > context.today and (start - context.today).days < 366:
        start = shifted(start, -1, "year")
    return Period(start, context.today + DAY) if start <= context.today else None
