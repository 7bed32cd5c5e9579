"""Runs the models over texts, each in its own lane."""

import asyncio
import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from domain.analysis import Analysis, Passage, Said, Vector
from domain.entities import Mention
from extraction.embedder import Embedder
from extraction.lane import Lane
from extraction.parser import Parser
from extraction.passages import split_passages
from extraction.terms import terms_of

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e)\b")

log = logging.getLogger(__name__)


class Analyser:
    def __init__(self, embedder: Embedder, parser: Parser) -> None:
        self.embedder = embedder
        self.parser = parser
        self._embedding = Lane("embedder")
        self._parsing = Lane("parser")

    def close(self) -> None:
        self._embedding.close()
        self._parsing.close()

    async def outline(self, said: Sequence[Said]) -> list[Analysis]:
        """What needs no model: enough to find it by keyword."""
        return await asyncio.to_thread(lambda: [self._outline(*item) for item in said])

    async def analyse(self, said: Sequence[Said]) -> list[Analysis]:
        """Never fails for a model's sake: what a model failed on comes back incomplete."""
        outlines = await self.outline(said)
        passages = [
            Said(speaker, passage.text)
            for (speaker, _), outline in zip(said, outlines, strict=True)
            for passage in outline.passages
        ]
        vectors, parses = await asyncio.gather(
            self.embed_passages(passages),
            self._parsing.bulk(
                self.parser.parse, [text for _, text in passages], self.parser.batch_size
            ),
        )
        results = iter(zip(vectors, parses, strict=True))
        return [_filled(each, list(islice(results, len(each.passages)))) for each in outlines]

    async def embed_passages(self, said: Sequence[Said]) -> list[Vector | Exception]:
        texts = [_attributed(speaker, text) for speaker, text in said]
        batch_size = self.embedder.encoder.batch_size
        return await self._embedding.bulk(self.embedder.embed_passages, texts, batch_size)

    async def embed_queries(self, texts: Sequence[str]) -> list[Vector | Exception]:
        batch_size = self.embedder.encoder.batch_size
        return await self._embedding.bulk(self.embedder.embed_queries, texts, batch_size)

    async def embed_query(self, text: str) -> Vector | None:
        """The vector to search with, ahead of bulk work. None when the embedder is down."""
        try:
            (vector,) = await self._embedding.urgent(lambda: self.embedder.embed_queries([text]))
            return self.embedder.background.sharpen(vector)
        except Exception as error:
            log.warning("The embedder failed on a query (%s)", type(error).__name__)
            return None

    def _outline(self, speaker: str | None, text: str) -> Analysis:
        pieces = split_passages(text, lambda piece: self.embedder.fits(_attributed(speaker, piece)))
        return Analysis(
            passages=[
                Passage(start, piece, terms_of(_attributed(speaker, piece)))
                for start, piece in pieces
            ],
            mentions=[],
            asks="?" in text[-200:],
            personal=bool(_FIRST_PERSON.search(text)),
            complete=False,
        )


def _attributed(speaker: str | None, text: str) -> str:
    return f"{speaker[:60]}: {text}" if speaker else text


def _filled(
    outline: Analysis, results: list[tuple[Vector | Exception, list[Mention] | Exception]]
) -> Analysis:
    failures = [part for result in results for part in result if isinstance(part, Exception)]
    if failures:
        # Only the type, because a model's message may quote the text.
        log.warning("A model failed (%s); the memory stays pending", type(failures[0]).__name__)
    passages = [
        passage if isinstance(vector, Exception) else replace(passage, vector=vector)
        for passage, (vector, _) in zip(outline.passages, results, strict=True)
    ]
    found = (m for _, parse in results if not isinstance(parse, Exception) for m in parse)
    mentions = list({mention.key: mention for mention in found}.values())
    return replace(outline, passages=passages, mentions=mentions, complete=not failures)
