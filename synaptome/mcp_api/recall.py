"""Tools that search."""

from pydantic import Field

from synaptome.mcp_api import replies
from synaptome.mcp_api.arguments import Cursor, Filtered, Limit
from synaptome.mcp_api.replies import MEMORY_FIELDS, PAGE_FIELDS, Node, clipped
from synaptome.mcp_api.tool import Api

_RECALL = f"""query ($scope: String, $query: String!, $filter: MemoryFilter, $limit: Int!,
        $minScore: Float!, $after: String) {{
    recall(scope: $scope, query: $query, filter: $filter, limit: $limit, minScore: $minScore,
            after: $after) {{
        keywordOnly {PAGE_FIELDS} hits {{ score excerpt memory {{ {MEMORY_FIELDS} }} }} }} }}"""
_CONTEXT = """query ($scope: String, $query: String!, $filter: MemoryFilter, $maxTokens: Int!) {
    context(scope: $scope, query: $query, filter: $filter, maxTokens: $maxTokens) {
        text omitted } }"""


class Recall(Filtered):
    """Search long-term memory by meaning and by keyword, best first. Use it before you answer
    anything that may depend on earlier conversations: preferences, decisions, people, past errors.
    Each hit has an id and a score from 0 to 1; under 0.2 it is probably unrelated. A hit marked
    superseded states something that no longer holds."""

    name = "recall"

    query: str = Field(description="A question or some words. Names and dates in it count.")
    min_score: float = Field(0, ge=0, le=1, description="Leaves out hits that score less.")
    limit: Limit = 8
    cursor: Cursor = None

    async def run(self, api: Api) -> str:
        found = await api(
            _RECALL,
            query=self.query,
            filter=self.filter,
            limit=self.limit,
            minScore=self.min_score,
            after=self.cursor or None,
        )
        caveat = " Only keywords were searched, as the embedder is down." * found["keywordOnly"]
        if not found["hits"]:
            return f"No memories match.{caveat}"

        def line(hit: Node, width: int) -> str:
            heading = replies.memory_heading(hit["memory"], api.scope)
            partial = " excerpt" * (hit["excerpt"].strip() != hit["memory"]["text"].strip())
            return f"{heading} score {hit['score']:.2f}{partial} {clipped(hit['excerpt'], width)}"

        title = f"Best first; get_memories reads one in full.{caveat}"
        return replies.page(title, found["hits"], found["pageInfo"], line)


class GetContext(Filtered):
    """Get a briefing for a task: the user's standing instructions, their corrections, current facts
    and the relevant memories, within a token budget. Call it once at the start of a conversation or
    a new task. For one specific question, use recall."""

    name = "get_context"

    query: str = Field(description="The task or the user's request, in a sentence or two.")
    max_tokens: int = Field(1_000, ge=50, le=8_000, description="The budget.")

    async def run(self, api: Api) -> str:
        found = await api(_CONTEXT, query=self.query, filter=self.filter, maxTokens=self.max_tokens)
        lines = [found["text"]] if found["text"] else []
        if found["omitted"]:
            lines.append("There are more: raise max_tokens, or use recall.")
        return "\n".join(lines) or "Nothing in memory bears on this."
