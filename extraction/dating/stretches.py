"""Expressions for weeks, months, seasons and years, and for distances from today."""

from datetime import date

from extraction.dating.context import Context, Match, Rules, SimpleReader
from extraction.dating.periods import (
    DAY,
    SATURDAY,
    Period,
    around,
    midpoint,
    months_from,
    one_day,
    shifted,
    whole_year,
)
from extraction.dating.tense import Tense
from extraction.dating.words import (
    MONTHS,
    SEASONS,
    is_rough,
    month_of,
    number_of,
    pattern_of,
    step_of,
    unit_of,
)

rule: Rules[SimpleReader] = Rules()

_SURE_CUES = frozenset({"in", "since", "during", "until", "till", "throughout"})
_CUES = _SURE_CUES | {"of", "from", "by", "before", "after", "between", "through", "for", "around"}
_ALSO_NAMES = frozenset({"march", "april", "may", "june", "august"})
_OF_YEAR = r"(?:(?:~| of | in )@year|,? (?:of |in )?@which2 year)"
_UP_TO_MONTH = pattern_of(" ?- ?@month| (?:to|through|until|(?P<and>and)) @month")
_ROUGHLY = "(?:(?:about|around|almost|nearly|roughly|over|just) )?"


@rule("@which @unit")
def _adjacent_unit(match: Match, context: Context) -> Period | None:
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


def _weekend(match: Match, context: Context, which: str) -> Period:
    step, today = step_of(which), context.today
    if today.weekday() < SATURDAY:
        if which in ("coming", "upcoming"):
            step = 0
        elif step == 0 and context.tense(match) is Tense.PAST:
            step = -1
    return around(shifted(today, step, "week"), "weekend")


@rule("the weekend")
def _the_weekend(match: Match, context: Context) -> Period:
    return _weekend(match, context, "this")


@rule("the (?:same )?(?P<unit>day|week|month|quarter|year)")
def _the_current_unit(match: Match, context: Context) -> Period | None:
    """ "Sales for the month", but not "the year we met" or "this time of the year"."""
    before = context.words_before(match.start(), 2).split()
    cues = ("for",) if match["unit"] == "day" else ("for", "in", "of")
    if not context.inside:
        if not before or before[-1] not in cues or not context.ends_clause(match):
            return None
        if before[0].removesuffix("s") in ("time", "day", "month", "part", "most"):
            return None
    return around(context.today, match["unit"])


@rule("(?:the )?@unit (?:(?P<ahead>after next)|before last)")
def _two_units_off(match: Match, context: Context) -> Period | None:
    unit = unit_of(match["unit"])
    return around(shifted(context.today, 2 if match["ahead"] else -2, unit), unit)


@rule("(?P<side>earlier|later) (?:on )?(?:this|in the|in this) (?P<unit>week|month|quarter|year)")
def _side_of_today(match: Match, context: Context) -> Period:
    whole, today = around(context.today, match["unit"]), context.today
    if match["side"] == "later":
        return Period(max(midpoint(whole), today), whole.end)
    return Period(whole.start, max(min(midpoint(whole), today), whole.start + DAY))


@rule("(?:the )?(?:rest|remainder) of (?:the |this |my |our )?(?:current )?@unit")
def _rest_of_unit(match: Match, context: Context) -> Period:
    whole = around(context.today, unit_of(match["unit"]))
    return Period(max(context.today, whole.start), whole.end)


@rule(r"(?P<unit>week|month|quarter|year)[\x20-]to[\x20-]date", "(?P<unit>)ytd")
def _unit_to_date(match: Match, context: Context) -> Period:
    start = around(context.today, match["unit"] or "year").start
    return Period(start, max(context.today, start + DAY))


@rule(
    "@which @count ?@unit",
    "(?:the )?@count (?P<which>next|upcoming|past|previous) (?P<unit>days|weeks|months|years)",
    "(?P<which>within) @count @unit",
)
def _run_of_units(match: Match, context: Context) -> Period | None:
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
def _ago(match: Match, context: Context) -> Period:
    return at_distance(context.today, match["count"], match["unit"], -1)


