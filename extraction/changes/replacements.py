"""Works out just what a later memory replaces in an earlier one: which clauses, and which facts."""

from collections.abc import Sequence
from dataclasses import replace

from domain.knowledge.changes import MARKING, Replacement, claim_key, without
from domain.knowledge.claims import Claim
from domain.knowledge.facts import first_person, third_person
from extraction.changes.judge import ChangeJudge, ScoredChange
from extraction.changes.selection import SentenceSpan, split_clauses
from extraction.changes.speakers import as_read
from extraction.entities.references import speaker_named
from extraction.text.terms import content_terms_of

_LIKELY = 0.4
"""For a part of a statement that is known to be out of date."""
_FEW_TERMS = 1


async def replacement_of(
    judge: ChangeJudge, scored: Sequence[ScoredChange], text: str, claims: Sequence[Claim]
) -> Replacement:
    """Works out what one memory replaces in an earlier one, whose `text` and `claims` these are."""
    outdated: dict[str, None] = {}
    ended: dict[str, None] = {}
    for each in scored:
        clauses = await _outdated_clauses(judge, each)
        outdated |= dict.fromkeys(clauses)
        ended |= dict.fromkeys(map(claim_key, await _ended_claims(judge, each, clauses, claims)))
    return Replacement(
        earlier=tuple(outdated),
        later=max(scored, key=lambda each: each.confidence).later.text,
        partial=says_more(without(text, outdated)),
        ends=tuple(ended),
    )


def says_more(rest: str) -> bool:
    return len(content_terms_of(rest)) > _FEW_TERMS


async def _outdated_clauses(judge: ChangeJudge, scored: ScoredChange) -> list[str]:
    """The clauses that the judge finds changed, or else all of the statement."""
    whole = scored.earlier.text
    clauses = [each.text for each in split_clauses(SentenceSpan(0, whole))]
    if len(clauses) == 1:
        return [whole]
    scores = await _scores(judge, scored, clauses)
    least = _LIKELY * scored.confidence
    outdated = [clause for clause, score in zip(clauses, scores, strict=True) if score >= least]
    return outdated if 0 < len(outdated) < len(clauses) else [whole]


async def _ended_claims(
    judge: ChangeJudge, scored: ScoredChange, clauses: Sequence[str], claims: Sequence[Claim]
) -> list[Claim]:
    """The claims that ended, each judged alone: a new dose for my sister leaves her my sister."""
    words = " ".join(clauses).casefold()
    made = [
        claim
        for claim in claims
        if not (claim.ended or claim.is_quotation) and claim.object.name.casefold() in words
    ]
    speaker = speaker_named(scored.earlier.speaker).key
    sentences = [
        first_person(each.predicate, each.object.name, each.negated) + "."
        if each.subject.key == speaker
        else third_person(each.subject.name, each.predicate, each.object.name, each.negated) + "."
        for each in made
    ]
    scores = await _scores(judge, scored, sentences)
    least = _LIKELY * min(scored.confidence, MARKING)
    return [claim for claim, score in zip(made, scores, strict=True) if score >= least]


async def _scores(judge: ChangeJudge, scored: ScoredChange, texts: Sequence[str]) -> list[float]:
    earlier = [replace(scored.earlier, text=text) for text in texts]
    return await judge.score([as_read(each, scored.later) for each in earlier])
