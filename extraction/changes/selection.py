"""Chooses the statements of a memory that the judge sees."""

import math
from collections.abc import Mapping, Sequence

from domain.analysis import Vector
from domain.changes import Matched
from domain.kinds import MemoryKind
from domain.memories import Content
from domain.roles import Voice
from extraction.changes.small_talk import shipped_weights, substance
from extraction.changes.statements import Span, split_statements
from extraction.entities.language import is_english_text
from extraction.terms import content_terms_of

MOST_STATEMENTS = 200
LEAST_SUBSTANCE = 0.1
_CHARACTERS_FOR_EACH = 600
"""An assistant or a document says much that is nobody's news, so only its likeliest are taken."""
_LEAST_OF_A_LONG_TEXT = 3
_QUICKLY_SPLIT = 2_000
_MEANT_TO_LAST = (MemoryKind.INSTRUCTION, MemoryKind.CORRECTION)


def statements_in(content: Content) -> list[Span]:
    """In the order of the text, without small talk, and without other languages than English."""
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


def matched(content: Content, spans: Sequence[Span], rows: Mapping[str, Vector]) -> list[Matched]:
    """Those that the matcher too takes for statements, given its row for each text."""
    found = []
    for start, text in spans:
        chance = 1.0 if content.kind in _MEANT_TO_LAST else 1 / (1 + math.exp(-rows[text][-1]))
        if chance >= LEAST_SUBSTANCE:
            found.append(Matched(start, text, rows[text][:-1], round(chance, 4)))
    return found


def may_have_statements(content: Content) -> bool:
    """Quick enough for a write: a long text is taken to have some."""
    if len(content.text) > _QUICKLY_SPLIT:
        return content.handling.states
    return bool(statements_in(content))