@rule(rf"in {_ROUGHLY}@count (?:more )?@unit(?:'s?)?(?P<time> time)?", "@count @unit later")
def _ahead(match: Match, context: Context) -> Period | None:
    """ "I wrote it in two weeks" is how long it took."""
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
    """As wide as the speaker was vague: "two years ago" is a year, and "a few days" several."""
    unit = unit_of(units)
    day = shifted(today, direction * number_of(count), unit)
    if unit in ("day", "workday", "week", "fortnight"):
        if not is_rough(count):
            return one_day(day)
        reach = DAY if unit.endswith("day") else 3 * DAY
        return Period(day - reach, day + reach + DAY)
    return around(day, "year" if unit == "decade" else unit)


@rule(
    rf"(?:the month of )?(?:@which )?@month{_OF_YEAR}?",
    r"@year[\x20,/-]{1,2}@month",
    "@which2 year,? (?:in )?@month",
)
def _month(match: Match, context: Context) -> Period | None:
    said = match.groupdict()
    token = context.token_at(match.start("month"))
    if token is None:
        return None
    is_verb = token.pos_ in ("AUX", "VERB") and not token.is_title
    if match.end("month") < match.end():
        is_month = not (is_verb and context.counts_something(match))
    elif match.start("month") > match.start():
        is_noun = match[0].startswith("the") and token.text == "march"
        is_month = not (is_verb or is_noun) or (
            not is_noun and context.ends_clause(match) and said.get("which") != "this"
        )
    else:
        is_month = _is_lone_month(match, context)
    if not is_month:
        return None
    return context.yearly(match, lambda year: months_from(year, month_of(match["month"])))


def _opens_range(match: Match, context: Context) -> bool:
    joint = _UP_TO_MONTH.match(context.text, match.end())
    if joint and joint["and"]:
        return context.words_before(match.start()) == "between"
    return joint is not None


def _is_lone_month(match: Match, context: Context) -> bool:
    name, token = match["month"], context.token_at(match.start())
    before = context.words_before(match.start())
    if token is None or context.after(match).startswith(("_", "(", "=")):
        return False
    if name in MONTHS and name not in _ALSO_NAMES:
        return True
    if token.pos_ in ("AUX", "VERB") and not token.is_title and not context.ends_clause(match):
        return False
    if context.inside or before in _SURE_CUES:
        return not context.after(match).startswith("'s")
    if context.words_before(match.start(), 2) == "in the":
        return name in MONTHS and name != "march" and context.ends_clause(match)
    if name not in MONTHS:
        return _opens_range(match, context)
    if _opens_range(match, context):
        return True
    if token.ent_type_ != "DATE" or token.pos_ != "PROPN":
        return False
    return before in _CUES or (name != "may" and before in ("is", "was", "and", "or"))


@rule(
    r"(?P<year>(?:19|20)[0-9]{2})[/-](?P<month>[01]?[0-9])(?!-[0-9])",
    r"(?P<month>[01]?[0-9])[/-](?P<year>(?:19|20)[0-9]{2})(?!-[0-9])",
)
def _month_in_figures(match: Match, context: Context) -> Period | None:
    if match["year"] == "2000" or context.counts_something(match):
        return None
    return months_from(int(match["year"]), int(match["month"]))


@rule(rf"(?:the |@which )?@season{_OF_YEAR}?", "@year @season")
def _season(match: Match, context: Context) -> Period | None:
    said, name = match.groupdict(), match["season"]
    if not (said.get("year") or said.get("which") or said.get("which2")):
        before = context.words_before(match.start())
        token = context.token_at(match.start("season"))
        if token is None or token.dep_ in ("compound", "amod", "nmod") or token.pos_ == "VERB":
            return None
        # Without "the" it is as likely to be every winter, or the Spring framework.
        cued = context.inside or before in _SURE_CUES or before in ("over", "for", "by")
        cued = cued and (match[0] != name or before not in ("for", "by"))
        is_sure = match[0] != name or (
            not token.is_title and (context.inside or context.tense(match) is not Tense.PRESENT)
        )
        if not cued or not is_sure or context.after(match).startswith(" of "):
            return None
    return context.yearly(match, lambda year: months_from(year, SEASONS[name], 3, "season"))


