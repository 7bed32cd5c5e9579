"""Expressions for one day."""

from datetime import date
from functools import partial

from domain.core.calendars import DateOrder
from extraction.dates.context import DateContext, DateRules, Match, SimpleReader
from extraction.dates.periods import DAY, Period, existing, one_day, shifted, weekday_in_week
from extraction.dates.tense import Tense
from extraction.dates.words import WEEKDAYS, month_of, number_of, pattern_of, step_of, weekday_of
from extraction.text.words import is_verbal, words

rule: DateRules[SimpleReader] = DateRules()

_CUES = words("on by until till til from since before after due between dated")
_YEAR = r"(?:(?:~| of | in )@year|,? (?:of )?@which2 year)?"
_TIME_OF_DAY = "(?:morning|afternoon|evening|night)"
_WEEKDAY = rf"(?:(?:@which )?@weekday(?: {_TIME_OF_DAY})?[\x20,.()-]{{1,4}})?"
_GOES_ON = pattern_of(r"\. [a-z]{1,3} ")
_TO_ANOTHER_PAIR = pattern_of(" ?- ?[0-9]{1,2}/[0-9]{1,2}(?![0-9/])")
_CLOCK = r"(?:t[0-9]{2}:?[0-9]{2}[0-9:.]{0,13}(?:z|[+-][0-9:]{2,5})?)?"


@rule(
    r"today|tonight|tonite|2(?:day|nite|night)|this (?:morning|afternoon|evening|day)"
    r"|(?:the )?current date|(?:the )?end of (?:the )?day|eod"
    rf"|(?P<back>(?:yesterday|y'?day)(?: {_TIME_OF_DAY})?|last (?:night|nite|evening))"
    rf"|(?P<ahead>tomm?orr?ow|tmr?w|tmr|2morr?ow?)(?: {_TIME_OF_DAY})?"
)
def _near_day(match: Match, context: DateContext) -> Period:
    return one_day(context.today + DAY * (bool(match["ahead"]) - bool(match["back"])))


@rule("(?:the )?(?:next|following|previous) day|the day (?:after|before)")
def _adjacent_day(match: Match, context: DateContext) -> Period | None:
    """Reads "the next day", but not in a story, whose own day is unknown."""
    ahead = any(word in match[0].split() for word in ("next", "following", "after"))
    if ahead and context.tense(match) is Tense.PAST:
        return None
    if not match[0].endswith("day") and not context.ends_clause(match):
        return None
    return one_day(context.today + (DAY if ahead else -DAY))


@rule("the other (?:day|night)")
def _the_other_day(match: Match, context: DateContext) -> Period:
    return Period(context.today - 7 * DAY, context.today)


@rule(rf"(?:@which )?@weekday(?: {_TIME_OF_DAY})?")
def _weekday(match: Match, context: DateContext) -> Period | None:
    name, which, today = match["weekday"], match["which"], context.today
    cued = which or context.inside or context.words_before(match.start()) in _CUES
    if name not in WEEKDAYS and not _is_short_weekday(match, context, bool(cued)):
        return None
    day = weekday_in_week(today, weekday_of(name))
    word = which.split()[-1] if which else ""
    if word in ("last", "lst", "past"):
        return one_day(day if day < today else day - 7 * DAY)
    if word in ("coming", "upcoming"):
        return one_day(day if day > today else day + 7 * DAY)
    if which and (step_of(which) or context.tense(match) is Tense.PRESENT):
        return one_day(day + 7 * DAY * step_of(which))
    if context.pivot:
        day = weekday_in_week(context.pivot[0], weekday_of(name))
    return context.choose(match, existing(lambda n: one_day(day + 7 * n * DAY), (1, 0, -1)))


