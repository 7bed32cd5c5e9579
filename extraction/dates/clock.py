"""Times of day: "3pm", "at 15:30", "half past three"."""

from datetime import time

import regex

from extraction.dates.tense import RESCHEDULING
from extraction.dates.words import normalised, number_of

_SPELLED = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_HOUR = rf"(?P<hour>2[0-3]|[01]?[0-9]|{_SPELLED})"
_MINUTE = r"(?P<minute>[0-5][0-9])"
_HALF = r" ?(?P<half>[ap])\.?m\b"
_CUE = r"(?:\b(?:at|by|around|from|to|until|till)|@) ?"
_ENDS = (
    r"(?= ?(?:$|[,;!?)]|\.(?![0-9])|-)| (?:on|in the|this|next|last|today|tomorrow|tonight"
    r"|yesterday|with|for|at|and|to|sharp|[a-z]{3,6}day)\b)"
)
_CLOCK = regex.compile(
    r"(?<![\w:./$#-])(?:"
    rf"{_HOUR}(?:[:.]{_MINUTE})?(?={_HALF}"
    rf"| ?(?:-|to) ?(?P<until>[01]?[0-9])(?:[:.][0-5][0-9])?{_HALF})"
    rf"|(?P<part>half|quarter|five|ten|twenty) (?P<side>past|after|to) {_HOUR}(?:{_HALF}|{_ENDS})"
    rf"|{_HOUR} o'?clock"
    rf"|(?:[0-9]{{4}}-[0-9-]{{5}}t)?(?P<hour>2[0-3]|[01]?[0-9])[:h]{_MINUTE}(?![0-9a-y]|\.[0-9])"
    r"|(?P<noon>noon|midday)\b|(?P<midnight>midnight)\b"
    rf"|(?:at|around|@) ?{_HOUR}(?:\.{_MINUTE})?(?!{_HALF}){_ENDS}"
    r")"
)
_IS_CUED = regex.compile(rf"(?r){_CUE}")
_MOVES = regex.compile(rf"\b(?:{'|'.join(verb.removesuffix('e') for verb in RESCHEDULING)})")
_LATE = regex.compile(r"\b(?:afternoon|evening|(?:to)?night|dinner|supper|drinks|party|concert)\b")
_EARLY = regex.compile(r"\b(?:morning|breakfast|woke|wake|alarm)\b")
_MINUTES = {"half": 30, "quarter": 15}
_EARLIEST_HOUR = 7
"""A bare hour before this is in the afternoon."""


def clock_in(clause: str, dated: bool) -> time | None:
    """The time that a clause gives. Without a date, "3:16" needs a word such as "at" before it."""
    text = normalised(clause)
    found = [
        match
        for match in _CLOCK.finditer(text)
        if dated or match["half"] or _IS_CUED.match(text, 0, match.start())
    ]
    # "Moved from 2pm to 4pm" is at four.
    return _time_of(found[-1 if _MOVES.search(text) else 0], text) if found else None


def _time_of(match: "regex.Match[str]", text: str) -> time:
    if match["noon"] or match["midnight"]:
        return time(12 if match["noon"] else 0)
    hour, minute = number_of(match["hour"]), int(match["minute"] or 0)
    if 1 <= hour <= 12 and not (match["hour"][0] == "0" and not match["half"]):
        hour = hour % 12 + 12 * _is_after_noon(match, hour, text)
    if part := match["part"]:
        minute = (_MINUTES.get(part) or number_of(part)) * (-1 if match["side"] == "to" else 1)
    return time(*divmod((60 * hour + minute) % (24 * 60), 60))


def _is_after_noon(match: "regex.Match[str]", hour: int, text: str) -> bool:
    if half := match["half"]:
        # "11-1pm" starts in the morning.
        crosses_noon = bool(match["until"]) and hour % 12 > int(match["until"]) % 12
        return (half == "p") != crosses_noon
    if _EARLY.search(text):
        return False
    return hour < _EARLIEST_HOUR or hour == 12 or bool(_LATE.search(text))
