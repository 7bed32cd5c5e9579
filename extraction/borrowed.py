"""Finds the parts of a text that aren't the speaker's own words."""

import re
from collections.abc import Iterator

from extraction.word_sets import words

Range = tuple[int, int]

_FENCE = re.compile(r"```.*?(?:```|\Z)|^~~~.*?(?:^~~~|\Z)", re.DOTALL | re.MULTILINE)
_BLOCK_QUOTE = re.compile(r"^ {0,3}>.*", re.MULTILINE)
# Every repeat is bounded and stops at the next mark, so unclosed marks cost little.
_QUOTATION = re.compile(
    r'(?<!\w)"[^"\s][^"]{0,2000}"|“[^“”]{1,2000}”|„[^„“”]{1,2000}[“”]|«[^«»]{1,2000}»'
    r"|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,400}['’](?!\w)"
)
_MAIL = re.compile(
    r"^(?:-{2,20} ?(?:Original|Forwarded) message|Begin forwarded message"
    r"|On .{5,120} wrote:[ \t]*$(?!\s{1,4}>)"
    r"|(?:From|Subject): .{1,200}\n(?:To|Sent|Date|Cc|From|Subject): "
    r"|Dear \w.{0,40},[ \t]*$)",
    re.MULTILINE | re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"\b(?:wrote|writes|said|says|reads|replied|texted|posted|(?:sent|forwarded|pasted)"
    r"|(?:this|the following|an?|the|his|her|their) (?:e-?mail|message|letter|excerpt|transcript))"
    r"\b[^:.!?\n]{0,40}:(?=\s)",
    re.IGNORECASE,
)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_VISIBLE = re.compile(r"\S")
_WORD = re.compile(r"[^\W\d_]+")
_PERSONAL = words("i my we our you he she")
_TITLE_WORDS = words("a an and at for in of on s the to")


def borrowed_ranges(text: str) -> list[Range]:
    """Sorted, disjoint ranges of characters in a whole memory. Takes linear time."""
    fences = [match.span() for match in _FENCE.finditer(text)]
    # A mark inside a fence must not pair with one outside.
    prose = _FENCE.sub(lambda match: "`" * len(match[0]), text)
    ranges = [
        *fences,
        *(match.span() for match in _BLOCK_QUOTE.finditer(prose)),
        *(match.span() for match in _QUOTATION.finditer(prose) if _is_clause(match[0])),
        *_introduced(prose),
    ]
    if mail := _MAIL.search(prose):
        ranges.append((mail.start(), len(text)))
    return _merged(ranges)


def _is_clause(quotation: str) -> bool:
    """As against a title or a term, which the speaker is using."""
    words = _WORD.findall(quotation)
    plain = [word for word in words if word.islower() and word not in _TITLE_WORDS]
    if not plain:
        return len(words) > 10
    personal = any(word.lower() in _PERSONAL for word in words)
    return len(words) >= 4 or personal or (len(words) == 3 and words[0][0].isupper())


def _introduced(text: str) -> Iterator[Range]:
    """What follows "Ana wrote:": its paragraph, or all the rest if it starts on a new line."""
    position = 0
    while match := _INTRODUCTION.search(text, position):
        position = match.end()
        first = _VISIBLE.search(text, position)
        if first is None or first[0] in '>"“„«`':
            continue  # It has marks of its own, which say where it ends.
        is_block = "\n" in text[position : first.start()]
        blank = None if is_block else _BLANK_LINE.search(text, position)
        position = blank.start() if blank else len(text)
        yield first.start(), position


def _merged(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
