"""Has the judge of relevance read the best hits of a search, and scores them by what it says."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate

from domain.memories.messages import USERS
from domain.recall.pool import Match
from domain.recall.questions import Shape
from domain.recall.ranking import RankedMatch
from domain.recall.recall import Stage
from domain.recall.relevance import (
    ABOUT_A_SPEAKER,
    IN_A_CHAT,
    NAMES_IDENTIFIER,
    Leniency,
    Verdict,
    chances_of,
    naming_identifiers,
)
from extraction.entities.zones import is_english_text
from extraction.relevance.pairs import PREVIOUS_CHARACTERS, passage_for, query_for
from extraction.text.extracts import best_part, best_sentence
from graph.recall.recall import Excerpt
from services.recall.candidates import SearchRequest
from services.recall.explanation import SearchResult

_PASSAGE_CHARACTERS = 600
_READ_CLOSELY, _MIXED = 3, 150
_BUDGET = 1_600
"""Characters of pairs that are judged for a context. It goes on past them while hits still bear."""
_MOST_BUDGETS = 4
_DRY_RUN = 3
_READ_FOR_A_SCORE = 3
_SURE, _POSSIBLE = 3.0, -1.0
"""The judge's log-odds."""
_LONG_MEMORIES = 3
_FURTHER_PASSAGES = 3

_Enough = Callable[[Sequence[float], int], bool]
"""Says whether to stop, from the log-odds so far and the characters that they took."""


async def confidence(
    request: SearchRequest, result: SearchResult, hits: Sequence[RankedMatch]
) -> float:
    """The chance that one of the first hits answers the query."""
    if not _is_judged(request, result):
        return hits[0].score
    first = hits[:_READ_FOR_A_SCORE]
    chances = await _chances(request, result, first, lambda found, _: found[-1] >= _SURE)
    return max(chances.values(), default=0.0)


async def bearing(
    request: SearchRequest, result: SearchResult, hits: Sequence[RankedMatch], least: float
) -> list[RankedMatch]:
    """The hits whose chance of bearing on the query is `least` or more, each scored by it."""
    if not (hits and least and _is_judged(request, result)):
        return [hit for hit in hits if hit.score >= least]
    in_chat, leniency = _in_long_chat(result, hits[0].match), _leniency(result, hits[0].match)

    def enough(found: Sequence[float], spent: int) -> bool:
        if leniency is ABOUT_A_SPEAKER and found[-1] >= _SURE:
            return True  # The other turns go in by their rank.
        finding = not in_chat and max(found[-_DRY_RUN:]) > _POSSIBLE
        return spent >= _BUDGET * (_MOST_BUDGETS if finding else 1)

    chances = await _chances(request, result, hits, enough, least)
    by_memory = {match.memory: chance for match, chance in chances.items()}
    # What replaced an answer is an answer, though it may share nothing with the question.
    for hit in sorted(hits, key=lambda hit: result.pool_of(hit.match).position_of(hit.match)):
        for later in result.pool_of(hit.match).replacing(hit.match.memory):
            by_memory[later] = max(by_memory.get(later, 0), by_memory.get(hit.match.memory, 0))
    scored = (hit._replace(score=by_memory.get(hit.match.memory, 0.0)) for hit in hits)
    return [hit for hit in scored if hit.score >= least]


async def further_passages(
    request: SearchRequest, result: SearchResult, hits: Sequence[Match]
) -> dict[Match, Excerpt]:
    """Other passages that bear on the query, of the first few hits that are long notes."""
    others = result.found.others
    long = [hit for hit in hits if hit.memory in others and not _is_turn(result, hit)]
    matches = [
        Match(hit.memory, start)
        for hit in long[:_LONG_MEMORIES]
        for start in [at for at in others[hit.memory] if at != hit.start][:_FURTHER_PASSAGES]
    ]
    if not matches or not _is_judged(request, result):
        return {}
    excerpts = await request.indexes.excerpts(matches, 0)
    found = await _log_odds(request, excerpts, lambda *_: False) or {}
    return {match: excerpts[match] for match, odds in found.items() if odds > _POSSIBLE}


def _is_judged(request: SearchRequest, result: SearchResult) -> bool:
    """Not where the calendar answers, the caller wants no model, or the judge can't read it."""
    timely = result.resolved.timely
    if (timely and timely.is_all) or not request.uses(Stage.VECTOR):
        return False
    return is_english_text(request.question.text)


async def _chances(
    request: SearchRequest,
    result: SearchResult,
    hits: Sequence[RankedMatch],
    enough: _Enough,
    least: float = math.inf,
) -> dict[Match, float]:
    excerpts = await request.indexes.excerpts([hit.match for hit in hits], PREVIOUS_CHARACTERS)
    english = {match: each for match, each in excerpts.items() if is_english_text(each.text)}
    judging = _log_odds(request, english, enough)
    found = await request.timed("relevance", judging, lambda found: len(found or ()))
    if found is None:
        return {hit.match: hit.score for hit in hits}
    best = hits[0].score or 1
    verdicts = [
        Verdict(
            hit.match,
            hit.score / best,
            result.distinctness_of(hit.match),
            found.get(hit.match),
            _leniency(result, hit.match),
        )
        for hit in hits
        if hit.match in english
    ]
    chances = {hit.match: hit.score for hit in hits if hit.match in excerpts}
    chances |= chances_of(verdicts, least, request.question.shape is Shape.LIST)
    texts = {match: each.text for match, each in excerpts.items()}
    for match in naming_identifiers(request.question.text, texts):
        chances[match] = max(chances[match], NAMES_IDENTIFIER)
    for match, chance in chances.items():
        taught = result.found.taught.get(match.memory, 0.0)
        chances[match] = max(chance, taught) if taught >= 0 else chance * (1 + taught)
    return chances


async def _log_odds(
    request: SearchRequest, excerpts: dict[Match, Excerpt], enough: _Enough
) -> dict[Match, float] | None:
    judge, question = request.caller.resources.analyser.relevance, request.question
    query = query_for(question.text)

    def forms(place: int, excerpt: Excerpt) -> list[str]:
        texts = [best_part(question.terms, excerpt.text, _PASSAGE_CHARACTERS)]
        # Among sentences on other subjects, the judge overlooks the one that answers.
        if place < _READ_CLOSELY and excerpt.previous is None and len(excerpt.text) > _MIXED:
            texts.append(best_sentence(question.terms, excerpt.text))
        label = excerpt.speaker or excerpt.heading
        return [passage_for(label, text, excerpt.previous) for text in dict.fromkeys(texts) if text]

    passages = [forms(place, each) for place, each in enumerate(excerpts.values())]
    costs = list(accumulate(sum(len(query) + len(form) for form in each) for each in passages))
    found = None
    if judge:
        found = await judge.log_odds(
            query, passages, lambda done: enough(done, costs[len(done) - 1])
        )
    return None if found is None else dict(zip(excerpts, found, strict=False))


def _is_turn(result: SearchResult, match: Match) -> bool:
    pool = result.pool_of(match)
    return bool(pool.in_session[pool.rows[match.memory]])


def _in_long_chat(result: SearchResult, match: Match) -> bool:
    return _is_turn(result, match) and not result.found.exhausted


def _leniency(result: SearchResult, match: Match) -> Leniency:
    if not _in_long_chat(result, match):
        return Leniency()
    return ABOUT_A_SPEAKER if set(result.resolved.common) - USERS else IN_A_CHAT
