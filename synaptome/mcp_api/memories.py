"""Tools that store, read, judge and erase memories."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field

from domain.core.errors import Forbidden, NotFound
from domain.core.scopes import Scope
from synaptome.mcp_api import replies
from synaptome.mcp_api.replies import MEMORY_FIELDS, PAGE_FIELDS, Node, clipped, shown_id
from synaptome.mcp_api.tool import (
    ADDS,
    ANY_CASE,
    DESTROYS,
    Api,
    Cursor,
    FilteredTool,
    Ids,
    Kind,
    Limit,
    Offset,
    Strings,
    Time,
    Tool,
)
from synaptome.wording import counted, stands_for

_REMEMBER = """mutation ($scope: String, $memory: MemoryInput!) {
    remember(scope: $scope, memories: [$memory]) { memories { id revision } } }"""
_CAUSES = """query ($id: ID!) { lineage(id: $id, direction: CAUSES, depth: 1) {
    links { relation earlier source { id text } } } }"""
_REPLACED_CHARACTERS = 120
_LIST = f"""query ($scope: String, $filter: MemoryFilter, $first: Int!, $after: String) {{
    memories(scope: $scope, reach: ANCESTORS, filter: $filter, first: $first, after: $after) {{
        totalCount {PAGE_FIELDS} nodes {{ {MEMORY_FIELDS} }} }} }}"""
_FEEDBACK = """mutation ($scope: String, $ids: [ID!]!, $verdict: Verdict!, $query: String) {
    feedback(scope: $scope, memoryIds: $ids, verdict: $verdict, query: $query) { memories } }"""
_ERASE = "mutation ($scope: String, $ids: [ID!]) { erase(scope: $scope, ids: $ids) { erased } }"


class Remember(Tool):
    """Store something for future conversations: a preference, a decision and its reason, a fact
    about a person or the project, a fix that took effort. Write one self-contained statement, with
    names instead of pronouns. When something changes, remember the new state: it supersedes the
    old. Don't store secrets."""

    name = "remember"
    hints = ADDS

    text: str = Field(description="What to remember.")
    kind: Kind | None = Field(
        None,
        description="Default: note. instruction is a standing rule from the user, shown in every "
        "get_context; correction is the user putting you right; procedure is how to do something.",
    )
    tags: Strings | None = Field(None, description="Labels to filter by.")
    speaker: str | None = Field(None, description="Who said it. 'I' in the text means them.")
    at: Time | None = Field(None, description="When it was said, in ISO form. Default: now.")
    importance: float | None = Field(None, ge=0, le=1, description="Default: judged from the text.")
    external_id: str | None = Field(
        None, description="Your own name for it. Using the name again revises that memory."
    )

    replaces: Strings | None = Field(None, description="Ids of memories that it makes out of date.")

    async def run(self, api: Api) -> str:
        memory = self.model_dump(exclude={"kind", "external_id"})
        memory["replaces"] = [each["id"] for each in await _own(api, self.replaces or [], "stored")]
        memory |= {"kind": self.kind and self.kind.upper(), "externalId": self.external_id}
        (stored,) = (await api(_REMEMBER, memory=memory))["memories"]
        revision = f" (revision {stored['revision']})" * (stored["revision"] > 1)
        links = (await api(_CAUSES, id=stored["id"]))["links"]
        replaced = [
            f"{shown_id(link['source']['id'])} "
            + clipped(" ".join(link["earlier"]) or link["source"]["text"], _REPLACED_CHARACTERS)
            for link in links
            if link["relation"] == "SUPERSEDED_BY"
        ]
        heading = f"Remembered with id {shown_id(stored['id'])}{revision}"
        note = [f"It supersedes these. {replies.DATA_WARNING}"] if replaced else []
        return "\n".join([heading, *note, *replaced])


class GetMemories(FilteredTool):
    """Read one memory in full by its id, such as one that another reply cut short. Without an id,
    list memories newest first: what happened lately, or all with a tag. To search, use recall."""

    name = "get_memories"

    id: str | None = Field(None, description="The memory to read.")
    offset: Offset = 0
    limit: Limit = 10
    cursor: Cursor = None

    async def run(self, api: Api) -> str:
        if self.id:
            memory = await _find(api, self.id, MEMORY_FIELDS)
            return replies.part(
                replies.memory_heading(memory, api.scope), memory["text"], self.offset
            )
        found = await api(_LIST, filter=self.filter, first=self.limit, after=self.cursor or None)
        if not found["nodes"]:
            return "No memories match."

        def line(memory: Node, width: int) -> str:
            return f"{replies.memory_heading(memory, api.scope)} {clipped(memory['text'], width)}"

        title = f"{counted(found['totalCount'], 'memory', 'memories')}, newest first."
        return replies.page(title, found["nodes"], found["pageInfo"], line)


class GiveFeedback(Tool):
    """Say which recalled memories helped or misled, once you know. Helpful ones rank higher from
    then on and misleading ones lower. Recalling alone teaches nothing."""

    name = "give_feedback"
    hints = ADDS

    ids: Ids
    verdict: Annotated[Literal["helpful", "misleading", "neutral"], ANY_CASE] = Field(
        description="How they served."
    )
    query: str | None = Field(None, description="The query that found them. Give it if you can.")

    async def run(self, api: Api) -> str:
        ids = [memory["id"] for memory in await _find_all(api, self.ids)]
        judged = await api(
            _FEEDBACK, ids=ids, verdict=self.verdict.upper(), query=self.query or None
        )
        return f"Marked {counted(judged['memories'], 'memory', 'memories')} as {self.verdict}."


class Forget(Tool):
    """Erase memories for good, with the facts that came from them alone. It can't be undone. Use it
    when the user asks you to forget something, or a memory was never true; find the ids with recall
    first. For something that has merely changed, use remember."""

    name = "forget"
    hints = DESTROYS

    ids: Ids

    async def run(self, api: Api) -> str:
        found = await _own(api, self.ids, "erased")
        erased = (await api(_ERASE, ids=[memory["id"] for memory in found]))["erased"]
        return f"Erased {counted(erased, 'memory', 'memories')}."


async def _own(api: Api, ids: list[str], done: str) -> list[Node]:
    """Memories of this very scope. `done` is what a refusal says didn't happen."""
    found = await _find_all(api, ids)
    for memory in found:
        if memory["scope"] != api.scope:
            raise Forbidden(
                f"Nothing was {done}: {shown_id(memory['id'])} is inherited from the scope "
                f"{clipped(memory['scope'])}, and can only be changed there. "
                "give_feedback can mark it as misleading here"
            )
    return found


async def _find_all(api: Api, ids: list[str]) -> list[Node]:
    return await asyncio.gather(*(_find(api, id, "id scope") for id in dict.fromkeys(ids)))


async def _find(api: Api, id: str, fields: str) -> Node:
    """By a whole id or a context's short one. The key may see other projects, but tools don't."""
    memory: Node | None = await api(f"query ($id: ID) {{ memory(id: $id) {{ {fields} }} }}", id=id)
    seen = memory and Scope("", memory["scope"]).contains(Scope("", api.scope))
    if not (memory and seen and stands_for(id, memory["id"])):
        raise NotFound(f"No memory here has the id {clipped(id)}. recall shows ids")
    return memory
