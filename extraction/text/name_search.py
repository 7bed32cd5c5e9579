"""Finds a name in a text that the parser took for no name, or never read."""

from collections.abc import Callable, Iterable

import regex

from extraction.text.terms import fold

_WORD = regex.compile(r"\w+")


def searching_for(
    asked: str, aliases: Iterable[str], is_word: Callable[[str], bool]
) -> Callable[[str], bool]:
    """Makes a search for a name in any case. A lone word counts only if it was `asked` for."""
    names = [_WORD.findall(fold(name)) for name in (asked, *aliases)]
    whole = "|".join(r"[\W_]{1,3}".join(map(regex.escape, words)) for words in names if words[1:])
    in_folded = regex.compile(rf"(?<![^\W_])(?:{whole})(?![^\W_])") if whole else None
    word = regex.escape(asked.strip())
    if len(names[0]) == 1 and not is_word(names[0][0]):
        # With a surname, it is somebody's first name, and the parser has said whose.
        alone = regex.compile(rf"(?<![^\W_])(?i:{word})(?![^\W_]| \p{{Lu}}\p{{Ll}})")
    else:
        alone = regex.compile(rf"\A(?i:{word})\Z")  # A speaker, or a tag.

    def search(text: str) -> bool:
        return bool(alone.search(text) or (in_folded and in_folded.search(fold(text))))

    return search
