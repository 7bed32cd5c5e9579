"""What sort of query a text is, and what sort of thing would answer it."""

import re

from domain.questions import Shape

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
