"""The memories that a question about time asks for, whatever their words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import NamedTuple

import numpy as np

from domain.knowledge.dates import DateSpan
from domain.recall.pool import CandidateTable, Numbers

_ONGOING = timedelta(hours=1)
_BARELY_BEGUN = 2
# These are in the ranker's logits.
_CLOSE, _STEP, _PLANNED, _FURTHEST, _ELSEWHEN = 2.5, 0.05, 2.5, 6.0, 30.0
_OTHER_SIGNALS = 0.3
"""How much the other signals still count among the memories of the time that was asked for."""


class Plan(NamedTuple):
    """An event on the calendar, in the words that tell it."""

    when: DateSpan
    time: time | None
    text: str


@dataclass(frozen=True)
class Timely:
    """`uids` come in the order in which they answer, if `ordered`. `plans` are by uid."""

    uids: Sequence[str] = ()
    plans: Mapping[str, Plan] = field(default_factory=dict)
    ordered: bool = False
    is_all: bool = False
    """The question has no subject besides its time, so these are its whole answer."""
    latest_first: bool = False

    def reordered(self, pool: CandidateTable, logits: Numbers) -> Numbers:
        if self.latest_first:
            close = logits >= logits.max() - _CLOSE
            places = np.argsort(np.argsort(np.where(close, pool.ranks_in_time, -1)))
            return np.where(close, logits.max() + _STEP * (places - places.max()), logits)
        asked = pool.column(dict.fromkeys(self.uids, 1.0)) > 0
        if not self.is_all or not asked.any():
            return logits + _PLANNED * asked
        behind = _OTHER_SIGNALS * (logits - logits[asked].max())
        if self.ordered:
            behind = -_STEP * pool.column({uid: n for n, uid in enumerate(self.uids)})
        return np.where(asked, logits.max() + np.maximum(behind, -_FURTHEST), logits - _ELSEWHEN)


class RecentSession(NamedTuple):
    """`uids` are its last turns, the latest first."""

    ended_at: datetime
    is_open: bool
    uids: list[str]


def last_time(sessions: Sequence[RecentSession], now: datetime) -> list[str]:
    """The turns of the last conversation, given the latest two.

    The latest may be the one that asks. If it has barely begun it is passed over, and if it is
    longer both are taken.
    """
    if len(sessions) < 2 or not sessions[0].is_open or now - sessions[0].ended_at > _ONGOING:
        return sessions[0].uids if sessions else []
    latest, before = sessions[0].uids, sessions[1].uids
    if now - sessions[1].ended_at <= _ONGOING or len(latest) > _BARELY_BEGUN:
        return [*latest[: len(before) or None], *before]
    return before
