"""What an LLM is asked to write in place of an extract, and the checks on what it wrote."""

import re
from collections.abc import Callable
from dataclasses import replace

from pydantic import BaseModel

from domain.core.endpoints import BadReply
from domain.documents.layers import ABSTRACT_TOKENS, OVERVIEW_TOKENS, Layers
from domain.documents.summaries import Summary, SummarySettings
from domain.memories.kinds import Author
from domain.memories.memories import Content
from extraction.models.endpoints import parsed
from extraction.text.terms import content_terms_of, terms_of

_WORDS_PER_TOKEN = 0.5
_LEAST_GROUNDED = 0.5
_PARTICULAR = re.compile(r"(?<=[a-z,;] )[A-Z]\w+|\b\w*\d\w*|https?://\S+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


class _Summary(BaseModel):
    summary: str


class _Layers(BaseModel):
    abstract: str
    overview: str


def task_for(extract: Content, settings: SummarySettings) -> str:
    if isinstance(extract.details, Layers):
        return (
            'Describe these texts as {"abstract": "...", "overview": "..."}. The abstract says '
            f"what they are about, in at most {_words(ABSTRACT_TOKENS)} words. The overview gives "
            f"their main points, in at most {_words(OVERVIEW_TOKENS)} words and fewer than theirs."
        )
    return (
        'Summarise this conversation as {"summary": "..."}, in at most '
        f"{_words(_summary_tokens(extract, settings))} words. Keep who said what, decisions, "
        "preferences, dates and open questions."
    )


def rewritten(
    extract: Content,
    answer: str,
    source: str,
    settings: SummarySettings,
    count: Callable[[str], int],
) -> Content:
    """Raises BadReply unless the answer has its shape and size, and keeps to the `source`."""
    known = set(terms_of(source))

    def checked(text: str, most_tokens: int) -> str:
        if count(text := text.strip()) > most_tokens:
            raise BadReply("its text is too long")
        if _CONTROL.search(text) or not _grounded(text, known):
            raise BadReply("its text is not grounded in the sources")
        return text

    if isinstance(extract.details, Layers):
        layers = parsed(_Layers, answer)
        details = replace(extract.details, overview=checked(layers.overview, OVERVIEW_TOKENS))
        text = checked(layers.abstract, ABSTRACT_TOKENS)
        return replace(extract, text=text, details=details, author=Author.LLM)
    text = checked(parsed(_Summary, answer).summary, _summary_tokens(extract, settings))
    return replace(extract, text=text, author=Author.LLM)


def _grounded(text: str, known: set[str]) -> bool:
    """Whether the text adds no name, number or link to what is `known`."""
    terms = content_terms_of(text)
    particulars = content_terms_of(" ".join(_PARTICULAR.findall(text)))
    shared = len(known.intersection(terms))
    return shared >= max(1, _LEAST_GROUNDED * len(terms)) and known.issuperset(particulars)


def _summary_tokens(extract: Content, settings: SummarySettings) -> int:
    closing = isinstance(extract.details, Summary) and extract.details.closing
    return settings.closing_tokens if closing else settings.tokens


def _words(tokens: int) -> int:
    return int(tokens * _WORDS_PER_TOKEN)
