"""Holidays. Where countries differ, the day is that of the United States."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter

from extraction.dates.context import DateContext, DateRules, Match, SimpleReader
from extraction.dates.periods import DAY, Period, around, months_from, nth_weekday, one_day
from extraction.dates.words import WEEKDAYS

rule: DateRules[SimpleReader] = DateRules()

_DayInYear = Callable[[int], date]


def _fixed(month: int, day: int) -> _DayInYear:
    return lambda year: date(year, month, day)


def _floating(place: int, weekday: str, month: int, later: int = 0) -> _DayInYear:
    return lambda year: (
        nth_weekday(months_from(year, month), WEEKDAYS[weekday], place) + later * DAY
    )


def _from_easter(days: int) -> _DayInYear:
    return lambda year: easter(year) + timedelta(days=days)


_HOLIDAYS: dict[str, _DayInYear] = {
    "new year'?s(?: day)?(?! resolution)|new year day": _fixed(1, 1),
    "(?:martin luther king(?: jr\\.?)?|mlk) day": _floating(3, "monday", 1),
    "epiphany(?= day)|(?:three )?kings'? day": _fixed(1, 6),
    "burns'? night": _fixed(1, 25),
    "australia day": _fixed(1, 26),
    "leap day": _fixed(2, 29),
    "pi day": _fixed(3, 14),
    "mothering sunday": _from_easter(-21),
    "anzac day": _fixed(4, 25),
    "ascension day": _from_easter(39),
    "whit monday": _from_easter(50),
    "canadian thanksgiving": _floating(2, "monday", 10),
    "remembrance sunday": _floating(2, "sunday", 11),
    "groundhog day": _fixed(2, 2),
    "(?:(?:st\\.?|saint) )?valentine'?s(?: day)?": _fixed(2, 14),
    "president'?s'? day": _floating(3, "monday", 2),
    "(?:international )?women'?s day": _fixed(3, 8),
    "(?:st\\.?|saint) (?:patrick|paddy)(?:'?s)? day": _fixed(3, 17),
    "mardi gras|shrove tuesday": _from_easter(-47),
    "ash wednesday": _from_easter(-46),
    "palm sunday": _from_easter(-7),
    "maundy thursday": _from_easter(-3),
    "good friday": _from_easter(-2),
    "easter(?: sunday| day)?": _from_easter(0),
    "easter monday": _from_easter(1),
    "pentecost|whit sunday": _from_easter(49),
    "april fool'?s'?(?: day)?": _fixed(4, 1),
    "earth day": _fixed(4, 22),
    "may day|international (?:worker'?s'?|labou?r) day": _fixed(5, 1),
    "cinco de mayo": _fixed(5, 5),
    "mother'?s'? day": _floating(2, "sunday", 5),
    "memorial day": _floating(-1, "monday", 5),
    "father'?s'? day": _floating(3, "sunday", 6),
    "juneteenth": _fixed(6, 19),
    "canada day": _fixed(7, 1),
    "independence day": _fixed(7, 4),
    "bastille day": _fixed(7, 14),
    "labou?r day": _floating(1, "monday", 9),
    "columbus day|indigenous people'?s'? day": _floating(2, "monday", 10),
    "hallowe'?en": _fixed(10, 31),
    "all saints'? day": _fixed(11, 1),
    "guy fawkes (?:day|night)|bonfire night": _fixed(11, 5),
    "(?:veteran'?s'?|remembrance|armistice) day": _fixed(11, 11),
    "thanksgiving(?: day)?": _floating(4, "thursday", 11),
    "black friday": _floating(4, "thursday", 11, later=1),
    "cyber monday": _floating(4, "thursday", 11, later=4),
    "(?:christmas|xmas) eve": _fixed(12, 24),
    "(?:christmas|xmas)(?: day)?": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "new year'?s? eve|nye|hogmanay": _fixed(12, 31),
}
_NAMES = "|".join(f"(?P<holiday{index}>{name})" for index, name in enumerate(_HOLIDAYS))
_ON_THE_DAY = (" dinner", " lunch", " party", " morning", " night", " parade")


@rule(
    rf"(?:@which |(?P<weekend>(?:the )?weekend of ))?(?:@year )?(?:{_NAMES})(?! eve| monday)"
    r"(?P<weekend> weekend)?(?P<week> week)?"
    r"(?:,? (?:of |in )?(?:@year|@which2 year))?(?P<weekend> weekend)?"
)
def _holiday(match: Match, context: DateContext) -> Period | None:
    if not any(match.group("year", "which", "weekend", "week")) and _is_theme(match, context):
        return None
    day_in = next(day for n, day in enumerate(_HOLIDAYS.values()) if match[f"holiday{n}"])
    width = _long_weekend if match["weekend"] else one_day
    if match["week"]:
        return context.yearly(match, lambda year: around(day_in(year), "week"))
    return context.yearly(match, lambda year: width(day_in(year)))


def _is_theme(match: Match, context: DateContext) -> bool:
    """Whether a holiday is only a theme, as in "a Christmas tree" and "Easter Island"."""
    token = context.token_at(match.end() - 1)
    if token is None or token.dep_ not in ("compound", "nmod", "amod") or token.head.i < token.i:
        return False
    return not context.ends_clause(match) and not context.after(match).startswith(_ON_THE_DAY)


def _long_weekend(holiday: date) -> Period:
    """The nearest weekend, and the days between it and the holiday."""
    weekend = around(holiday - 2 * DAY, "weekend")
    return Period(min(weekend.start, holiday), max(weekend.end, holiday + DAY), "weekend")
