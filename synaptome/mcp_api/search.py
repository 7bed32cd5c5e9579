"""Tools that search memories, look up facts, and count."""

import asyncio

from pydantic import Field

from domain.core.errors import InvalidInput
from domain.recall.context_layout import quoted
from synaptome.mcp_api import replies
from synaptome.mcp_api.replies import MEMORY_FIELDS, PAGE_FIELDS, Node, clipped, shown_id
from synaptome.mcp_api.tool import Api, Cursor, FilteredTool, Limit, Time, Tool
from synaptome.wording import counted, days_of

_RECALL = f"""query ($scope: String, $query: String!, $filter: MemoryFilter, $limit: Int!,
        $minScore: Float!, $after: String) {{
    recall(scope: $scope, query: $query, filter: $filter, limit: $limit, minScore: $minScore,
            after: $after) {{
        keywordOnly {PAGE_FIELDS} hits {{ score timesSaid passages {{ text uri heading }}
            memory {{ {MEMORY_FIELDS} }} }} }} }}"""
_CONTEXT = """query ($scope: String, $query: String!, $filter: MemoryFilter, $maxTokens: Int!) {
    context(scope: $scope, query: $query, filter: $filter, maxTokens: $maxTokens) {
        text omitted } }"""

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
        totalCount {PAGE_FIELDS}
        nodes {{ text type dated time when {{ start end }} source {{ id }} }}
    }} }}"""
_LONGEST_PLACE = 120
_MOMENTS = {"validFrom": "since", "validTo": "until", "retractedAt": "retracted"}

_STATS = """query ($scope: String, $reach: Reach!) { stats(scope: $scope, reach: $reach) {
    memories kinds { kind count } pending entities earliest latest } }"""
_FACT_COUNTS = "query ($scope: String) { factStats(scope: $scope) { holding closed } }"


class Recall(FilteredTool):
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
            passages, text = hit["passages"], hit["memory"]["text"]
            shown = (_passage(each, text, width // len(passages)) for each in passages)
            times = f" (said {hit['timesSaid']} times)" * (hit["timesSaid"] > 1)
            return f"{heading} score {hit['score']:.2f} {' '.join(shown)}{times}"

        title = f"Best first; get_memories reads one in full.{caveat}"
        return replies.page(title, found["hits"], found["pageInfo"], line)


def _passage(passage: Node, whole: str, width: int) -> str:
    places = (("in", passage["uri"]), ("under", passage["heading"]))
    words = [f"{word} {clipped(place, _LONGEST_PLACE)}" for word, place in places if place]
    words += ["excerpt"] * (passage["text"].strip() != whole.strip())
    return " ".join([*words, clipped(passage["text"], width)])


class GetContext(FilteredTool):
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
    clock = f" {event['time'][:5]}" if event["time"] else ""
    return f"{days_of(event)}{clock} {event['type'].lower()} {text} from memory {source}"


class GetMemoryStats(Tool):
    """See which scope this memory is, and how much it holds: memories by kind, their dates,
    entities and facts. Use it to check that memory works, or why a search found nothing."""

    name = "get_memory_stats"

    async def run(self, api: Api) -> str:
        own, seen, facts = await asyncio.gather(
            api(_STATS, reach="SCOPE"), api(_STATS, reach="ANCESTORS"), api(_FACT_COUNTS)
        )
        lines = [f"Scope: {quoted(api.scope)}", f"Memories: {own['memories']}"]
        lines += [f"  {each['kind'].lower()}: {each['count']}" for each in own["kinds"]]
        if own["earliest"]:
            lines.append(f"Said from {own['earliest'][:10]} to {own['latest'][:10]}")
        if own["pending"]:
            lines.append(f"Still being read by the models: {own['pending']}")
        if (inherited := seen["memories"] - own["memories"]) > 0:
            lines.append(f"Inherited from the scopes above: {inherited}")
        lines.append(f"Entities: {own['entities']}")
        lines.append(f"Facts: {facts['holding']} current, {facts['closed']} superseded")
        return "\n".join(lines)
