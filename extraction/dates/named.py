"""Expressions that name a week, month, season, quarter, year, decade or century."""

from datetime import date

from extraction.dates.context import DateContext, DateRules, Match, SimpleReader
from extraction.dates.periods import (
    Period,
    around,
    months_from,
    whole_year,
)
from extraction.dates.tense import Tense
from extraction.dates.words import (
    MONTHS,
    SEASONS,
    month_of,
    number_of,
    pattern_of,
    step_of,
)
from extraction.text.words import is_verbal, words

rule: DateRules[SimpleReader] = DateRules()

_SURE_CUES = words("in since during until till throughout")
_CUES = _SURE_CUES | {"of", "from", "by", "before", "after", "between", "through", "for", "around"}
_ALSO_NAMES = words("march april may june august")
_DECADES = ("fifties", "sixties", "seventies", "eighties", "nineties")
_OF_YEAR = r"(?:(?:~| of | in )@year|,? (?:of |in )?@which2 year)"
_UP_TO_MONTH = pattern_of(" ?- ?@month| (?:to|through|until|(?P<and>and)) @month")


@rule(
    rf"(?:the month of )?(?:@which )?@month{_OF_YEAR}?",
    r"@year[\x20,/-]{1,2}@month",
    "@which2 year,? (?:in )?@month",
)
def _month(match: Match, context: DateContext) -> Period | None:
    said = match.groupdict()
    token = context.token_at(match.start("month"))
    if token is None:
        return None
    is_verb = is_verbal(token) and not token.is_title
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


def _opens_range(match: Match, context: DateContext) -> bool:
    joint = _UP_TO_MONTH.match(context.text, match.end())
    if joint and joint["and"]:
        return context.words_before(match.start()) == "between"
    return joint is not None


def _is_lone_month(match: Match, context: DateContext) -> bool:
    name, token = match["month"], context.token_at(match.start())
    before = context.words_before(match.start())
    if token is None or context.after(match).startswith(("_", "(", "=")):
        return False
    if name in MONTHS and name not in _ALSO_NAMES:
        return True
    if is_verbal(token) and not token.is_title and not context.ends_clause(match):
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
def _month_in_figures(match: Match, context: DateContext) -> Period | None:
    if match["year"] == "2000" or context.counts_something(match):
        return None
    return months_from(int(match["year"]), int(match["month"]))


@rule(rf"(?:the |@which )?@season{_OF_YEAR}?", "@year @season")
def _season(match: Match, context: DateContext) -> Period | None:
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
    "(?P<nth>[1-4])(?P<kind>[qh])(?P<year>[0-9]{2})",
    "(?P<kind>q)(?P<nth>[1-4]) ?fy ?(?P<year>(?:20)?[0-9]{2})",
    rf"(?:the )?@nth (?P<kind>q)uarter{_OF_YEAR}?",
    "@year~(?P<kind>[qh])(?P<nth>[1-4])",
    "@year,? (?:the )?@nth (?P<kind>q)uarter",
)
def _quarter_or_half(match: Match, context: DateContext) -> Period | None:
    """Reads a quarter or a half, with a cue: "Q1" alone may be a question, and "H1" a heading."""
    said = match.groupdict()
    if not (said.get("year") or said.get("which2")):
        cued = context.inside or context.words_before(match.start()) in _CUES
        if not cued or not match[0].startswith("q"):
            return None
    months, unit = (3, "quarter") if match["kind"] == "q" else (6, "half")
    first = (number_of(match["nth"]) - 1) * months + 1
    return context.yearly(match, lambda year: months_from(year, first, months, unit))


@rule(
    rf"(?:(?:the |calendar )?week (?:number |#)?|(?:wk|cw) ?)(?P<week>[0-9]{{1,2}}){_OF_YEAR}?",
    rf"weeks (?P<week>[0-9]{{1,2}}) ?(?:-|to) ?(?P<last>[0-9]{{1,2}}){_OF_YEAR}?",
    "(?P<year>[0-9]{4})-?w(?P<week>[0-9]{2})",
)
def _numbered_week(match: Match, context: DateContext) -> Period | None:
    """Reads a week of the year, but not "Week 1: basics", which is a step of a plan."""
    year = context.today.year + step_of(match.groupdict().get("which2") or "this")
    if match["year"]:
        year = context.year(match["year"])
    elif not context.ends_clause(match) or (
        int(match["week"]) <= 12 and context.words_before(match.start()) not in _CUES
    ):
        return None
    first = around(date.fromisocalendar(year, int(match["week"]), 1), "week")
    if last := match.groupdict().get("last"):
        return Period(first.start, around(date.fromisocalendar(year, int(last), 1), "week").end)
    return first


