"""Finds runs of capitalised words, and cuts them where one name ends.

Names are bounded by spelling, because the small model's entities start and end in odd places.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import regex

from domain.knowledge.aliases import is_first_name
from extraction.entities import cues
from extraction.entities.common_words import FUNCTION_WORDS, INTERJECTIONS, is_common, is_verb
from extraction.entities.zones import TextZone
from extraction.text.names import LEGAL_SUFFIXES

if TYPE_CHECKING:
    from spacy.tokens import Token

_WORD = regex.compile(
    r"(?:\p{Lu}\.){2,5}|(?<!\w)\.NET\b|CI/CD\b|\d+(?:[.,:]\d+)*(?!\w)|&"
    r"|\w+(?:(?:&|-(?=[\p{Lu}\d])|(?<=\b[ODd])['’](?=\p{Lu}))\w+)*(?:\+\+|#(?!\w))?"
)
_CAPITALISED = regex.compile(r"\.?\p{Lu}|[ie]\p{Lu}\p{Ll}|macOS|iOS")
_VERSION = regex.compile(r"\d{1,3}(?:\.\d{1,3}){0,2}")
_MID_SENTENCE = regex.compile(r"(?r)[\w,&/%+#]['’\"”)*]{0,3}[ ]{0,3}[(*_]{0,2}\Z")
_ABBREVIATIONS = cues.TITLES | {"st", "mt"}
_CONTRACTION = regex.compile(r"['’](?:t|m|re|ve)\b|-\p{Ll}")
_ENDS_A_NAME = FUNCTION_WORDS | INTERJECTIONS | {"using"}
_LONGEST_RUN = 8


class Word(NamedTuple):
    text: str
    start: int
    end: int
    token: "Token"
    zone: int
    gap: str
    """What stands between the word before and this one."""
    opens: bool
    """It would have a capital anyway, at the start of a sentence, line or quotation."""

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_capitalised(self) -> bool:
        return bool(_CAPITALISED.match(self.text))


def words_in(text: str, tokens: Sequence["Token"], zones: bytearray) -> list[Word]:
    """Splits a text into words. `tokens` holds the token of each character."""
    found: list[Word] = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        gap = text[found[-1].end if found else 0 : start]
        opens = not _MID_SENTENCE.search(text[max(start - 10, 0) : start])
        if found and gap == ". " and _is_abbreviation(found[-1]):
            gap, opens = " ", False
        found.append(Word(match[0], start, end, tokens[start], zones[start], gap, opens))
    return found


def _is_abbreviation(word: Word) -> bool:
    is_initial = len(word.text) == 1 and word.text != "I" and word.token.text.endswith(".")
    return word.is_capitalised and (word.lower in _ABBREVIATIONS or is_initial)


def runs_in(text: str, words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Ranges of `words` that may each be one name."""
    start = 0
    while start < len(words):
        end = start + 1
        if _may_begin(text, words, start):
            while step := _continuation(text, words, end):
                end += step
            if end - start <= _LONGEST_RUN:
                end += _has_number(words, end)
                yield start, end
        start = end


def _is_part(text: str, word: Word) -> bool:
    if not word.is_capitalised or word.zone > TextZone.LABEL:
        return False
    if word.lower in cues.DATE_WORDS or (word.lower in cues.ROLES and word.text.isupper()):
        return False
    contraction = _CONTRACTION.match(text, word.end)
    return not contraction or (contraction[0][0] == "-" and not is_common(word.text))


def _may_begin(text: str, words: Sequence[Word], index: int) -> bool:
    word = words[index]
    after = words[index + 1] if index + 1 < len(words) else None
    if (
        word.lower in ("april", "may", "june", "august", "jan", "will", "don")
        and word.text.istitle()
    ):
        return _is_namesake(words, index)
    if not _is_part(text, word) or word.lower in INTERJECTIONS:
        return False
    if word.lower in FUNCTION_WORDS:
        return word.text == "US"
    if word.lower in cues.TITLES or not (after and after.gap == " " and after.is_capitalised):
        return True
    if word.lower in cues.ROLES or word.lower in ("vendor", "supplier"):
        return False
    if not word.opens and word.zone == TextZone.PROSE:
        return True
    if is_first_name(word.lower) and not is_common(word.text):
        return True
    if is_first_name(after.lower) and is_common(word.text) and not is_common(after.text):
        return word.lower in ("new", "little") or word.zone == TextZone.LABEL
    is_inflected = word.lower.endswith(("ed", "ing", "ly", "ize", "ate")) and len(word.text) > 5
    is_tagged = word.token.pos_ in ("VERB", "ADV", "INTJ", "ADP")
    return not (is_verb(word.text) or (is_inflected and (is_tagged or is_common(word.text))))


