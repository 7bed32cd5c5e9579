"""Reads a query: what sort it is, what it asks, in which words, and about whom and when."""

import re
from collections.abc import Sequence

from domain.memories.messages import DEFAULT_SPEAKER
from domain.recall.questions import Era, ParsedQuery, Shape
from extraction.dates.words import MONTHS
from extraction.text.names import key_of
from extraction.text.terms import STOP_WORDS, content_terms_of, terms_of
from extraction.text.time_questions import timeframe_of

_ANSWERED_BY = {
    type: re.compile(rf"^(?:\w+ ){{0,4}}(?:{words})\b", re.IGNORECASE)
    for type, words in {
        "PLACE": "where|places?|cit(?:y|ies)|countr(?:y|ies)|locations?|states?|towns?|areas?",
        "PERSON": "who|whom|names?|people",
        "WORK": "books?|movies?|films?|songs?|games?|series|novels?|shows?|albums?",
        "ORG": "compan(?:y|ies)|organi[sz]ations?|teams?|brands?|employers?",
    }.items()
} | {
    "DATE": re.compile(
        r"^when\b|\bhow long\b|\b(?:what|which) (?:day|date|month|year|time)\b"
        r"|\bhow many (?:days|weeks|months|years)",
        re.IGNORECASE,
    )
}
_IDENTIFIER = re.compile(
    r"[^\W_]_\w|\w\w\.[a-z]{1,4}\b|\b[A-Z]+-?\d\d|\w::\w|\w\(\)|`|(?:^| )--?[a-z]"
)
_RELATIONAL = re.compile(
    r"\b(?:related|connected|linked) (?:to|with)\b|\b(?:relationship|connection|link) between\b"
    r"|\bin common\b|\bknow each other\b"
    r"|(?:['’]s|\bmy|\bour) (?:sister|brother|mother|father|wife|husband|partner|daughter|son|boss"
    r"|manager|employer|colleague|neighbou?r|landlord|mentor|doctor)(?:['’]s| (?!and\b)\w)",
    re.IGNORECASE,
)
_LIST = re.compile(
    r"^(?:list|name)\b|\b(?:all (?:of )?(?:the|my|our)|how many)\b"
    r"|^(?:what|which) (?:are\b|(?:\w+ ){0,3}?\w+[^s]s (?:has|have|do|does|did|are)\b)",
    re.IGNORECASE,
)

