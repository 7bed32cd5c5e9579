"""The spaCy pipeline, and the extractors that read its parses."""

import importlib.util
import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from domain.core.calendars import DateOrder
from domain.core.digests import digest
from domain.knowledge.dates import DateSpan
from domain.knowledge.readings import Extraction
from domain.memories.analysis import AnalysisInput, ExtractorIdentity
from domain.memories.messages import Voice, voice_of
from extraction.claims.finder import claims_in
from extraction.dates.finder import dates_in
from extraction.entities.common_words import is_common
from extraction.entities.concepts import mentions_in
from extraction.occurrences.finder import occurrences_in
from extraction.text.passages import TextStretch, split_passages
from extraction.text.quoted import borrowed_ranges
from extraction.text.utterance import Utterance
from extraction.validators import in_voice

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


RULES = 2
"""Raise it in a release whose rules read a text differently, and stores are read again."""


def identify(nlp: "Language") -> ExtractorIdentity:
    """Identifies a pipeline, by its files' sizes too: it may be retrained under one version."""
    name = "{lang}_{name}-{version}".format_map(nlp.meta)
    files = nlp.path.rglob("*") if nlp.path else ()
    sizes = sorted(f.stat().st_size for f in files if f.is_file() and f.suffix != ".pyc")
    # Short, since every memory keeps it.
    return ExtractorIdentity(name, RULES, digest(name, sizes, RULES)[:12])


class TextPiece(NamedTuple):
    """A passage to parse. The fields after `text` are those of `Utterance`."""

    text: str
    speaker: str | None
    at: datetime
    quoted_ranges: Sequence[tuple[int, int]]
    voice: Voice
    date_order: DateOrder | None = None

    @property
    def key(self) -> str:
        """A hash of all that its extraction depends on, but for the time."""
        inside = [(max(low, -1), min(high, len(self.text) + 1)) for low, high in self.quoted_ranges]
        return digest(self.text, self.speaker, inside, self.voice.value, self.date_order)


def pieces_of(said: AnalysisInput, stretches: Sequence[TextStretch]) -> dict[int, TextPiece]:
    """Splits a text for the parser, by start. No embedder has a say, so none changes a fact."""
    at = datetime.fromisoformat(said.at)
    ranges, first, pieces = borrowed_ranges(said.text, said.speaker), 0, {}
    passages = (
        (stretch.start + offset, passage)
        for stretch in stretches
        for offset, passage in split_passages(stretch.text, lambda _: True)
    )
    for start, passage in passages:
        while first < len(ranges) and ranges[first][1] <= start:
            first += 1
        last = first
        while last < len(ranges) and ranges[last][0] < start + len(passage):
            last += 1
        quoted_ranges = [(low - start, high - start) for low, high in ranges[first:last]]
        pieces[start] = TextPiece(
            passage, said.speaker, at, quoted_ranges, said.voice, said.date_order
        )
    return pieces


class Parser:
    batch_size = 8

    def __init__(self, pipeline: str | Path) -> None:
        self.nlp: Language = _import_spacy().load(pipeline)
        self.identity = identify(self.nlp)

    def parse(self, pieces: Sequence[TextPiece]) -> list[Extraction]:
        # Outside a memory zone the vocabulary keeps every word that it has seen.
        with self.nlp.memory_zone():
            docs = self.nlp.pipe(piece.text for piece in pieces)
            return [_read(Utterance(doc, *p[1:])) for doc, p in zip(docs, pieces, strict=True)]

    def dates(self, text: str, at: datetime, order: DateOrder | None = None) -> list[DateSpan]:
        """Finds the dates of a short text, and nothing else."""
        with self.nlp.memory_zone():
            doc = self.nlp(text)
            utterance = Utterance(doc, None, at, date_order=order)
            found = dates_in(utterance) if _is_parsed_english(doc) else []
            return [each.span for each in found]

    def is_word(self, word: str) -> bool:
        """Whether a dictionary has it in lower case, as it has "rose" and "mark"."""
        if is_common(word):
            return True
        lemmatizer = self.nlp.get_pipe("lemmatizer") if self.nlp.has_pipe("lemmatizer") else None
        lookups = getattr(lemmatizer, "lookups", None)
        if not (lookups and lookups.has_table("lemma_index")):
            return True
        return any(word in words for words in lookups.get_table("lemma_index").values())

    def read(
        self, text: str, speaker: str | None, at: datetime, order: DateOrder | None = None
    ) -> Extraction:
        """A whole memory, on the calling thread."""
        pieces = pieces_of(
            AnalysisInput(speaker, text, at.isoformat(), voice=voice_of(speaker), date_order=order),
            [TextStretch(0, text)],
        )
        return Extraction.joined(self.parse(list(pieces.values())))


def _read(utterance: Utterance) -> Extraction:
    doc = utterance.doc
    reading = Extraction(mentions=tuple(mentions_in(utterance)))
    if _is_parsed_english(doc):
        dates = dates_in(utterance)
        certain = [each for each in dates if not each.doubtful]
        reading = replace(
            reading,
            dates=tuple(dates),
            claims=tuple(claims_in(utterance, certain)),
            occurrences=tuple(occurrences_in(utterance, certain)),
        )
    return in_voice(reading, utterance.speaker, utterance.voice)


def _is_parsed_english(doc: "Doc") -> bool:
    """Whether the English rules apply. Walking a parse that isn't there crashes the process."""
    return doc.lang_ == "en" and doc.has_annotation("DEP")


def _import_spacy() -> ModuleType:
    """Imports spaCy without torch, which costs seconds and only transformer pipelines use."""
    plugins = ("spacy_transformers", "spacy_curated_transformers")
    if "torch" in sys.modules or any(map(importlib.util.find_spec, plugins)):
        return importlib.import_module("spacy")
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("spacy")
    finally:
        del sys.modules["torch"]
