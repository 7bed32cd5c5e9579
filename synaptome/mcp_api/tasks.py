"""Tools for tasks: working memory, recording attempts, and learning from them."""

import asyncio
import json
from typing import Annotated, Literal

from pydantic import Field, JsonValue, WithJsonSchema

from domain.recall.context_layout import quoted
from synaptome.mcp_api import replies
from synaptome.mcp_api.replies import DATA_WARNING, PAGE_FIELDS, Node, clipped, shown_id
from synaptome.mcp_api.tool import (
    ADDS,
    ANY_CASE,
    DESTROYS,
    Api,
    Cursor,
    Limit,
    Offset,
    Strings,
    Time,
    Tool,
)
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

_SET = """mutation ($scope: String, $key: String!, $value: JSON!, $ttl: Int) {
    setSlot(scope: $scope, key: $key, value: $value, ttlSeconds: $ttl) { expiresAt } }"""
_DELETE = "mutation ($scope: String, $key: String!) { deleteSlot(scope: $scope, key: $key) }"
_GET = "query ($scope: String, $key: String!) { slot(scope: $scope, key: $key) { value } }"
_LIST = f"""query ($scope: String, $first: Int!, $after: String) {{
    slots(scope: $scope, first: $first, after: $after) {{
        totalCount {PAGE_FIELDS} nodes {{ key value }} }} }}"""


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


class SetWorkingMemory(Tool):
    """Keep the state of unfinished work under a key, such as a plan or the next step, so that it
    survives a restart or a shortened context. It replaces the key's value, expires, and is not
    found by recall. For lasting knowledge, use remember."""

    name = "set_working_memory"
    hints = DESTROYS

    key: str = Field(description="A short name, such as 'plan'.")
    # Any JSON is taken, but some clients refuse an argument without a type.
    value: Annotated[JsonValue, WithJsonSchema({"type": "string"})] = Field(
        description="What to keep. An empty string deletes the key."
    )
    ttl_seconds: int | None = Field(None, ge=1, description="How long it lasts. Default: a week.")

    async def run(self, api: Api) -> str:
        if self.value == "":
            return "Deleted." if await api(_DELETE, key=self.key) else "That key was not set."
        slot = await api(_SET, key=self.key, value=self.value, ttl=self.ttl_seconds)
        return f"Kept until {slot['expiresAt']}." if slot["expiresAt"] else "Kept."


class GetWorkingMemory(Tool):
    """Read what set_working_memory kept. Use it when you resume unfinished work."""

    name = "get_working_memory"

    key: str | None = Field(None, description="The key to read in full. Default: list them all.")
    offset: Offset = 0
    limit: Limit = 20
    cursor: Cursor = None

    async def run(self, api: Api) -> str:
        if self.key:
            if (slot := await api(_GET, key=self.key)) is None:
                return "That key is not set, or has expired."
            return replies.part(f"{clipped(self.key)} =", _text_of(slot), self.offset)
        found = await api(_LIST, first=self.limit, after=self.cursor or None)
        if not found["nodes"]:
            return "Working memory is empty."

        def line(slot: Node, width: int) -> str:
            return f"{quoted(slot['key'])} = {clipped(_text_of(slot), width)}"

        title = f"{counted(found['totalCount'], 'key')}; give one to read it in full."
        return replies.page(title, found["nodes"], found["pageInfo"], line)


def _text_of(slot: Node) -> str:
    value = slot["value"]
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
