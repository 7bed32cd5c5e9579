"""Turns what the judge of relevance says of the best hits into the chance that each one bears."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from domain.recall.pool import Match
from domain.recall.recall import SCORE_FALLOFF

_JUDGE, _BEHIND, _DISTINCT, _BIAS = 0.34, -0.43, 0.38, -2.45
"""A logistic regression on the tuning scopes of `benchmarks/relevance`. The bias is lowered by 0.7,
since most of what an agent asks was never told."""
_ALONE, _ALONE_BIAS = 0.5, -3.3
"""A sure judge needs no ranker, which can't see that an allergy bears on a dessert."""
_BESIDE_AN_ANSWER, _FOR_A_LIST = 1.3, 1.0
"""Added to every hit's log-odds, once one hit bears on the query."""
NAMES_IDENTIFIER = 0.9
_MOST_HOLDERS = 3
_IDENTIFIER = re.compile(
    r"#\d{2,}|\b(?=[\w./-]*\d)(?=[\w./-]*[^\W\d])\w[\w./-]{3,}\w|\b\d{5,}\b"
    r"|\b\w+(?:_|::)\w+|\b[\w/-]{2,}\.[a-z]{1,4}\b|\b[a-z]+[A-Z]\w{2,}|(?<!\S)--[a-z][\w-]+"
)


class Leniency(NamedTuple):
    """People say things in pieces, and the judge reads one. So a long chat's turns get more."""

    log_odds: float = 0.0
    falloff: float = 0.0
    """Beside an answer, a turn that ranks so far behind the first has a chance of 1/e."""


IN_A_CHAT = Leniency(0.3, 1.3)
ABOUT_A_SPEAKER = Leniency(1.5, 3.7)


class Verdict(NamedTuple):
    """A hit as relevance sees it. `behind` is its ranking score over the first hit's."""

    match: Match
    behind: float
    distinctness: float
    log_odds: float | None
    """The judge's, or None if it didn't get to this hit."""
    leniency: Leniency = Leniency()

    @property
    def gap(self) -> float:
        return -SCORE_FALLOFF * math.log(max(self.behind, 1e-9))

    def chance(self, lift: float = 0.0) -> float:
        if self.log_odds is None:
            return 0.0
        odds = _JUDGE * self.log_odds + _BEHIND * self.gap + _DISTINCT * self.distinctness + _BIAS
        return 1 / (1 + math.exp(-max(odds + lift, _ALONE * self.log_odds + _ALONE_BIAS)))

    def chance_beside_an_answer(self, lists: bool = False) -> float:
        falloff = self.leniency.falloff
        by_rank = math.exp(-self.gap / falloff) if falloff else 0.0
        return max(self.chance(_BESIDE_AN_ANSWER + _FOR_A_LIST * lists), by_rank)


def chances_of(verdicts: Sequence[Verdict], least: float, lists: bool) -> dict[Match, float]:
    """Each hit's chance of bearing. Once one reaches `least`, the others need less evidence."""
    chances = {each.match: each.chance(each.leniency.log_odds) for each in verdicts}
    if max(chances.values(), default=0) < least:
        return chances
    return {e.match: max(chances[e.match], e.chance_beside_an_answer(lists)) for e in verdicts}


def naming_identifiers(query: str, texts: Mapping[Match, str]) -> set[Match]:
    """Those that hold a rare identifier of the query, which no model needs to understand."""
    found: set[Match] = set()
    for identifier in set(_IDENTIFIER.findall(query)):
        whole = re.compile(rf"(?<!\w){re.escape(identifier.lstrip('#'))}(?!\w)", re.IGNORECASE)
        holders = [match for match, text in texts.items() if whole.search(text)]
        found.update(holders if len(holders) <= _MOST_HOLDERS else ())
    return found
