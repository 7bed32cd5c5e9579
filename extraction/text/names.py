"""The key that makes two spellings of a name equal. Changing it changes the stored format."""

import unicodedata

from domain.core.digests import digest
from extraction.text.terms import fold
from extraction.text.words import words

_LONGEST_KEY = 200
_ARTICLES = words("the a an")
# Most two-letter forms count only with their dots: "Server SA" and "Server AB" are two servers.
LEGAL_SUFFIXES = words("""
    inc incorporated ltd limited llc l.l.c llp plc corp corporation co gmbh ag pty pvt sarl srl
    s.a b.v n.v s.p.a s.r.l s.l
""")
_MARKS = str.maketrans("’‘ʼ‐‑–", "'''---", "™®")


def key_of(name: str) -> str:
    """Depends on the name alone. Never blank for a name that isn't, and has no control character.

    Ignores case, accents, spacing, a leading article, a possessive and a legal suffix.
    """
    words = fold(_visible(name).translate(_MARKS)).split()
    if not words:
        return _bounded(" ".join(f"u+{ord(mark):x}" for mark in name if not mark.isspace()))
    if len(words) > 1 and words[0] in _ARTICLES and _is_word(words[1]):
        del words[0]
    words[-1] = _without_possessive(words[-1])
    while len(words) > 1 and words[-1].rstrip(".,") in LEGAL_SUFFIXES:
        words.pop()
        if len(words) > 1 and words[-1] in ("&", "and"):
            words.pop()
        words[-1] = _without_possessive(words[-1].rstrip(",") or words[-1])
    return _bounded(" ".join(words))


def _bounded(key: str) -> str:
    """Shortens a key: normalising can lengthen a name eighteenfold, past what Neo4j indexes."""
    return key if len(key) <= _LONGEST_KEY else f"{key[:_LONGEST_KEY]} {digest(key)}"


def _visible(name: str) -> str:
    if name.isprintable():
        return name
    return "".join(
        " " if mark.isspace() else mark
        for mark in name
        if mark.isspace() or unicodedata.category(mark) not in ("Cc", "Cf", "Cs")
    )


def _is_word(text: str) -> bool:
    """Whether it is a word, since the "A" of "A 1" or "A & E" is no article."""
    return len(text) > 1 and not text.isdigit()


def _without_possessive(word: str) -> str:
    if word.endswith("s'"):
        return word[:-1]
    return word.removesuffix("'s") or word
