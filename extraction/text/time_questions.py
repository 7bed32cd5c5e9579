"""Tells when a question is about a time: what is coming up, what was said then, what came last."""

import re

from domain.recall.questions import Timeframe
from extraction.dates.words import MONTHS, WEEKDAYS
from extraction.text.terms import content_terms_of

_LAST_SESSION = re.compile(
    r"\b(?:last time|(?:last|previous) (?:session|conversation|chat)|(?:leave|left) off"
    r"|where (?:were we|was i)|what (?:were we|was i) (?:working on|doing|talking about)\W*$)",
    re.IGNORECASE,
)
_LATEST = re.compile(
    r"\b(?:latest|most recent(?:ly)?|newest|what'?s new|(?:my|our|the) last (?!name|few|\d|week"
    r"|month|year|day)\w+|(?:did|have) (?:i|we) last)\b",
    re.IGNORECASE,
)
_OPEN = re.compile(
    r"\b(?:what(?! (?:time|day|date|year)\b)|any(?:thing)?|show|list|recap|summar\w+|busy)\b",
    re.IGNORECASE,
)
_RECENT = re.compile(r"\b(?:recently|lately)\b", re.IGNORECASE)
_AHEAD = re.compile(
    r"\b(?:coming up|upcoming|(?:my|our|the) next (?!day|week|month|year|step)\w+|what'?s next"
    r"|on (?:my|our|the) (?:calendar|agenda|schedule)|(?:my|our) (?:plans|schedule|agenda)"
    r"|(?:have|anything|is) (?:\w+ ){0,2}(?:planned|scheduled|due)|(?:lies|is) ahead)\b",
    re.IGNORECASE,
)
_PAST = re.compile(r"\b(?:did|was|were|had|happened|said|told|yesterday|ago|last)\b", re.IGNORECASE)
_SAYING = re.compile(
    r"\b(?:say|said|tell|told|mention|talk|discuss|chat|ask|write|wrote|note)", re.IGNORECASE
)
_FRAME = frozenset(
    content_terms_of(
        " ".join([*MONTHS, *(month[:3] for month in MONTHS), *WEEKDAYS])
        + """ today tomorrow tonight yesterday ago last next past previous coming upcoming ahead
        soon morning afternoon evening night day week weekend month year time early late
        earlier later rest
        couple few one two three four five six seven ten latest recent recently lately newest
        say said tell told mention talk discuss chat ask write wrote note session conversation
        do done doing happen work go going get got new leave left look like plan schedule calendar
        agenda diary due deadline appointment meeting event anything something everything thing
        remind recap summarise summarize summary show list give please busy free"""
    )
)


def timeframe_of(text: str, dated: bool) -> Timeframe | None:
    """`dated` is whether it may name a date."""
    if dated:
        if not _OPEN.search(text):
            return None
        if not _PAST.search(text):
            return Timeframe.AHEAD
        return Timeframe.SAID if _SAYING.search(text) else Timeframe.HAPPENED
    if _LAST_SESSION.search(text):
        return Timeframe.LATEST if subject_of(text) else Timeframe.LAST_SESSION
    if _LATEST.search(text) or (_RECENT.search(text) and not subject_of(text)):
        return Timeframe.LATEST
    return Timeframe.AHEAD if _AHEAD.search(text) and not _PAST.search(text) else None


def subject_of(text: str) -> frozenset[str]:
    """The terms that say what it is about, and not when, or that it asks."""
    bare = re.sub(r"\b\d{1,2}(?:st|nd|rd|th)?\b|\b(?:19|20)\d\d\b", " ", text)
    return frozenset(content_terms_of(bare)) - _FRAME
