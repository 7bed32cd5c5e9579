"""The English words of dates, and patterns written in terms of them."""

import string
from collections.abc import Iterable

import regex


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


# Spelled out, because the names in `calendar` follow the machine's locale.
MONTHS = _numbered(
    "january february march april may june july august september october november december"
)
WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday", first=0)
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_MONTH_STEMS = {name[:3]: number for name, number in MONTHS.items()}
_WEEKDAY_STEMS = {name[:3]: number for name, number in WEEKDAYS.items()}
_ONES = _numbered("one two three four five six seven eight nine")
_TEENS = _numbered(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_FIRSTS = _numbered("first second third fourth fifth sixth seventh eighth ninth")
_TENTHS = _numbered(
    "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth "
    "nineteenth twentieth",
    10,
) | {"thirtieth": 30}
_VALUES = _ONES | _TEENS | _TENS | _FIRSTS | _TENTHS
_ROUGH_COUNTS = {"couple": 2, "few": 3, "several": 4, "some": 3}
_UNITS = {"wk": "week", "yr": "year", "mo": "month", "mth": "month", "night": "day"} | {
    "week-end": "weekend",
    "wknd": "weekend",
    "mnth": "month",
    "qtr": "quarter",
}
_PLAIN = str.maketrans(
    string.ascii_uppercase + "’‘–—‑\t\xa0\u202f", string.ascii_lowercase + "''---   "
)


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


_JOIN = r"[\x20-]"
_BELOW_100 = rf"(?:{_any(_TENS)}(?:{_JOIN}{_any(_ONES)})?|{_any(_TEENS | _ONES)})"
_SPELLED_NTH = rf"(?:(?:(?:twenty|thirty){_JOIN})?{_any(_FIRSTS)}|{_any(_TENTHS)})"
_NTH = rf"(?:[0-9][0-9]?(?:st|nd|rd|th)|{_SPELLED_NTH})"
_NO_CLOCK = r"(?![0-9%]|:[0-9]|\x20?[ap]\.?m\b)"
_PARTS = {
    "month": _any([*MONTHS, *_MONTH_STEMS, "sept"]) + "(?![a-z])",
    "weekday": _any([*WEEKDAYS, *_WEEKDAY_STEMS, "tues", "weds", "thur", "thurs"]) + "(?![a-z])",
    "season": _any(SEASONS),
    "nth": _NTH,
    "place": rf"(?:second|next)[\x20-](?:to[\x20-])?last|penultimate|{_NTH}|last|final",
    "day": rf"(?:{_NTH}|[0-3]?[0-9]{_NO_CLOCK}|{_BELOW_100})(?!(?!{_any(MONTHS)})[a-z]{{4}})",
    "year": (
        rf"(?:1[5-9]|2[01])[0-9][0-9](?![0-9%])|'[0-9][0-9]"
        rf"|two\x20thousand(?:(?:\x20and)?\x20{_BELOW_100})?"
        rf"|(?:eighteen|nineteen|twenty){_JOIN}"
        rf"(?:{_any(_TENS)}(?:{_JOIN}{_any(_ONES)})?|{_any(_TEENS)}|oh\x20{_any(_ONES)})"
    ),
    "count": rf"[0-9]{{1,4}}|{_BELOW_100}|(?:a\x20)?(?:couple(?:\x20of)?|few)|several|some|an?",
    "unit": (
        r"(?:(?:business|working|work)\x20?day|day|night|week-?end|wknd|work(?:ing)?[\x20-]?week"
        r"|week|wk|fortnight|month|mn?th|qtr"
        r"|mo(?=s?\x20ago)|quarter|(?:(?:calendar|fiscal|financial)\x20)?year|yr|decade)s?"
    ),
    "which": (
        r"(?:this|the)\x20(?:past|last|coming|upcoming|next|following|previous|current|prior"
        r"|preceding|trailing)|this|last|lst|past|previous|prev|prior|preceding|trailing|next|nxt"
        r"|coming|upcoming|following|current"
    ),
    "gap": r"[\x20,./-]{0,4}",
}


def pattern_of(source: str) -> "regex.Pattern[str]":
    """Compiles a pattern. `@month` and `@month2` are groups, and `~` is a date's punctuation.

    Every repetition is bounded, so that a match takes constant time.
    """
    source = source.replace(" ?", r"\x20{0,3}").replace(" ", r"\x20{1,3}")
    source = regex.sub(r"@([a-z]+)(2?)", lambda m: f"(?P<{m[1]}{m[2]}>{_PARTS[m[1]]})", source)
    return regex.compile(source.replace("~", _PARTS["gap"]))


def normalised(text: str) -> str:
    """The text in lower case and plain punctuation, with every character at the same offset."""
    return text.translate(_PLAIN)


def month_of(word: str) -> int:
    return _MONTH_STEMS[word[:3]]


def weekday_of(word: str) -> int:
    return _WEEKDAY_STEMS[word[:3]]


def unit_of(words: str) -> str:
    word = words.removesuffix("s")
    if word.startswith(("work", "business")):
        return "workday" if word.endswith("day") else "workweek"
    word = word.split()[-1]
    return _UNITS.get(word, word)


def number_of(words: str) -> int:
    """A count or an ordinal, in figures or spelled. "Last" is -1."""
    if words[0].isdigit():
        return int(words.rstrip(string.ascii_lowercase))
    if words in ("last", "final"):
        return -1
    if words.endswith(("last", "penultimate")):
        return -2
    parts = words.replace("-", " ").split()
    return sum(_VALUES.get(part) or _ROUGH_COUNTS.get(part, 0) for part in parts) or 1


def is_rough(count: str) -> bool:
    return count.endswith(("few", "several", "some"))


def year_of(words: str, this_year: int) -> int:
    """Reads a year. One in two figures is at most twenty years ahead."""
    figures = words.lstrip("'")
    if figures.isdigit():
        latest = this_year + 20
        return int(figures) if len(figures) > 2 else latest - (latest - int(figures)) % 100
    first, *rest = words.replace("-", " ").split()
    century = 2000 if first == "two" else _VALUES[first] * 100
    return century + sum(_VALUES.get(word, 0) for word in rest)


def step_of(which: str) -> int:
    """The direction of a word: -1 for "last" and its like, 1 for "next", 0 for "this"."""
    word = which.split()[-1]
    if word in ("last", "lst", "past", "previous", "prev", "prior", "preceding", "trailing"):
        return -1
    return 1 if word in ("next", "nxt", "coming", "upcoming", "following") else 0