_FOCUS_CHARACTERS = 400
_FOCUS_TERMS = 2
_LONGEST_NAME = 5
_LONGEST_PHRASE = 24
_MOST_TERMS = 96
_MOST_BACKGROUND_TERMS = 64
_BACKGROUND_WEIGHT = 0.1
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_MONTH = "|".join([*MONTHS, *(month[:3] for month in MONTHS)])
_DATED = re.compile(
    rf"\b(?:{_MONTH}|(?:19|20)\d\d|\d\d?[/.]\d\d?|yesterday|today|tomorrow|tonight|ago"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:last|this|next|past) (?:\w+ )?"
    r"(?:day|night|morning|week|weekend|month|year|spring|summer|autumn|fall|winter)s?)\b",
    re.IGNORECASE,
)
# "By June" bounds something that was said at another time.
_BOUNDED = re.compile(
    rf"\b(?:by|until|till|since) (?:early |late |mid-)?(?:\d|(?:{_MONTH})\b)", re.IGNORECASE
)
_NAMES_MONTH = re.compile(rf"\b(?:{_MONTH})\b", re.IGNORECASE)
_NAMES_YEAR = re.compile(r"\b(?:\d{4}|last|this|next|ago)\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|we|our)\b", re.IGNORECASE)
_BEFORE = re.compile(
    r"\b(?:did (?:\w+ ){1,3}used? to|(?:i|we|he|she|they|it) used to|previous(?:ly)?|former(?:ly)?"
    r"|originally|at first|(?:did|was|were|had)\b.{0,80}\bbefore)\b",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:did|was|were|had|earlier|ago|(?:in|as of) (?:[a-z]+ )?(?:19|20)\d\d)\b", re.IGNORECASE
)
# What was decided is what holds.
_SETTLING = re.compile(
    r"\b(?:decided?|choose|chosen?|pick(?:ed)?|agreed?|settled?|end(?:ed)? up"
    r"|latest|most recent)\b",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_REPLY = re.compile(r"\b(?:did|have) you\b|\byou (?:said|told|\w+ed)\b", re.IGNORECASE)
_TASTE = re.compile(
    r"\b(?:suggest|recommend|should i|advice|help me|can you|would you|likes?|enjoys?|loves?"
    r"|favou?rite|prefer\w*|interests?|hobb\w+)\b",
    re.IGNORECASE,
)
_STOP_TERMS = frozenset(term for word in STOP_WORDS for term in terms_of(word))
_PRESENT = re.compile(r"\b(?:now|current(?:ly)?|today|these days|still)\b", re.IGNORECASE)


def answer_types(text: str) -> frozenset[str]:
    return frozenset(type for type, pattern in _ANSWERED_BY.items() if pattern.search(text))


def shape_of(text: str, temporal: bool) -> Shape:
    fits = {
        Shape.IDENTIFIER: _IDENTIFIER.search(text),
        Shape.TEMPORAL: temporal,
        Shape.RELATIONAL: _RELATIONAL.search(text),
        Shape.LIST: _LIST.search(text),
    }
    return next((shape for shape, fit in fits.items() if fit), Shape.GENERAL)


def read_question(query: str) -> ParsedQuery:
    focus = _focus_of(query.strip())
    asked = content_terms_of(focus) or terms_of(focus)
    weights = dict.fromkeys(asked[:_MOST_TERMS], 1.0)
    if len(query) > _FOCUS_CHARACTERS:
        background = [term for term in content_terms_of(query) if term not in weights]
        # Long terms are the rare ones, more often than not.
        background.sort(key=len, reverse=True)
        weights |= dict.fromkeys(background[:_MOST_BACKGROUND_TERMS], _BACKGROUND_WEIGHT)
    about_reply, asks_for = bool(_REPLY.search(focus)), answer_types(focus)
    dated = bool(_DATED.search(focus))
    return ParsedQuery(
        text=focus,
        terms=weights,
        phrase=[term for term in terms_of(focus) if term not in _STOP_TERMS][:_LONGEST_PHRASE],
        names=content_terms_of(" ".join(_CAPITALISED.findall(_DATED.sub("", focus)))),
        shape=shape_of(focus, dated or "DATE" in asks_for),
        asks_for=asks_for,
        first_person=bool(_FIRST_PERSON.search(focus)),
        about_reply=about_reply,
        about_taste=bool(_TASTE.search(focus)) and not about_reply,
        era=_era_of(focus),
        may_be_dated=dated and not _BOUNDED.search(focus),
        timeframe=timeframe_of(focus, dated and not _BOUNDED.search(focus)),
        any_year=bool(_NAMES_MONTH.search(focus)) and not _NAMES_YEAR.search(focus),
    )


def _era_of(question: str) -> Era:
    if _PRESENT.search(question):
        return Era.NOW
    if _BEFORE.search(question):
        return Era.BEFORE
    return Era.PAST if _PAST.search(question) and not _SETTLING.search(question) else Era.NOW


def without_names(text: str, keys: Sequence[str]) -> str:
    """Cuts names from a query, unless it asks nothing else."""
    bare = _names(keys).sub("", text) if keys else text
    return bare if content_terms_of(bare) else text


def asked_of(question: ParsedQuery, speakers: Sequence[str]) -> frozenset[str]:
    """The terms that may name whose words it asks for. `speakers` are keys known to be named.

    "What did Ana tell Bo?" asks for Ana's words, and "Ana and Bo" for both's.
    """
    named = list(_names(speakers).finditer(question.text)) if speakers else []
    terms = {term for term, weight in question.terms.items() if weight == 1}
    if len(named) > 1 and not re.match(r",|(?:and|or|&) ", question.text[named[0].end() :]):
        later = {term for each in named[1:] for term in terms_of(each[0])}
        terms -= later.difference(terms_of(named[0][0]))
    return frozenset(terms)


def _names(keys: Sequence[str]) -> re.Pattern[str]:
    longest_first = sorted(keys, key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b(?:['’]s)? ?", re.I)


def phrases_in(query: str) -> list[str]:
    """The keys of its short runs of words, any of which may be an entity's name."""
    words = [word.strip("\"'“”‘’()[]`,;:.!?") for word in _focus_of(query.strip()).split()]
    runs = (words[n : n + size] for n in range(len(words)) for size in range(1, _LONGEST_NAME + 1))
    keys = {key_of(phrase) for run in runs if (phrase := " ".join(run).strip())}
    if _FIRST_PERSON.search(query):
        keys.add(DEFAULT_SPEAKER)
    return sorted(keys - STOP_WORDS)


def _focus_of(query: str) -> str:
    """What a query asks: all of a short one, and a long prompt's last question or its end."""
    if len(query) <= _FOCUS_CHARACTERS:
        return query
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(query) if sentence.strip()]
    last = len(sentences) - 1
    # A question in the middle of a prompt is usually quoted material.
    ends = [n for n in (last, last - 1, last - 2, 0, 1) if 0 <= n <= last]
    asked = next((n for n in ends if sentences[n].endswith(("?", "？"))), None)
    if asked is None and len(query) <= 3 * _FOCUS_CHARACTERS:
        return query
    end = last if asked is None else asked
    start = end
    while start > 0 and len(content_terms_of(" ".join(sentences[start : end + 1]))) < _FOCUS_TERMS:
        start = max(0, start - 1 - (end - start))
    return " ".join(sentences[start : end + 1])[-_FOCUS_CHARACTERS:]