@rule(
    rf"(?P<kind>[qh])(?P<nth>[1-4]){_OF_YEAR}?",
    rf"(?P<nth>[1-4])(?P<kind>[qh]){_OF_YEAR}",
    rf"(?:the )?@nth (?P<kind>q)uarter{_OF_YEAR}?",
    "@year~(?P<kind>[qh])(?P<nth>[1-4])",
    "@year,? (?:the )?@nth (?P<kind>q)uarter",
)
def _quarter_or_half(match: Match, context: Context) -> Period | None:
    """On its own, "Q1" may be a question, "H1" a heading and "the third quarter" a game's."""
    said = match.groupdict()
    if not (said.get("year") or said.get("which2")):
        cued = context.inside or context.words_before(match.start()) in _CUES
        if not cued or not match[0].startswith("q"):
            return None
    months, unit = (3, "quarter") if match["kind"] == "q" else (6, "half")
    first = (number_of(match["nth"]) - 1) * months + 1
    return context.yearly(match, lambda year: months_from(year, first, months, unit))


@rule(
    rf"(?:the )?week (?:number |#)?(?P<week>[0-9]{{1,2}}){_OF_YEAR}?",
    "(?P<year>[0-9]{4})-?w(?P<week>[0-9]{2})",
)
def _numbered_week(match: Match, context: Context) -> Period | None:
    """ "Week 1: basics" is a step of a plan."""
    year = context.today.year + step_of(match.groupdict().get("which2") or "this")
    if match["year"]:
        year = context.year(match["year"])
    elif not context.ends_clause(match) or (
        int(match["week"]) <= 12 and context.words_before(match.start()) not in _CUES
    ):
        return None
    return around(date.fromisocalendar(year, int(match["week"]), 1), "week")


@rule(
    "(?:the )?(?:(?:calendar|fiscal|financial) )?year (?:of )?@year",
    "[cf]y ?(?P<year>(?:19|20)?[0-9]{2})",
)
def _named_year(match: Match, context: Context) -> Period:
    return whole_year(context.year(match["year"]))


@rule("@year")
def _lone_year(match: Match, context: Context) -> Period | None:
    year, before = context.year(match["year"]), context.words_before(match.start())
    is_recent = 1900 <= year <= context.today.year + 15 and year % 1000 > 0
    if context.counts_something(match) and not (is_recent and before in ("in", "the", "since")):
        return None
    if before in _SURE_CUES or context.stands_alone(match):
        return whole_year(year) if year < 2100 else None
    is_cued = context.inside or before in _CUES or before in ("the", "my", "our", "circa")
    return whole_year(year) if is_cued and is_recent else None


@rule(r"(?P<year>(?:19|20)[0-9]{2}) ?- ?(?P<year2>(?:19|20)[0-9]{2})")
def _run_of_years(match: Match, context: Context) -> Period | None:
    first, last = int(match["year"]), int(match["year2"])
    if context.counts_something(match) or not first < last <= context.today.year + 15:
        return None
    return Period(date(first, 1, 1), date(last + 1, 1, 1))


@rule("(?:the )?(?P<year>(?:1[5-9]|20)[0-9]0)'?s", "the '?(?P<year>[2-9]0)'?s", "(?P<year>[5-9]0)s")
def _decade(match: Match, context: Context) -> Period | None:
    """Without "the", "90s" is a timeout or an age."""
    if not match[0].startswith("the") and not context.inside:
        return None
    year = int(match["year"])
    if year < 100:
        year = context.today.year - (context.today.year - year) % 100
    return months_from(year, 1, 120, "decade")


@rule(r"(?:the )?@nth[\x20-]century")
def _century(match: Match, context: Context) -> Period:
    first = (number_of(match["nth"]) - 1) * 100
    return Period(date(max(first, 1), 1, 1), date(first + 100, 1, 1))
