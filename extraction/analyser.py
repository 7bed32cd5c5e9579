"""Runs the models over texts, each in its own lane."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from domain.core.calendars import DateOrder
from domain.core.digests import digest
from domain.core.throttling import paced_in_thread
from domain.knowledge.claims import Claim
from domain.knowledge.dates import DateSpan
from domain.knowledge.entities import Mention
from domain.knowledge.readings import Extraction
from domain.memories.analysis import (
    NOTHING_KNOWN,
    Analysis,
    AnalysisInput,
    AnalysisMode,
    EarlierAnalysis,
    Passage,
    Vector,
)
from extraction.changes.judge import ChangeJudge, weights_digest
from extraction.models.embedder import Embedder
from extraction.models.reranker import Reranker
from extraction.models.worker import ModelWorker
from extraction.parser import Parser, TextPiece, pieces_of
from extraction.relevance.judge import RelevanceJudge
from extraction.text.echoes import without_echoes
from extraction.text.passages import split_passages, stretches_of
from extraction.text.redaction import blanked
from extraction.text.terms import terms_of
from extraction.validators import Extracted, Validator, vetted

_CACHED_QUERIES = 256
_QUERY_DATES = 4
_NOTE_PASSAGE = 420
"""Characters. In a longer passage on mixed subjects, one sentence hardly moves the vector."""
_WHOLE = (AnalysisMode.RECORD, AnalysisMode.DIGEST)
# Up to this many characters, splitting a text costs less than handing it to a thread.
_INLINE = 2_000

log = logging.getLogger(__name__)


class _Split(NamedTuple):
    """What the embedder reads of a text, and what the parser reads, by its start."""

    said: AnalysisInput
    passages: list[Passage]
    pieces: dict[int, TextPiece]


class Analyser:
    def __init__(
        self,
        embedder: Embedder,
        parser: Parser,
        validators: Sequence[Validator],
        redacts: bool,
        reranker: Reranker,
        judge: ChangeJudge | None = None,
        relevance: RelevanceJudge | None = None,
    ) -> None:
        self.validators = validators
        self.redacts = redacts
        self.embedder = embedder
        self.parser = parser
        self.reranker = reranker
        self.judge = judge
        self.relevance = relevance
        self.fingerprint = digest(parser.identity.fingerprint, redacts, judge and weights_digest())[
            :12
        ]
        """Of all that reads a text. A store is read again when this changes."""
        self.query_vector = lru_cache(_CACHED_QUERIES)(lambda q: embedder.embed_queries([q])[0])
        self._embedding = ModelWorker("embedder", embedder.concurrency, embedder.local)
        self._parsing = ModelWorker("parser")
        self.failures = {"embedder": 0, "parser": 0, "judge": 0}

    def close(self) -> None:
        self._embedding.close()
        self._parsing.close()
        self.reranker.close()
        for judge in (self.judge, self.relevance):
            if judge:
                judge.worker.close()

    def queue_depths(self) -> dict[str, int]:
        """The texts that wait for each model."""
        lanes = {
            "embedder": self._embedding,
            "parser": self._parsing,
            "reranker": self.reranker.worker,
            **({"judge": self.judge.worker} if self.judge else {}),
            **({"relevance": self.relevance.worker} if self.relevance else {}),
        }
        return {name: worker.depth for name, worker in lanes.items()}

    def readable(self, text: str) -> str:
        """What any model may read of a stored text: no credential, and no context of ours."""
        return without_echoes(blanked(text) if self.redacts else text)

    async def outline(
        self, said: Sequence[AnalysisInput], known: EarlierAnalysis = NOTHING_KNOWN
    ) -> list[Analysis]:
        """What needs no model: enough to find it by keyword, and what is `known` already."""
        splits = await self._split_all(said)
        return [_filled(split, known.vectors, _known_readings(split, known)) for split in splits]

    async def analyse(
        self, said: Sequence[AnalysisInput], known: EarlierAnalysis = NOTHING_KNOWN
    ) -> list[Analysis]:
        """Runs the models on texts. What a model fails on comes back incomplete, with no error."""
        splits = await self._split_all(said)
        texts = [(each.said.speaker, passage.text) for each in splits for passage in each.passages]
        unembedded = [text for text in dict.fromkeys(texts) if text not in known.vectors]
        readings = [_known_readings(split, known) for split in splits]
        unread = [
            (read, start, piece)
            for split, read in zip(splits, readings, strict=True)
            for start, piece in split.pieces.items()
            if start not in read
        ]
        embedded, parsed = await asyncio.gather(
            self.embed_passages(unembedded),
            self._parsing.bulk(self._parse, [each[2] for each in unread], self.parser.batch_size),
        )
        _log_first_failure([*embedded, *parsed])
        self.failures["embedder"] += sum(isinstance(each, Exception) for each in embedded)
        self.failures["parser"] += sum(isinstance(each, Exception) for each in parsed)
        results = zip(unembedded, embedded, strict=True)
        vectors = {**known.vectors, **{t: v for t, v in results if not isinstance(v, Exception)}}
        for (read, start, _), reading in zip(unread, parsed, strict=True):
            if isinstance(reading, Extraction):
                read[start] = reading
        return [_filled(split, vectors, read) for split, read in zip(splits, readings, strict=True)]

    async def embed_passages(
        self, passages: Sequence[tuple[str | None, str]]
    ) -> list[Vector | Exception]:
        """Embeds passages, each given as a speaker and a text."""
        texts = [_attributed(speaker, text) for speaker, text in passages]
        batch_size = self.embedder.encoder.batch_size
        return await self._embedding.bulk(self.embedder.embed_passages, texts, batch_size)

    async def embed_queries(self, texts: Sequence[str]) -> list[Vector | Exception]:
        batch_size = self.embedder.encoder.batch_size
        return await self._embedding.bulk(self.embedder.embed_queries, texts, batch_size)

    async def embed_query(self, text: str) -> Vector | None:
        """Embeds a query, ahead of bulk work. None when the embedder is down."""
        try:
            return await self._embedding.urgent(lambda: self.query_vector(text))
        except Exception as error:
            self.failures["embedder"] += 1
            log.warning("The embedder failed on a query (%s)", type(error).__name__)
            return None

    async def dates_of_query(
        self, text: str, at: datetime, order: DateOrder | None
    ) -> list[DateSpan]:
        """Finds a query's dates, ahead of bulk work. It finds none when the parser is down."""
        try:
            found = await self._parsing.urgent(lambda: self.parser.dates(text, at, order))
            return found[:_QUERY_DATES]
        except Exception as error:
            self.failures["parser"] += 1
            log.warning("The parser failed on a query (%s)", type(error).__name__)
            return []

    async def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage. The first call fetches the model, or raises `Unavailable`."""
        return await self.reranker.rerank(query, passages)

    def _parse(self, pieces: Sequence[TextPiece]) -> list[Extraction]:
        readings = zip(pieces, self.parser.parse(pieces), strict=True)
        validators = [*self.validators, _names_no_marker]
        return [vetted(reading, piece.text, validators) for piece, reading in readings]

    async def _split_all(self, said: Sequence[AnalysisInput]) -> list[_Split]:
        if sum(len(each.text) + 100 for each in said) <= _INLINE:
            return list(map(self._split, said))
        return await asyncio.to_thread(lambda: list(map(self._split, paced_in_thread(said))))

    def _split(self, said: AnalysisInput) -> _Split:
        speaker, text, handling = said.speaker, said.text, said.handling
        if handling is AnalysisMode.UNINDEXED:
            return _Split(said, [], {})
        text = self.readable(text)

        def fits(piece: str) -> bool:
            short = speaker is not None or len(piece) <= _NOTE_PASSAGE or handling in _WHOLE
            return short and self.embedder.fits(_attributed(speaker, piece))

        stretches = stretches_of(text, handling)
        # Headings are terms only, so renaming one embeds nothing under it again.
        passages = [
            Passage(
                stretch.start + offset,
                piece,
                terms_of("\n".join([*stretch.titles_above(offset), _attributed(speaker, piece)])),
                heading=" > ".join(stretch.trail) or None,
            )
            for stretch in stretches
            for offset, piece in split_passages(stretch.text, fits)
        ]
        if not handling.parsed:
            return _Split(said, passages, {})
        return _Split(said, passages, pieces_of(said._replace(text=text), stretches))


def _names_no_marker(item: Extracted, _: str) -> bool:
    named = item.object if isinstance(item, Claim) else item
    return not (isinstance(named, Mention) and "REDACTED" in named.name)


def _attributed(speaker: str | None, text: str) -> str:
    return f"{speaker[:60]}: {text}" if speaker else text


def _known_readings(split: _Split, known: EarlierAnalysis) -> dict[int, Extraction]:
    keys = {start: piece.key for start, piece in split.pieces.items()} if known.readings else {}
    return {start: known.readings[key] for start, key in keys.items() if key in known.readings}


def _log_first_failure(results: Sequence[object]) -> None:
    if failure := next((each for each in results if isinstance(each, Exception)), None):
        # Only the type, because a model's message may quote the text.
        log.warning("A model failed (%s); the memory stays pending", type(failure).__name__)
        log.debug("Its failure", exc_info=failure)


def _filled(
    split: _Split,
    vectors: Mapping[tuple[str | None, str], Vector],
    readings: Mapping[int, Extraction],
) -> Analysis:
    speaker, text, handling = split.said.speaker, split.said.text, split.said.handling
    passages = [replace(each, vector=vectors.get((speaker, each.text))) for each in split.passages]
    reading = Extraction.joined([readings[start] for start in sorted(readings)])
    if not handling.states:
        reading = replace(reading, claims=(), occurrences=())
    embedded = all(passage.vector is not None for passage in passages)
    return Analysis(
        passages=passages,
        reading=reading,
        asks="?" in text[-200:],
        complete=embedded and len(readings) == len(split.pieces),
        reusable={
            start: (split.pieces[start].key, each)
            for start, each in readings.items()
            if handling.rewritable and _timeless(each)
        },
    )


def _timeless(reading: Extraction) -> bool:
    """Dates resolve against the time of writing, which a rewrite moves."""
    dated = any(claim.since or claim.until for claim in reading.claims)
    return not (dated or reading.dates or reading.occurrences)
