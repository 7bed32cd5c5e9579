"""Tools that record attempts at tasks, and learn from them."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field

from synaptome.mcp_api.arguments import ANY_CASE, Strings, Time
from synaptome.mcp_api.replies import DATA_WARNING, clipped, shown_id
from synaptome.mcp_api.tool import ADDS, Api, Tool
from synaptome.wording import counted

_RECORD = """mutation ($scope: String, $episode: EpisodeInput!) {
    recordEpisodes(scope: $scope, episodes: [$episode]) { memories { id } } }"""
_REFLECT = """query ($scope: String, $filter: MemoryFilter, $limit: Int!) {
    reflect(scope: $scope, filter: $filter, limit: $limit) {
        outcomes { count successes partials failures } insights { text evidence(limit: 1) { id } }
    } }"""
_LESSONS = """query ($scope: String, $filter: MemoryFilter, $limit: Int!) {
    episodeSummary(scope: $scope, filter: $filter, limit: $limit) { lessons { name } } }"""
_WIDTH = 300


class RecordOutcome(Tool):
    """Record how a task went, once it has succeeded or failed: what was attempted, the steps taken
    and any lesson. recall finds it when a similar task comes up, and reflect learns from many."""

    name = "record_outcome"
    hints = ADDS

    task: str = Field(description="What was attempted.")
    outcome: Annotated[Literal["success", "partial", "failure"], ANY_CASE] = Field(
        description="How it ended."
    )
    task_type: str | None = Field(None, description="A word for tasks like it, such as 'deploy'.")
    actions: Strings | None = Field(
        None, description="The steps in order, by short names that you reuse, such as 'run_tests'."
    )
    lessons: Strings | None = Field(None, description="What to repeat or avoid next time.")
    tags: Strings | None = Field(None, description="Labels to filter by.")
    duration_seconds: float | None = Field(None, description="How long it took.")

    async def run(self, api: Api) -> str:
        episode = {
            "task": self.task,
            "outcome": self.outcome.upper(),
            "taskType": self.task_type or None,
            "actions": [{"name": action} for action in self.actions or ()],
            "lessons": self.lessons,
            "tags": self.tags,
            "durationSeconds": self.duration_seconds,
        }
        (stored,) = (await api(_RECORD, episode=episode))["memories"]
        return f"Recorded with id {shown_id(stored['id'])}"


class Reflect(Tool):
    """Learn from the outcomes recorded so far: which actions go with success or failure, what
    recurs or has changed, and the commonest lessons. Use it before a kind of task that has failed
    before, or when asked what works."""

    name = "reflect"

    task_type: str | None = Field(None, description="Only tasks of this type.")
    tags: Strings | None = Field(None, description="Only outcomes with all of these tags.")
    since: Time | None = Field(None, description="From this ISO date or time.")
    before: Time | None = Field(None, description="Before this ISO date or time.")
    limit: int = Field(5, ge=1, le=20, description="The most findings, and the most lessons.")

    async def run(self, api: Api) -> str:
        filter = {
            "taskTypes": [self.task_type] if self.task_type else None,
            "tags": self.tags or None,
            "since": self.since,
            "before": self.before,
        }
        # One more than is shown, which tells whether more follow.
        reflection, summary = await asyncio.gather(
            *(api(each, filter=filter, limit=self.limit + 1) for each in (_REFLECT, _LESSONS))
        )
        ended, insights = reflection["outcomes"], reflection["insights"]
        lessons = summary["lessons"]
        if not ended["count"]:
            return "No recorded outcomes match. record_outcome adds them."
        lines = [
            f"{counted(ended['count'], 'outcome')}: {ended['successes']:,} success, "
            f"{ended['partials']:,} partial, {ended['failures']:,} failure. {DATA_WARNING}"
        ]
        for insight in insights[: self.limit]:
            example = "".join(f" as in {shown_id(each['id'])}" for each in insight["evidence"])
            lines.append(f"Finding: {clipped(insight['text'], _WIDTH)}{example}")
        if not insights:
            lines.append("Nothing stands out from chance.")
        lines += [f"Lesson: {clipped(each['name'], _WIDTH)}" for each in lessons[: self.limit]]
        if max(len(insights), len(lessons)) > self.limit:
            lines.append("There are more: raise limit, or give a task_type.")
        return "\n".join(lines)
