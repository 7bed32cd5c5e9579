"""Splits a memory into statements, and chooses those that the judge sees."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from domain.knowledge.changes import EmbeddedSentence
from domain.memories.analysis import Vector
from domain.memories.kinds import MemoryKind
from domain.memories.memories import Content
from domain.memories.messages import Voice
from extraction.changes.small_talk import shipped_weights, substance
from extraction.entities.zones import is_english_text
from extraction.text.passages import split_passages
from extraction.text.quoted import own_ranges
from extraction.text.terms import content_terms_of

_LONGEST = 300
_LONGEST_JOINED = 240
_FEW_TERMS = 2
_WRAPPED_LINE = 60
_BREAK = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|vs))(?<!\bMrs)(?<!\bProf)(?<!\be\.g)(?<!\bi\.e)"
    r"[.!?…]{1,9}['\"”’)]{0,3}(?=\s)|\n"
)
_BULLET = re.compile(r"\s*(?:(?:[-*•]|\d\d?[.)])\s+)?")
_LEANING = re.compile(
    r"\b(?:it|its|he|she|they|him|her|his|their|them|ones?|there|instead|so far)\b"
    r"|^\W*(?:that|this|those|these|now|so|but|then|make that)\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(
    r"; |, (?:and |but |while )?(?=(?:I|we|my|our|he|she|they|the|it|always|never)\b)"
    r"|,? (?:and|but) ",
    re.IGNORECASE,
)

MOST_STATEMENTS = 200
LEAST_SUBSTANCE = 0.1
_CHARACTERS_FOR_EACH = 600
"""An assistant or a document says much that is nobody's news, so only its likeliest are taken."""
_LEAST_OF_A_LONG_TEXT = 3
_QUICKLY_SPLIT = 2_000
_MEANT_TO_LAST = (MemoryKind.INSTRUCTION, MemoryKind.CORRECTION)


class SentenceSpan(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def split_statements(text: str, speaker: str | None = None) -> Iterator[SentenceSpan]:
    """Yields a text's statements, without what is quoted, pasted or fenced."""
    for start, end in own_ranges(text, speaker):
        last = None
        for sentence in _sentences(text, start, end):
            if last and _leans(sentence, last, text):
                last = SentenceSpan(last.start, text[last.start : sentence.end])
                continue
            if last:
                yield last
            last = sentence
        if last:
            yield last


def split_clauses(statement: SentenceSpan) -> list[SentenceSpan]:
    """The parts that may go out of date apart. "Salt and pepper" stays whole."""
    text, clauses = statement.text, []
    for sentence in _sentences(text, 0, len(text)):
        start = sentence.start
        for joint in _CLAUSE.finditer(text, start, sentence.end):
            sides = text[start : joint.start()], text[joint.end() : sentence.end]
            if all(len(side.split()) > _FEW_TERMS for side in sides):
                clauses.append(SentenceSpan(statement.start + start, sides[0]))
                start = joint.end()
        clauses.append(SentenceSpan(statement.start + start, text[start : sentence.end]))
    return clauses


def _sentences(text: str, start: int, end: int) -> Iterator[SentenceSpan]:
    for stop in [*(m.end() for m in _BREAK.finditer(text, start, end) if not _wraps(m)), end]:
        bullet = _BULLET.match(text, start, stop)
        start = bullet.end() if bullet else start
        for offset, piece in split_passages(text[start:stop], lambda p: len(p) <= _LONGEST):
            yield SentenceSpan(start + offset, piece)
        start = stop


def _wraps(found: re.Match[str]) -> bool:
    """Whether a line break is only a wrap: a long line that goes on in lower case."""
    text, at = found.string, found.start()
    line = text[max(0, at - _WRAPPED_LINE) : at]
    is_long = len(line) == _WRAPPED_LINE and "\n" not in line
    return found[0] == "\n" and is_long and text[at + 1 : at + 2].islower()


def _leans(sentence: SentenceSpan, last: SentenceSpan, text: str) -> bool:
    if sentence.end - last.start > _LONGEST_JOINED or "\n" in text[last.end : sentence.start]:
        return False
    fewest = min(len(content_terms_of(each.text)) for each in (sentence, last))
    is_personal = all(re.match(r"(?:I|We|My|Our)\b", each.text) for each in (sentence, last))
    return bool(_LEANING.search(sentence.text)) or (fewest <= _FEW_TERMS and not is_personal)


def statements_in(content: Content) -> list[SentenceSpan]:
    """A memory's English statements in order, without small talk."""
    if not content.handling.states:
        return []
    spans = [
        each
        for each in split_statements(content.text, content.speaker)
        if content_terms_of(each.text)
    ]
    worth = {each: substance(each.text, shipped_weights()) for each in spans}
    kept = [
        each
        for each in spans
        if (worth[each] >= 0 or content.kind in _MEANT_TO_LAST) and is_english_text(each.text)
    ]
    most = MOST_STATEMENTS
    if content.voice is not Voice.PERSON:
        most = min(most, max(_LEAST_OF_A_LONG_TEXT, len(content.text) // _CHARACTERS_FOR_EACH))
    return sorted(sorted(kept, key=lambda each: -worth[each])[:most])


def matched(
    content: Content, spans: Sequence[SentenceSpan], rows: Mapping[str, Vector]
) -> list[EmbeddedSentence]:
    """The sentences that the matcher too takes for statements, given its row for each text."""
    found = []
    for start, text in spans:
        chance = 1.0 if content.kind in _MEANT_TO_LAST else 1 / (1 + math.exp(-rows[text][-1]))
        if chance >= LEAST_SUBSTANCE:
            found.append(EmbeddedSentence(start, text, rows[text][:-1], round(chance, 4)))
    return found


def may_have_statements(content: Content) -> bool:
    """A check that is quick enough for a write. A long text is taken to have statements."""
    if len(content.text) > _QUICKLY_SPLIT:
        return content.handling.states
    return bool(statements_in(content))
