"""Tools for working memory's slots."""

import json
from typing import Annotated

from pydantic import Field, JsonValue, WithJsonSchema

from domain.prompt_layout import quoted
from synaptome.mcp_api import replies
from synaptome.mcp_api.arguments import Cursor, Limit, Offset
from synaptome.mcp_api.replies import PAGE_FIELDS, Node, clipped
from synaptome.mcp_api.tool import DESTROYS, Api, Tool
from synaptome.wording import counted

_SET = """mutation ($scope: String, $key: String!, $value: JSON!, $ttl: Int) {
    setSlot(scope: $scope, key: $key, value: $value, ttlSeconds: $ttl) { expiresAt } }"""
_DELETE = "mutation ($scope: String, $key: String!) { deleteSlot(scope: $scope, key: $key) }"
_GET = "query ($scope: String, $key: String!) { slot(scope: $scope, key: $key) { value } }"
_LIST = f"""query ($scope: String, $first: Int!, $after: String) {{
    slots(scope: $scope, first: $first, after: $after) {{
        totalCount {PAGE_FIELDS} nodes {{ key value }} }} }}"""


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