@rule(rf"q(?P<first>[1-3]) ?(?:-|to|and) ?q(?P<last>[2-4]){_OF_YEAR}")
def _run_of_quarters(match: Match, context: DateContext) -> Period | None:
    first, last = int(match["first"]), int(match["last"])
    months = 3 * (last - first + 1)
    return context.yearly(match, lambda year: months_from(year, 3 * first - 2, months, "range"))


@rule("(?:the )?@season before last", "@count (?P<season>spring|summer|autumn|fall|winter)s ago")
def _seasons_ago(match: Match, context: DateContext) -> Period:
    month, today = SEASONS[match["season"]], context.today
    last = max(
        y for y in range(today.year - 2, today.year + 1) if months_from(y, month, 3).end <= today
    )
    count = number_of(match.groupdict().get("count") or "2")
    return months_from(last - count + 1, month, 3, "season")


@rule(
    "(?:the )?(?:(?:calendar|fiscal|financial) )?year (?:of )?@year",
    "[cf]y ?(?P<year>(?:19|20)?[0-9]{2})",
)
def _named_year(match: Match, context: DateContext) -> Period:
    return whole_year(context.year(match["year"]))


@rule("@year")
def _lone_year(match: Match, context: DateContext) -> Period | None:
    year, before = context.year(match["year"]), context.words_before(match.start())
    is_recent = 1900 <= year <= context.today.year + 15 and year % 1000 > 0
    if context.counts_something(match) and not (is_recent and before in ("in", "the", "since")):
        return None
    if before in _SURE_CUES or context.stands_alone(match):
        return whole_year(year) if year < 2100 else None
    is_cued = context.inside or before in _CUES or before in ("the", "my", "our", "circa")
    return whole_year(year) if is_cued and is_recent else None


@rule(
    r"(?P<year>(?:19|20)[0-9]{2}) ?(?:-|to) ?(?P<year2>(?:19|20)[0-9]{2})",
    r"(?P<year>(?:19|20)[0-9]{2})[-/](?P<year2>1[3-9]|[2-9][0-9])(?![-/][0-9])",
)
def _run_of_years(match: Match, context: DateContext) -> Period | None:
    first, last = int(match["year"]), int(match["year2"])
    last += first // 100 * 100 if last < 100 else 0
    if context.counts_something(match) or not first < last <= context.today.year + 15:
        return None
    return Period(date(first, 1, 1), date(last + 1, 1, 1))


@rule("(?:the )?(?P<year>(?:1[5-9]|20)[0-9]0)'?s", "the '?(?P<year>[2-9]0)'?s", "(?P<year>[5-9]0)s")
def _decade(match: Match, context: DateContext) -> Period | None:
    """Reads a decade. Without "the", "90s" is a timeout or an age."""
    if not match[0].startswith("the") and not context.inside:
        return None
    year = int(match["year"])
    if year < 100:
        year = context.today.year - (context.today.year - year) % 100
    return months_from(year, 1, 120, "decade")


@rule(f"(?:the )?(?P<decade>{'|'.join(_DECADES)})")
def _spelled_decade(match: Match, context: DateContext) -> Period | None:
    """Reads "in the sixties". "Her sixties" are an age."""
    before = context.words_before(match.start(), 3).split()
    if not (match[0].startswith("the") or (context.inside and "the" in before)):
        return None
    return months_from(1950 + 10 * _DECADES.index(match["decade"]), 1, 120, "decade")


@rule(r"(?:the )?@nth[\x20-]century")
def _century(match: Match, context: DateContext) -> Period:
    first = (number_of(match["nth"]) - 1) * 100
    return Period(date(max(first, 1), 1, 1), date(first + 100, 1, 1))
