"""A passage's sentences, and where each stands in it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from extraction.utterance import Utterance

if TYPE_CHECKING:
    from spacy.tokens import Span

_OUTLINE = re.compile(r"\s*(?:#|[-*•] |\d+[.)] |\*\*|\|)")
_LONGEST_SENTENCE = 250


def sentences_of(utterance: Utterance) -> Iterator["Span"]:
    """The parser's sentences, mended where a break would lose an "if" or a "?", or join a list."""
    doc, text, start = utterance.doc, utterance.doc.text, 0
    for token in doc:
        is_closed = token.is_space or (token.is_punct and token.text not in (",", "-"))
        ends_block = "\n" in token.text and (
            "\n\n" in token.text or _OUTLINE.match(text, token.idx + len(token))
        )
        if token.i == len(doc) - 1 or ends_block or (is_closed and token.is_sent_end):
            if token.i - start < _LONGEST_SENTENCE:
                yield doc[start : token.i + 1]
            start = token.i + 1


def is_in_outline(sentence: "Span") -> bool:
    text = sentence.doc.text
    return bool(_OUTLINE.match(text, text.rfind("\n", 0, sentence.start_char + 1) + 1))