def _is_namesake(words: Sequence[Word], index: int) -> bool:
    """Whether a word that is usually a month or a verb names a person here."""
    word = words[index]
    before = words[index - 1].lower if index else ""
    after = words[index + 1] if index + 1 < len(words) else None
    if word.zone > TextZone.LABEL or (after and (after.text[0].isdigit() or after.text == "t")):
        return False
    if before in cues.BEINGS or before in ("hey", "hi", "thanks", "named", "with"):
        return True
    if word.lower in ("will", "don") and not word.opens:
        return word.zone == TextZone.PROSE
    is_dated = before in ("in", "last", "this", "next", "of") or before.isdigit()
    return after is not None and after.lower in cues.AGENT_VERBS and not is_dated


def _continuation(text: str, words: Sequence[Word], index: int) -> int:
    """How many words from `index` on belong to the name before them."""
    if index >= len(words):
        return 0
    last, word = words[index - 1], words[index]
    if word.lower in LEGAL_SUFFIXES and word.is_capitalised and word.gap in (" ", ", "):
        return int(word.gap == " " or len(word.text) > 2)
    if word.text == "s" and word.gap in ("'", "’") and index + 1 < len(words):
        owned = words[index + 1]
        is_title = is_common(last.text) and not last.opens and not is_first_name(last.lower)
        return 2 if is_title and owned.gap == " " and _is_part(text, owned) else 0
    if word.gap in ("' ", "’ ") and last.lower.endswith("s") and is_common(last.text):
        return int(_is_part(text, word) and word.lower not in _ENDS_A_NAME)  # "Writers' Guild"
    if word.gap != " " or word.zone != last.zone or last.lower in LEGAL_SUFFIXES:
        return 0
    if _is_part(text, word):
        if cues.HEAD_TYPES.get(last.lower) == "ORG" and word.text.isupper():
            return int(last.text.isupper())
        return int(word.lower not in _ENDS_A_NAME or _is_initial(words, index))
    for size in (1, 2):
        if index + size < len(words) and _is_part(text, after := words[index + size]):
            links = words[index : index + size]
            is_spaced = all(each.gap == " " for each in (*links, after))
            return size + 1 if is_spaced and _links(last, links, after) else 0
    return 0


def _is_initial(words: Sequence[Word], index: int) -> bool:
    """The "A" of "Team A" or the "I" of "World War I"."""
    word = words[index]
    return word.text == "A" or (word.text == "I" and words[index - 1].lower == "war")


def _links(last: Word, links: Sequence[Word], after: Word) -> bool:
    link = " ".join(word.text for word in links)
    if after.lower in FUNCTION_WORDS:
        return False
    if all(word.text in cues.PARTICLES for word in links):
        return True
    if link in ("of", "of the") and last.lower in cues.TAKES_OF:
        return True
    between = last.token.doc[last.token.i + 1 : after.token.i + 1]
    is_one_entity = all(token.ent_iob_ == "I" for token in between)
    if is_first_name(last.lower) and is_first_name(after.lower):
        return False
    if link in ("of", "of the"):
        return is_one_entity and last.lower not in cues.ROLES and not is_first_name(last.lower)
    return link == "&" and (is_one_entity or after.lower in ("co", "sons", "partners"))


def _has_number(words: Sequence[Word], index: int) -> bool:
    """Whether a number belongs to the name: "Python 3.12", but not "owes Zentrix 40 euros"."""
    if index >= len(words) or words[index].gap != " " or not _VERSION.fullmatch(words[index].text):
        return False
    last, number = words[index - 1], words[index]
    after = words[index + 1] if index + 1 < len(words) else None
    if is_first_name(last.lower) and not is_common(last.text):
        return False
    if last.opens and (is_verb(last.text) or last.token.pos_ in ("VERB", "ADV")):
        return False
    if after is None or after.gap != " ":
        return after is None or after.gap[:1] not in ("%", "-", "/", "€", "–")
    if after.lower in cues.UNITS or after.lower in cues.DATE_WORDS:
        return False
    counts = after.token.pos_ in ("NOUN", "ADJ") and number.token.head.i > number.token.i
    return not counts or "." in number.text or (last.opens and is_common(last.text))