@rule("(?:the )?@weekday (?:(?P<ahead>after next)|before last)")
def _weekday_two_weeks_off(match: Match, context: DateContext) -> Period:
    weekday, today = weekday_of(match["weekday"]), context.today
    if match["ahead"]:
        return one_day(weekday_in_week(today, weekday) + 14 * DAY)
    return one_day(today - DAY * ((today.weekday() - weekday - 1) % 7 + 8))


@rule(f"@count (?P<weekday>{'|'.join(WEEKDAYS)})s (?:ago|(?P<ahead>from now))")
def _weekdays_off(match: Match, context: DateContext) -> Period:
    if match["ahead"]:
        until = (weekday_of(match["weekday"]) - context.today.weekday() - 1) % 7 + 1
        return one_day(context.today + DAY * (until + 7 * (number_of(match["count"]) - 1)))
    since = (context.today.weekday() - weekday_of(match["weekday"]) - 1) % 7 + 1
    return one_day(context.today - DAY * (since + 7 * (number_of(match["count"]) - 1)))


def _is_short_weekday(match: Match, context: DateContext, cued: bool) -> bool:
    """Whether "sun", "sat" or "wed" is a weekday here. They are words too."""
    token = context.token_at(match.start("weekday"))
    if token is None or token.is_upper:
        return False
    if match["weekday"] in ("sun", "sat", "wed", "mon"):
        return cued and (token.is_title or match["weekday"] != "sun")
    return cued or match["weekday"] != "thu"


@rule(
    rf"{_WEEKDAY}@month~(?:the )?@day{_YEAR}",
    rf"{_WEEKDAY}(?:the )?@day(?:~|(?: day)? of )@month(?:\.(?=,? [0-9]{{4}}))?{_YEAR}",
    r"@year~@month~@day",
    r"@year[/-]@day[/-]@month",
    r"@day(?P<mark>[/-]?)@month(?P=mark)(?P<year>[0-9]{2})",
    r"@month(?P<mark>[/-])@day(?P=mark)(?P<year>[0-9]{2})",
    r"(?:the )?@day (?:of )?@month,? (?:of )?(?P<year>[0-9]{2})(?= ?(?:[.!?]|$))",
    r"@month @day,? (?:of )?(?P<year>[0-9]{2})(?! ?[ap]\.?m\b|[%-])",
)
def _day_of_named_month(match: Match, context: DateContext) -> Period | None:
    if _is_no_month(match, context):
        return None
    ends_in_figures = match[0][-1].isdigit()
    last = match.groupdict().get("year") or match["day"]
    if ends_in_figures and len(last) < 4 and _is_quantity(match, context):
        return None
    month, day = month_of(match["month"]), number_of(match["day"])
    return context.yearly(match, lambda year: one_day(date(year, month, day)))


def _is_quantity(match: Match, context: DateContext) -> bool:
    """Whether a number counts things: "in May 20 people came", but not "the May 20 results"."""
    if match.groupdict().get("year"):
        return context.counts_something(match) or context.after(match).startswith(" people")
    return context.words_before(match.start()) == "in" and context.counts_something(match)


def _is_no_month(match: Match, context: DateContext) -> bool:
    """Whether it only looks like a date: "these 2 may fail", "we march 10 miles"."""
    if match.groupdict().get("year"):
        return False
    first, second = sorted((match.span("day"), match.span("month")))
    between = context.text[first[1] : second[0]]
    day_leads = first == match.span("day")
    if between.startswith((",", ". ")) and (day_leads or len(match["month"]) > 4):
        return not (context.ends_clause(match) and not day_leads)
    token = context.token_at(match.start("month"))
    if match["month"] not in ("may", "march", "mar") or token is None or "of" in between:
        return False
    if token.is_title:
        return match["day"] == "one" and not context.ends_clause(match)
    cued = context.words_before(match.start()) in _CUES
    return is_verbal(token) and not cued and not context.ends_clause(match)


