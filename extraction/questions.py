"""Reads a query: what it asks, in which words, and about whom and when."""

import calendar
import re

from domain.questions import Question
from extraction.names import key_of
from extraction.terms import STOP_WORDS, content_terms_of, terms_of

_FOCUS_CHARACTERS = 400
_FOCUS_TERMS = 2
_LONGEST_NAME = 5
_MOST_TERMS = 96
_MOST_BACKGROUND_TERMS = 64
_BACKGROUND_WEIGHT = 0.1
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if name}
# "May" and "March" are verbs too, so a month needs a preposition or a number beside it.
_MONTH = re.compile(
    rf"(?:(?<=\bin )|(?<=\bof )|(?<=\bduring )|(?<=\bearly )|(?<=\blate )|(?<=\bmid-)|(?<=\d )"
    rf"|(?<=\d(?:st|nd|rd|th) )|\b(?=[a-z]+,? \d))"
    rf"({'|'.join(_MONTHS)})\b(?: \d\d?(?:st|nd|rd|th)?\b)?(?:,? (\d{{4}})\b)?",
    re.IGNORECASE | re.ASCII,
)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|we|our)\b", re.IGNORECASE)
_PAST = re.compile(
    r"\b(?:did|was|were|had|used to|before|previous(?:ly)?|former(?:ly)?|earlier|originally|ago"
    r"|(?:in|as of) (?:[a-z]+ )?(?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_PRESENT = re.compile(r"\b(?:now|current(?:ly)?|today|these days|still)\b", re.IGNORECASE)


def read_question(query: str) -> Question:
    focus = _focus_of(query.strip())
    asked = content_terms_of(focus) or terms_of(focus)
    weights = dict.fromkeys(asked[:_MOST_TERMS], 1.0)
    if len(query) > _FOCUS_CHARACTERS:
        background = [term for term in content_terms_of(query) if term not in weights]
        # Long terms are the rare ones, more often than not.
        background.sort(key=len, reverse=True)
        weights |= dict.fromkeys(background[:_MOST_BACKGROUND_TERMS], _BACKGROUND_WEIGHT)
    return Question(
        text=focus,
        terms=weights,
        months=[
            (_MONTHS[month.lower()], int(year) if year else None)
            for month, year in _MONTH.findall(focus)
        ],
        first_person=bool(_FIRST_PERSON.search(focus)),
        about_past=bool(_PAST.search(focus)) and not _PRESENT.search(focus),
    )


def phrases_in(query: str) -> list[str]:
    """The keys of its short runs of words, any of which may be an entity's name."""
    words = [word.strip("\"'“”‘’()[]`,;:.!?") for word in _focus_of(query.strip()).split()]
    runs = (words[n : n + size] for n in range(len(words)) for size in range(1, _LONGEST_NAME + 1))
    keys = {key_of(phrase) for run in runs if (phrase := " ".join(run).strip())}
    if _FIRST_PERSON.search(query):
        keys.add("user")
    return sorted(keys - STOP_WORDS)


def _focus_of(query: str) -> str:
    """All of a short query. Of a long prompt, its last question, or else its end."""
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
