"""The tool for what was extracted from memories: facts and dated events."""

from pydantic import Field

from domain.errors import InvalidInput
from synaptome.mcp_api import replies
from synaptome.mcp_api.arguments import Cursor, Limit, Time
from synaptome.mcp_api.replies import PAGE_FIELDS, Node, clipped, shown_id
from synaptome.mcp_api.tool import Api, Tool
from synaptome.wording import counted, days_of

_FACTS = f"""query ($scope: String, $entity: String, $query: String, $asOf: DateTime,
        $history: Boolean!, $first: Int!, $after: String) {{
    facts(scope: $scope, reach: ANCESTORS, entity: $entity, query: $query, asOf: $asOf,
            history: $history, first: $first, after: $after) {{
        totalCount {PAGE_FIELDS}
        nodes {{ sentence validFrom validTo retractedAt
            sources(first: 1) {{ nodes {{ id }} }} }} }} }}"""
_EVENTS = f"""query ($scope: String, $entity: String, $query: String, $first: Int!,
        $after: String) {{
    temporalFacts(scope: $scope, reach: ANCESTORS, entity: $entity, query: $query, first: $first,
            after: $after) {{
        totalCount {PAGE_FIELDS} nodes {{ text type dated when {{ start end }} source {{ id }} }}
    }} }}"""
_MOMENTS = {"validFrom": "since", "validTo": "until", "retractedAt": "retracted"}


class GetFacts(Tool):
    """Look up what is true of a person, project or thing: short facts drawn from memories, such as
    where someone works, with outdated ones left out. It can also give what held on a past date, how
    it changed, or a timeline of events. Not everything becomes a fact, so try recall too."""

    name = "get_facts"

    entity: str | None = Field(None, description="The name of who or what they are about.")
    query: str | None = Field(None, description="Words to look for, or a question.")
    as_of: Time | None = Field(None, description="What held at this ISO date. Default: now.")
    history: bool = Field(False, description="Also facts that no longer hold.")
    timeline: bool = Field(False, description="Dated events instead, for 'when did ...?'")
    limit: Limit = 20
    cursor: Cursor = None

    async def run(self, api: Api) -> str:
        if self.timeline and self.as_of:
            raise InvalidInput("as_of is for facts. For a timeline, put the date in query")
        found = await api(
            _EVENTS if self.timeline else _FACTS,
            entity=self.entity or None,
            query=self.query or None,
            asOf=self.as_of,
            history=self.history,
            first=self.limit,
            after=self.cursor or None,
        )
        noun, line = ("event", _event_line) if self.timeline else ("fact", _fact_line)
        if not found["nodes"]:
            return f"No {noun}s match. recall searches the memories themselves."
        title = f"{counted(found['totalCount'], noun)}."
        return replies.page(title, found["nodes"], found["pageInfo"], line)


def _fact_line(fact: Node, width: int) -> str:
    words = [clipped(fact["sentence"].removeprefix("“").removesuffix("”"), width)]
    words += [f"{word} {fact[field][:10]}" for field, word in _MOMENTS.items() if fact[field]]
    words += [f"from memory {shown_id(source['id'])}" for source in fact["sources"]["nodes"]]
    return " ".join(words)


def _event_line(event: Node, width: int) -> str:
    text, source = clipped(event["text"], width), shown_id(event["source"]["id"])
    return f"{days_of(event)} {event['type'].lower()} {text} from memory {source}"
