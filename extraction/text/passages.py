"""Splits a text into Markdown's sections, and into passages at the most natural break that fits."""

import re
import zlib
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from domain.memories.analysis import AnalysisMode

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "reference"])
_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n\w+:.*?\n---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_MOST_SECTIONS = 5_000
_LONGEST_TITLE = 120

PASSAGE_CHARACTERS = 900
_SHORTEST = PASSAGE_CHARACTERS // 4
_HASHED_CHARACTERS = 40
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n", r"\n", r"[.!?]['\"”’)]*\s|[。！？]", r"[,;:]\s|[、，；]", r"\s")
]


class Section(NamedTuple):
    """From `start` to `body` are its own `titles`. `above` are those that it stands under."""

    start: int
    body: int
    end: int
    titles: tuple[str, ...] = ()
    above: tuple[str, ...] = ()


class _Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


def sections_of(text: str, markdown: bool) -> list[Section]:
    """Splits a whole text into sections. A heading with nothing under it opens the next."""
    headings = _outermost(list(_headings(text))) if markdown else []
    starts = [*(heading.start for heading in headings), len(text)]
    sections = [Section(0, 0, starts[0])]
    trail: list[_Heading] = []
    for heading, end in zip(headings, starts[1:], strict=True):
        trail = [each for each in trail if each.level < heading.level]
        above, start, titles = tuple(each.title for each in trail), heading.start, (heading.title,)
        section = Section(start, heading.end, end, titles, above)
        if not text[sections[-1].body : start].strip():
            bare = sections.pop()
            section = section._replace(start=bare.start, titles=bare.titles[-2:] + titles)
        sections.append(section)
        trail.append(heading)
    return sections


def _headings(text: str) -> Iterator[_Heading]:
    lines = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    # Front matter's closing rule would make a heading of it.
    blanked = _FRONT_MATTER.sub(
        lambda match: re.sub(r"[^\r\n]", " ", match[0]), text.removeprefix("\ufeff")
    )
    for token, inner in pairwise(_BLOCKS.parse(blanked)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            first, after = token.map
            title = " ".join(inner.content[:_LONGEST_TITLE].split())
            yield _Heading(lines[first], lines[after], int(token.tag[1]), title)


def _outermost(headings: list[_Heading]) -> list[_Heading]:
    """Drops the deepest headings when there are too many, since each section costs a passage."""
    while len(headings) > _MOST_SECTIONS:
        deepest = max(heading.level for heading in headings)
        headings = [heading for heading in headings if heading.level < deepest]
    return headings


class TextStretch(NamedTuple):
    """A part of a text that no passage runs out of, and the headings over it."""

    start: int
    text: str
    trail: tuple[str, ...] = ()
    opens: int = 0
    """How many of the last titles in `trail` are in its own text."""

    def titles_above(self, offset: int) -> tuple[str, ...]:
        """The titles that a passage at this offset stands under, and doesn't hold."""
        return self.trail if offset else self.trail[: len(self.trail) - self.opens]


def stretches_of(text: str, handling: AnalysisMode) -> list[TextStretch]:
    """The parts to split into passages: all of a memory, or passage-sized parts of a document."""
    if not handling.rewritable:
        return [TextStretch(0, text)]
    stretches = []
    for section in sections_of(text, handling is AnalysisMode.MARKDOWN):
        for start, end in pairwise(_steady_cuts(text, section.start, section.end)):
            own = section.titles[-1:]
            stretches += [
                TextStretch(
                    start + offset, piece, section.above + own, len(own) * (start == section.start)
                )
                for offset, piece in split_passages(text[start:end], lambda _: True)
            ]
    return stretches


def _steady_cuts(text: str, start: int, end: int) -> list[int]:
    """Picks cuts that an edit elsewhere won't move, by a hash of what follows each break.

    So a cut depends only on the text around it, and an insertion moves no cut far from it.
    """

    def priority(at: int) -> int:
        return zlib.crc32(text[at : at + _HASHED_CHARACTERS].encode())

    cuts = [start, end]
    for pattern in _BREAKS:
        long = [(low, high) for low, high in pairwise(cuts) if high - low > PASSAGE_CHARACTERS]
        breaks = [match.end() for span in long for match in pattern.finditer(text, *span)]
        for at in sorted((at for at in breaks if at < end), key=priority):
            index = bisect(cuts, at)
            low, high = cuts[index - 1 : index + 1]
            if high - low > PASSAGE_CHARACTERS and low + _SHORTEST <= at <= high - _SHORTEST:
                cuts.insert(index, at)
    return cuts


def split_passages(text: str, fits: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """Yields each passage with its offset. `fits` says if the embedder reads all of one."""
    start = 0
    while start < len(text):
        size = PASSAGE_CHARACTERS
        end = _end_of_passage(text, start, size)
        while size > 16 and not fits(text[start:end]):
            size = (end - start) * 2 // 3
            end = _end_of_passage(text, start, size)
        piece = text[start:end]
        if passage := piece.strip():
            yield end - len(piece.lstrip()), passage
        start = end


def _end_of_passage(text: str, start: int, size: int) -> int:
    left = len(text) - start
    if left <= size:
        return len(text)
    # Stop early enough that the last passage is no scrap.
    latest = start + min(size, left - size // 4)
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, start + size // 3, latest)):
            return breaks[-1].end()
    return latest
