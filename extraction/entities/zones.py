"""Tells English prose from other languages, and from headings, labels and code."""

from enum import IntEnum

import regex

from extraction.entities.common_words import FUNCTION_WORDS
from extraction.text.utterance import Utterance
from extraction.text.words import words

# Frequent in other Latin-script languages, and rare in English.
_FOREIGN_WORDS = words("""
    der die das und ist nicht ich ein eine einen mit auf für von zu dem wir sie mein meine hat habe
    im bei nach le les des une est et je pas dans pour avec sur nous vous mon du au que qui el los
    las una es y por para con del mi muy pero está em um uma não com meu minha eu il che di sono
    per non ho della het een ik niet van en op zijn voor och att är jag det på jest nie się że na w
    z la de
""")
_WORD = regex.compile(r"\p{L}+")
_LATIN = regex.compile(r"\p{Latin}")


def is_english(utterance: Utterance) -> bool:
    """Whether the rules for English apply. A text too short to tell counts as English."""
    return utterance.doc.lang_ == "en" and is_english_text(utterance.doc.text)


def is_english_text(text: str) -> bool:
    found = _WORD.findall(text)
    english = sum(len(word) > 2 and word.lower() in FUNCTION_WORDS for word in found)
    foreign = sum(
        not _LATIN.match(word) or (word.lower() in _FOREIGN_WORDS and _is_plain(word, after))
        for word, after in zip(found, [*found[1:], ""], strict=False)
    )
    return foreign < 2 or foreign <= english or foreign * 8 < len(found)


def _is_plain(word: str, after: str) -> bool:
    """Whether a word is no piece of a name, as those of "Los Angeles" or "de la Cruz" are."""
    is_particle = word.lower() in ("de", "la", "van", "von", "der", "los", "las", "el", "del", "di")
    return not word.isupper() and not (is_particle and (after.istitle() or after in ("la", "der")))


class TextZone(IntEnum):
    PROSE = 0
    LABEL = 1
    NOTATION = 2
    """Inline code, formulas, addresses, placeholders and buttons."""
    CODE = 3


_BULLET = r"^[ \t]{0,12}(?:[-*+•]|\d{1,3}[.)])[ \t]{1,4}"
_LABEL = regex.compile(
    r"^[ \t]{0,12}(?:#{1,6}[ \t]|\||Subject:).*"
    rf"|(?:{_BULLET}|^[ \t]{{0,12}})\*\*[^\n]{{1,120}}?\*\*(?![ ]\p{{Ll}})"
    rf"|{_BULLET}[^\n:.]{{1,50}}:"
    r"|\*\*[^*\n]{1,80}(?::\*\*|\*\*:)"
    rf"|{_BULLET}(?:[\p{{Lu}}\d]\S{{0,30}}(?: (?:and|of|to|for|the|&))? ?){{1,8}}+$"
    r"|^(?:\p{Lu}\p{L}{1,30} ){0,5}\p{Lu}\p{L}{1,30}:[ ]{0,2}$",
    regex.MULTILINE,
)
_NOTATION = regex.compile(
    r"`[^`\n]{1,200}`|\\\([^\n]{1,300}?\\\)|\\\[(?s:.){1,400}?\\\]|\$\$[^$]{1,400}\$\$"
    r"|\b(?:https?://|www\.)\S+|\[\p{Lu}[^\[\]\n]{0,60}\](?!\()"
    r"|<[^<>\n]{1,80}>|\\\p{L}+\{[^}\n]{0,80}\}"
)
# Buttons and menus: click "Save", the "Settings" tab.
_CONTROL = regex.compile(
    r"\b(?i:click|select|tap|press|go|navigate|under|enable)(?: on| to)?(?: the)?"
    r"(?:(?: ?(?:>|->|,|or|and|then)){0,2} (?:[\"“][^\"”\n]{1,40}[\"”]))+"
    r"|[\"“][^\"“”\n]{1,40}[\"”] (?:button|tab|menu|tool|option|section|column|category|field)"
)
_CODE_LINE = regex.compile(
    r"[;{}(\[]\s*$|^\s*(?:def|class|import|from|return|const|let|var)\s|\w\(|\s=\s|</|^\s*[})\]]"
)
_PAINTS = ((_LABEL, TextZone.LABEL), (_CONTROL, TextZone.NOTATION), (_NOTATION, TextZone.NOTATION))


def zones_of(utterance: Utterance) -> bytearray:
    """The `TextZone` of each character."""
    text = utterance.doc.text
    zones = bytearray(len(text))

    def paint(start: int, end: int, zone: TextZone) -> None:
        zones[start:end] = bytes([zone]) * (end - start)

    for pattern, zone in _PAINTS:
        for match in pattern.finditer(text):
            paint(*match.span(), zone)
    for low, high in utterance.quoted_ranges:
        start, end = max(low, 0), min(high, len(text))
        if start < end and _is_code(text[start:end], is_cut=low < 0 or high > len(text)):
            paint(start, end, TextZone.CODE)
    return zones


def _is_code(quoted: str, is_cut: bool) -> bool:
    """Whether quoted text is code. A long fence may open and close in other passages."""
    if "```" in quoted or "~~~" in quoted:
        return True
    lines = [line for line in quoted.splitlines() if line.strip()]
    coded = sum(bool(_CODE_LINE.search(line)) or line.startswith("  ") for line in lines)
    return (is_cut or len(lines) > 1) and coded * 4 >= len(lines)