@rule(
    rf"{_WEEKDAY}(?P<year>[12][0-9]{{3}})(?P<mark>[-/._\\])(?P<a>[0-9]{{1,2}})(?P=mark)"
    rf"(?P<b>[0-9]{{1,2}}){_CLOCK}",
    rf"{_WEEKDAY}(?P<a>[0-9]{{1,2}}) ?(?P<mark>[-/.\\]) ?(?P<b>[0-9]{{1,2}}) ?(?P=mark) ?"
    r"(?P<year>(?:1[5-9]|2[01])[0-9]{2})(?!-[0-9]{3})",
    rf"{_WEEKDAY}(?P<a>[0-9]{{1,2}})(?P<mark>[-/])(?P<b>[0-9]{{1,2}})(?P=mark)"
    r"(?P<year>[0-9]{2})(?!-[0-9])",
    r"(?P<weekday>)(?P<a>[0-3][0-9])(?P<mark>\.)(?P<b>[01][0-9])\.(?P<year>[0-9]{2})",
    rf"{_WEEKDAY}(?P<a>[0-9]{{1,2}})(?P<mark>/)(?P<b>[0-9]{{1,2}}), ?(?P<year>20[0-9]{{2}})",
)
def _day_in_figures(match: Match, context: DateContext) -> Period | None:
    if len(match["year"]) == 2 and context.counts_something(match):
        return None
    is_version = match["mark"] == "." and context.words_before(match.start()) not in ("on", "dated")
    if len(match["year"]) == 2 and is_version:
        return None
    if context.order is DateOrder.YMD and len(match["year"]) == len(match["a"]) == 2:
        return one_day(date(context.year(match["a"]), int(match["b"]), int(match["year"])))
    year, year_leads = context.year(match["year"]), match.start("year") < match.start("a")
    # With dots, the day comes first everywhere.
    day_leads = not year_leads and (match["mark"] == "." or context.order is DateOrder.DMY)
    readings = [date(year, *each) for each in _months_and_days(match, day_leads)]
    fitting = [day for day in readings if _is_on_its_weekday(day, match)]
    return next(map(one_day, fitting or readings), None)


def _months_and_days(match: Match, day_leads: bool) -> list[tuple[int, int]]:
    """The likelier first."""
    first, second = int(match["a"]), int(match["b"])
    both = [(second, first), (first, second)] if day_leads else [(first, second), (second, first)]
    return [(month, day) for month, day in both if month <= 12]


def _is_on_its_weekday(day: date, match: Match) -> bool:
    return bool(match["weekday"]) and day.weekday() == weekday_of(match["weekday"])


@rule(rf"(?P<year>(?:19|20)[0-9]{{2}})(?P<a>[01][0-9])(?P<b>[0-3][0-9]){_CLOCK}(?!-)")
def _day_in_eight_figures(match: Match, context: DateContext) -> Period | None:
    token = context.token_at(match.start())
    if token is None or token.idx != match.start() or context.counts_something(match):
        return None
    # "Order 20240105" and "the id is 20240105" name something.
    before = context.doc[max(0, token.i - 2) : token.i]
    named = any(word.pos_ in ("NOUN", "PROPN") and word.lower_ != "date" for word in before)
    if named and context.words_before(match.start()) not in _CUES:
        return None
    return one_day(date(int(match["year"]), int(match["a"]), int(match["b"])))


@rule(
    r"(?:@which )?(?:@weekday[\x20,(-]{1,3})?"
    r"(?P<a>[0-9]{1,2})(?P<mark>[-/.])(?P<b>[0-9]{1,2})(?! ?[ap]\.?m\b|%)"
)
def _day_in_figures_without_year(match: Match, context: DateContext) -> Period | None:
    month, day = int(match["a"]), int(match["b"])
    if not _is_cued_pair(match, context, month, day) or context.counts_something(match):
        return None
    day_leads = context.order is DateOrder.DMY or (match["mark"] == "." and len(match["b"]) == 2)
    if not (pairs := _months_and_days(match, day_leads)):
        return None
    if match["weekday"]:
        # In "next Friday 5/12", "next" goes with the weekday.
        years = range(context.today.year - 1, context.today.year + 2)
        readings = [existing(partial(_day_in, pair), years) for pair in pairs]
        fitting = [[e for e in found if _is_on_its_weekday(e.start, match)] for found in readings]
        return context.choose(match, next(filter(None, fitting), readings[0]))
    return context.yearly(match, partial(_day_in, pairs[0]))


