"""Whether a passage is in English."""

import regex

from extraction.entities.common_words import FUNCTION_WORDS
from extraction.utterance import Utterance
from extraction.word_sets import words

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
    """Not a piece of a name, as in "Los Angeles" or "Ana de la Cruz"."""
    is_particle = word.lower() in ("de", "la", "van", "von", "der", "los", "las", "el", "del", "di")
    return not word.isupper() and not (is_particle and (after.istitle() or after in ("la", "der")))
