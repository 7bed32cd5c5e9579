"""Runs the judge of relevance in a lane of its own."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from domain.core.errors import Unavailable
from extraction.models.loading import LazyModel
from extraction.models.reranker import OnnxScorer, RerankerManifest
from extraction.models.worker import ModelWorker
from extraction.relevance.pairs import MOST_TOKENS

_RETRY_SECONDS = 60

log = logging.getLogger(__name__)


class RelevanceJudge:
    """`fetch` returns the folder of the prepared model."""

    def __init__(self, fetch: Callable[[], Path]) -> None:
        self.model = LazyModel(
            "The judge of relevance",
            lambda: OnnxScorer(fetch(), RerankerManifest(max_tokens=MOST_TOKENS)),
            "It is tried again",
            _RETRY_SECONDS,
        )
        self.worker = ModelWorker("relevance")

    async def log_odds(
        self,
        query: str,
        passages: Sequence[Sequence[str]],
        enough: Callable[[Sequence[float]], bool],
    ) -> list[float] | None:
        """Judges passages in order until there are `enough` verdicts. None if the model is down.

        A passage is given in one form or more, of which the best counts.
        """

        def judge(scorer: OnnxScorer) -> list[float]:
            found: list[float] = []
            for forms in passages:
                found.append(max(scorer.score(query, forms)))
                if enough(found):
                    break
            return found

        # After a failure no query waits for the next attempt, which may be a download.
        if self.model.has_failed and not self.model.start().done():
            return None
        try:
            scorer = await self.model.get()
            return await self.worker.urgent(lambda: judge(scorer))
        except Unavailable:
            return None
        except Exception as error:
            # Only the type, because a model's message may quote the text.
            log.warning("The judge of relevance failed (%s)", type(error).__name__)
            return None