def _day_in(month_and_day: tuple[int, int], year: int) -> Period:
    return one_day(date(year, *month_and_day))


def _is_cued_pair(match: Match, context: DateContext, first: int, second: int) -> bool:
    """Fractions, scores and versions look the same as a month and a day."""
    before = context.words_before(match.start())
    if match["mark"] == ".":
        closed = before in _CUES and len(match["b"]) == 2 and _GOES_ON.match(context.after(match))
        return (match["weekday"] in WEEKDAYS and len(match["b"]) == 1) or bool(closed)
    is_named_day = bool(match["weekday"]) or before == "on"
    if match["mark"] == "-":
        return is_named_day and second > 12 and context.ends_clause(match)
    if (first, second) == (24, 7) or (first < second <= 4 and not is_named_day):
        return False
    if is_named_day or match["which"] or before in _CUES or context.pivot:
        return True
    if _TO_ANOTHER_PAIR.match(context.after(match)) and max(first, second) > 12:
        return True
    padded = len(match["a"]) == len(match["b"]) == 2 and min(first, second) < 10
    # Nobody writes 4/22 as a fraction, or marks out of 22.
    unlikely_otherwise = first <= 12 < second and second % 5 > 0 and second not in (16, 24)
    return padded or unlikely_otherwise or context.stands_alone(match)


def _monthly(context: DateContext, day: int, months: int) -> list[Period]:
    middle = context.pivot[0] if context.pivot else context.today
    first = middle.replace(day=1)
    steps = range(-months, months + 1)
    return existing(lambda step: one_day(shifted(first, step, "month").replace(day=day)), steps)


@rule("(?:@which )?@weekday,? (?:the )?@day")
def _weekday_and_number(match: Match, context: DateContext) -> Period | None:
    weekday, spelled = weekday_of(match["weekday"]), not match["day"][0].isdigit()
    is_ordinal = match["day"][-2:] in ("st", "nd", "rd", "th")
    if not is_ordinal and (spelled or not context.ends_clause(match)):
        return None
    if match["weekday"] in ("sun", "sat") and not _is_short_weekday(match, context, is_ordinal):
        return None
    if spelled and "the" not in match[0].split():
        return None
    readings = _monthly(context, number_of(match["day"]), 20)
    return context.choose(match, [each for each in readings if each.start.weekday() == weekday])


@rule("(?:the |(?<=on )(?=[0-9]))@nth", "the (?P<nth>[0-3]?[0-9])(?= ?(?:[.!?]|$))")
def _day_of_some_month(match: Match, context: DateContext) -> Period | None:
    """Reads "on the 4th", but not "on the 4th floor" or "the second of three"."""
    before = context.words_before(match.start())
    in_figures = match["nth"][0].isdigit() and not match["nth"].isdigit()
    if not (context.inside or before in _CUES or (in_figures and before in ("for", "is", "to"))):
        return None
    if not context.ends_clause(match):
        token = context.token_at(match.end() + 1)
        goes_on = token and token.pos_ in ("ADP", "CCONJ", "SCONJ", "PRON", "PART", "PUNCT")
        if not (in_figures or (token and token.pos_ == "CCONJ")) or not goes_on:
            return None
        if context.after(match).startswith((" of ", "-")):
            return None
    if not in_figures and (before != "on" or number_of(match["nth"]) < 3):
        return None
    return context.choose(match, _monthly(context, number_of(match["nth"]), 2))
