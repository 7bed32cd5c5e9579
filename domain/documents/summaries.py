"""A session's summaries, and which of its turns are ready for one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from domain.core.checks import check_metadata, check_text
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.settings import SettingsSection

_SUMMARIES_AT_ONCE = 10


@dataclass(frozen=True, kw_only=True)
class Summary:
    """`since` is when the first of its messages was said. The memory's own time is the last's."""

    closing: bool = False
    messages: int = 0
    since: datetime | None = None
    key_facts: tuple[str, ...] = ()
    source_hash: str | None = None
    """Of what a generated one was made from."""

    @property
    def facets(self) -> list[tuple[str, str | None]]:
        return []

    def check(self, where: str, limits: Limits) -> None:
        limits.check("list_items", len(self.key_facts), f"The number of {where}.keyFacts")
        for index, fact in enumerate(self.key_facts):
            check_text(fact, f"{where}.keyFacts[{index}]", limits, "text_characters")
        texts = [*self.key_facts, self.source_hash]
        check_metadata(texts, f"{where}.keyFacts", limits, "details_bytes")
        if self.since and not self.since.tzinfo:
            raise InvalidInput(f"{where}.details.since needs an offset")
        if not 0 <= self.messages < 2**31:
            raise InvalidInput(f"{where}.details.messages is out of range")


class SummarySettings(SettingsSection):
    messages: int = Field(20, ge=2, le=100, description="Messages in one rolling summary.")
    keep_latest: int = Field(
        6, ge=0, le=1_000, description="The latest messages, which rolling summaries leave alone."
    )
    tokens: int = Field(200, ge=20, le=4_000, description="The most in a rolling summary.")
    closing_tokens: int = Field(
        400, ge=20, le=4_000, description="The most in the summary of a closed session."
    )
    key_facts: int = Field(10, ge=0, le=100, description="The most on a generated summary.")

    @property
    def at_once(self) -> int:
        """The turns that one transaction summarises."""
        return self.messages * _SUMMARIES_AT_ONCE


@dataclass(frozen=True)
class SummaryTurn:
    """A turn that no summary covers."""

    overdue: bool
    """It, or a later one, was summarised before: it came late, or its summary was withdrawn."""
    follows_summary: bool
    unread: bool
    """The models are about to find its facts."""


def runs_to_summarise(
    turns: Sequence[SummaryTurn], settings: SummarySettings, force: bool
) -> list[slice]:
    """The stretches to summarise now. `turns` are the oldest unsummarised ones, in order."""
    runs, start = [], 0
    for end, turn in enumerate(turns[: settings.at_once], 1):
        following = turns[end] if end < len(turns) else None
        recent = end > len(turns) - settings.keep_latest
        if not force and (turn.unread or (recent and not turn.overdue)):
            break
        if following:
            cut_off = following.follows_summary or turn.overdue != following.overdue
        else:
            cut_off = force or turn.overdue
        if cut_off or end - start == settings.messages:
            runs.append(slice(start, end))
            start = end
    return runs
