"""Counts a prompt's tokens without knowing which model will read it."""

import math
import re

from tokenizers import Tokenizer

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LONGEST_WORD = 16
_OVERLONG = re.compile(rf"[A-Za-z0-9]{{{_LONGEST_WORD + 1},}}")
_PIECE = re.compile(r"[A-Za-z0-9]+|\S")
_WORD = re.compile(rf"[A-Za-z][a-z]{{0,{_LONGEST_WORD}}}")
_VOWEL = re.compile(r"(?i)[aeiouy]")
_CONSONANTS = re.compile(r"(?i)[^aeiouy]{5}")
_LETTERS_PER_TOKEN = 4
_SPACES = re.compile(r" {2,}")
_SPACES_PER_TOKEN = 4
_CHARACTERS_PER_TOKEN = 1.25
"""Of a hash or of base64, which are the worst that ASCII letters and digits do."""


class TokenCounter:
    """An embedder's tokenizer, with a price on what it would drop or call one unknown token.

    Without a tokenizer, a word is priced by its length, and anything else as if it were a hash.
    """

    def __init__(self, name: str, tokenizer: Tokenizer | None) -> None:
        self.name = name if tokenizer else "characters"
        self._tokenizer = tokenizer
        if tokenizer:
            # "[SEP]" in a memory is just text.
            tokenizer.encode_special_tokens = True

    def count(self, line: str) -> int:
        """Counts a line's tokens with its line break, so that the counts of lines add up."""
        tokens = 1 + sum(len(each.encode()) - 1 for each in _NOT_ASCII.findall(line))
        tokens += sum(math.ceil(len(run) / _SPACES_PER_TOKEN) for run in _SPACES.findall(line))
        plain = _NOT_ASCII.sub(" ", line)
        if self._tokenizer is None:
            return tokens + sum(map(_guessed, _PIECE.findall(plain)))
        tokens += sum(map(_by_length, _OVERLONG.findall(plain)))
        words = _OVERLONG.sub(" ", plain)
        return tokens + len(self._tokenizer.encode(words, add_special_tokens=False))


def _guessed(piece: str) -> int:
    is_word = _WORD.fullmatch(piece) and _VOWEL.search(piece) and not _CONSONANTS.search(piece)
    return math.ceil(len(piece) / _LETTERS_PER_TOKEN) if is_word else _by_length(piece)


def _by_length(word: str) -> int:
    return math.ceil(len(word) / _CHARACTERS_PER_TOKEN)
