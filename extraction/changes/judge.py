"""Runs the matcher and the judge in their lane, and chooses the pairs that are worth judging."""

import asyncio
import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeVar

from domain.core.digests import digest
from domain.knowledge.changes import MARKING, EmbeddedSentence, Statement, discounted
from domain.memories.memories import Content, moment_of
from extraction.changes.models import WEIGHTS, JudgeModels, SentencePair
from extraction.changes.selection import matched, statements_in
from extraction.changes.speakers import as_read, may_replace
from extraction.models.loading import LazyModel
from extraction.models.worker import ModelWorker

T = TypeVar("T")

LEAST_COSINE = 0.13
_CROWD = 10
_ABOVE_THE_CROWD = 0.08
"""A neighbour must be so much nearer than the tenth, since a large scope is near everything."""
_BEHIND_THE_NEAREST = 0.2
_JUDGED = 3
_MOST_JUDGED = 8
ALIKE = 0.6
_CACHED_SCORES = 4_096
_RETRY_SECONDS = 60
_A_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_IN_A_YEAR = re.compile(r"\b[Ii]n (?:[A-Z][a-z]+ )?((?:19|20)\d\d)\b(?! [A-Z])")
_NOW = re.compile(r"\b(?:now|since|today|just|these days|actually)\b", re.IGNORECASE)


class Neighbour(NamedTuple):
    statement: Statement
    cosine: float


class ScoredChange(NamedTuple):
    earlier: Statement
    later: Statement
    confidence: float


class ChangeJudge:
    """`fetch` returns the folder of the prepared models."""

    def __init__(self, fetch: Callable[[], Path]) -> None:
        self.models = LazyModel(
            "The judge of changes",
            lambda: JudgeModels(fetch()),
            "It is tried again",
            _RETRY_SECONDS,
        )
        self.worker = ModelWorker("judge", threads=2)
        self._scores: OrderedDict[str, float] = OrderedDict()

    async def match(self, contents: Sequence[Content]) -> list[list[EmbeddedSentence]]:
        """The statements of each."""
        spans = await asyncio.to_thread(lambda: list(map(statements_in, contents)))
        texts = list({span.text for each in spans for span in each})
        results = await self.worker.bulk((await self.models.get()).embed, texts, 1)
        rows = dict(zip(texts, _unless_failed(results), strict=True))
        return [matched(content, each, rows) for content, each in zip(contents, spans, strict=True)]

    async def score(self, pairs: Sequence[SentencePair]) -> list[float]:
        """The chance that each earlier statement is out of date."""
        keys = {pair: digest(*pair) for pair in pairs}
        known = {pair: self._scores[key] for pair, key in keys.items() if key in self._scores}
        if new := [pair for pair in keys if pair not in known]:
            scores = await self.worker.bulk((await self.models.get()).score, new, 1)
            known.update(zip(new, _unless_failed(scores), strict=True))
            self._scores.update((keys[pair], known[pair]) for pair in new)
            while len(self._scores) > _CACHED_SCORES:
                self._scores.popitem(last=False)
        return [known[pair] for pair in pairs]

    async def compare(
        self, later: Statement, neighbours: Sequence[Neighbour], previous: Sequence[Statement]
    ) -> tuple[list[ScoredChange], float]:
        """Judges it against the nearest earlier statements, and all of `previous`.

        Also returns the cosine that another earlier statement would need to be judged too.
        """
        allowed = [each for each in neighbours if _comparable(each.statement, later)]
        allowed.sort(key=lambda each: (each.cosine, each.statement.position), reverse=True)
        copies: dict[SentencePair, list[Neighbour]] = defaultdict(list)
        for each in allowed:
            copies[as_read(each.statement, later)].append(each)
        bar = _bar([found[0].cosine for found in copies.values()])
        waiting = [pair for pair, found in copies.items() if found[0].cosine >= bar]

        # Among many values of one thing, the latest is the one that still stands.
        alike = [each.statement for each in allowed if each.cosine >= ALIKE]
        latest = sorted(alike, key=lambda each: each.position)[-1:]
        taken = waiting[:_JUDGED]
        for earlier in (*latest, *(each for each in previous if _comparable(each, later))):
            taken.append(as_read(earlier, later))
            copies.setdefault(taken[-1], [Neighbour(earlier, 0)])
        scores = dict(zip(taken, await self.score(taken), strict=True))
        # What is replaced may have been said many times, in other words.
        for number, pair in enumerate(waiting[_JUDGED:_MOST_JUDGED]):
            if sum(score >= MARKING for score in scores.values()) <= number + 1:
                break
            (scores[pair],) = await self.score([pair])
        scored = [
            ScoredChange(earlier, later, discounted(scores[pair], cosine, earlier, later))
            for pair in scores
            for earlier, cosine in copies[pair]
        ]
        return scored, bar


@cache
def weights_digest() -> str:
    """Changes whenever the judge is trained again."""
    return sha256(b"".join(file.read_bytes() for file in sorted(WEIGHTS.iterdir()))).hexdigest()


def _comparable(earlier: Statement, later: Statement) -> bool:
    is_new = earlier.text.casefold() != later.text.casefold()
    return is_new and may_replace(earlier, later) and not _is_history(earlier, later)


def _is_history(earlier: Statement, later: Statement) -> bool:
    """The judge doesn't know when they were said, so it takes "moved in 1998" for news."""
    years = [int(year) for year in _IN_A_YEAR.findall(later.text)]
    is_old = bool(years) and max(years) < moment_of(earlier.position).year - 1
    return is_old and not (
        later.corrects or _A_YEAR.search(earlier.text) or _NOW.search(later.text)
    )


def _bar(cosines: Sequence[float]) -> float:
    """The least cosine at which a neighbour is judged, given all of them, the nearest first."""
    bars = [LEAST_COSINE, *(cosine - _BEHIND_THE_NEAREST for cosine in cosines[:1])]
    bars += [min(cosine + _ABOVE_THE_CROWD, ALIKE) for cosine in cosines[_CROWD - 1 : _CROWD]]
    return max(bars)


def _unless_failed(results: Sequence[T | Exception]) -> list[T]:
    if failure := next((each for each in results if isinstance(each, Exception)), None):
        raise failure
    return [each for each in results if not isinstance(each, Exception)]
