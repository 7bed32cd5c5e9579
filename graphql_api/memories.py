"""Memories, and reading them."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON
from strawberry.utils.str_converters import to_camel_case

from domain import memories as domain
from domain.changes import MOST_SUCCESSORS
from domain.errors import InvalidInput
from domain.kinds import Author, MemoryKind
from domain.lineage import MemoryType
from domain.memories import ChangeType, Order
from domain.messages import Message, Role
from domain.scopes import Reach, View
from domain.vitals import MemoryTier, Vitals
from graphql_api.arguments import After, First, Reaching, ScopePath
from graphql_api.connections import Connection, connection
from graphql_api.context import Info
from graphql_api.dates import DateSpan
from graphql_api.filters import Filtering, filter_of
from graphql_api.messages import MessagePart
from graphql_api.reputation import Reputation
from graphql_api.resolver import resolver
from graphql_api.scalars import expose
from services import changes, entities, facts, feedback, generated, hierarchy, memories

if TYPE_CHECKING:
    from graphql_api.entities import Entity
    from graphql_api.episodes import Episode
    from graphql_api.facts import Fact
    from graphql_api.procedures import Procedure

expose(
    Author,
    "Who put it into words.",
    CALLER="A caller stored it.",
    RULES="Synaptome made it from its sources, with no LLM.",
    LLM="The configured LLM wrote it, and may be wrong.",
)
expose(
    ChangeType,
    "Why a memory changed.",
    UPDATE="Things changed.",
    CORRECTION="It was wrong.",
    ENRICHMENT="It was right, and more was added.",
)
expose(
    Order,
    "Which memories come first.",
    name="MemoryOrder",
    NEWEST_FIRST="Backwards in time.",
    OLDEST_FIRST="Forwards in time.",
    STRONGEST_FIRST="By their strength when the first page was read.",
    WEAKEST_FIRST="The reverse: what is about to fade comes first.",
)


@strawberry.interface(description="What a caller said about a memory.")
class MemoryContent:
    content: strawberry.Private[domain.Content]
    text: str = field(description="Exactly as given.")
    kind: MemoryKind = field(description="What sort of memory it is.")
    speaker: str | None = field(description="Who said it.")
    session: str | None = field(description="The conversation that it is part of.")
    at: datetime = field(description="When it was said, in the offset that was given.")
    tags: list[str] = field(description="As given.")
    metadata: JSON | None = field(description="As given.")
    importance: float | None = field(description="From 0 to 1. A revision's is as given.")
    salience: float | None = field(description="From 0 to 1. A revision's is as given.")
    decay_rate: float | None = field(description="Per day. A revision's is as given.")
    expires_at: datetime | None = field(description="When it stops being read.")
    agent_id: str | None = field(description="The agent that stored it.")
    run_id: str | None = field(description="The run that stored it.")
    indexed: bool = field(description="False if it is only kept: no recall finds it.")
    author: Author = field(description="Who put it into words.")

    @resolver("Its part in a chain of causes: given, or inferred from cues.")
    def type(self) -> MemoryType:
        return self.content.effective_type

    @resolver("Whose turn a message or correction is, if that was given.")
    def role(self) -> Role | None:
        details = self.content.details
        return details.role if isinstance(details, Message) else None

    @resolver("A message's structure, if that was given.")
    def parts(self) -> list[MessagePart]:
        details = self.content.details
        return (
            [MessagePart(**vars(p)) for p in details.parts] if isinstance(details, Message) else []
        )


def _content_fields(content: domain.Content) -> dict[str, Any]:
    shown = {
        name: value
        for name, value in vars(content).items()
        if name not in ("date_order", "entities", "type", "details")
    }
    return shown | {"tags": list(content.tags), "content": content}


@strawberry.type(description="An earlier content of a memory, and the change that replaced it.")
class Revision(MemoryContent):
    number: int = field(description="The first content is 1.")
    replaced_at: datetime = field(description="When it was replaced.")
    change_type: ChangeType = field(description="The type of that change.")
    changed_by: str | None = field(description="Who made that change, as the caller named them.")
    key_id: ID = field(description="The key that made that change.")
    reason: str | None = field(description="Why, as the caller said.")
    changed_fields: list[str] = field(description="The fields that the change gave new values.")

    @staticmethod
    def of(revision: domain.Revision) -> "Revision":
        return Revision(
            **_content_fields(revision.content),
            number=revision.number,
            replaced_at=revision.replaced_at,
            change_type=revision.change.type,
            changed_by=revision.change.by,
            key_id=ID(revision.key_id),
            reason=revision.change.reason,
            changed_fields=[to_camel_case(name) for name in revision.changed],
        )


@strawberry.type(description="Something that an agent was told.")
class Memory(MemoryContent):
    vitals: strawberry.Private[Vitals]
    stored: strawberry.Private[domain.Memory]
    importance: float = field(
        description="From 0 to 1: given or scored, and then moved by feedback and the jobs."
    )
    salience: float = field(description="How much it stands out, from 0 to 1.")
    decay_rate: float = field(description="How fast it fades, per day, at an importance of 0.5.")
    tier: MemoryTier = field(description="How settled it is.")
    pinned: bool = field(description="True if it is exempt from retention policies.")
    archived_at: datetime | None = field(description="Null unless it is archived.")
    id: ID = field(description="Unique in the tenant.")
    scope: str = field(description="The scope that holds it.")
    external_id: str | None = field(description="The caller's name for it, unique in its scope.")
    stored_at: datetime = field(description="When it was first stored.")
    updated_at: datetime = field(description="When its content last changed.")
    revision: int = field(description="1, and one more after each change.")
    pending: bool = field(
        description="True until the models have read it and the judge of changes has compared it "
        "with other memories. Keywords find it from the start."
    )
    dates: list[DateSpan] = field(description="The dates in the text, in order.")

    @staticmethod
    def of(memory: domain.Memory) -> "Memory":
        vitals = memory.vitals
        worth = vitals.endowment._replace(importance=vitals.importance)._asdict()
        return Memory(
            **_content_fields(memory.content) | worth,
            vitals=vitals,
            stored=memory,
            tier=vitals.tier,
            pinned=vitals.pinned,
            archived_at=vitals.archived_at,
            id=ID(memory.id),
            scope=memory.scope.path,
            external_id=memory.external_id,
            stored_at=memory.stored_at,
            updated_at=memory.updated_at,
            revision=memory.revision,
            pending=memory.pending,
            dates=[DateSpan.of(span) for span in memory.dates],
        )

    @resolver("From 1 towards 0, since it was stored, revised, unarchived or last helped.")
    def strength(
        self,
        info: Info,
        at: Annotated[datetime | None, argument(description="Default: now.")] = None,
    ) -> float:
        return self.vitals.strength(at or info.context.caller.now)

    @resolver("What feedback has said of it.")
    async def reputation(
        self,
        info: Info,
        scope: Annotated[
            str | None, argument(description="Where it was said. Default: the memory's scope.")
        ] = None,
    ) -> Reputation:
        found = await info.context.load(feedback.reputations, self.id, scope)
        return Reputation.of(found, info.context.caller.tuning.feedback)

    @resolver(
        "True when something that it says is out of date: a later memory of its scope replaced "
        "it, or a fact that it states was closed or retracted."
    )
    async def superseded(self, info: Info) -> bool:
        await info.context.caller.judged(View(self.stored.scope))
        return await info.context.load(changes.superseded, self.id)

    @resolver(f"The memories that replaced all or part of it: the {MOST_SUCCESSORS} latest.")
    async def superseded_by(self, info: Info) -> "list[Memory]":
        await info.context.caller.judged(View(self.stored.scope))
        return list(map(Memory.of, await info.context.load(changes.successors, self.id)))

    @resolver("The facts that it states, whether or not they still hold.")
    async def facts(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Annotated["Fact", strawberry.lazy("graphql_api.facts")]]:
        from graphql_api.facts import Fact

        window = info.context.caller.window("facts", first, after)
        return connection(await info.context.load(facts.of_memories, self.id, window), Fact.of)

    @resolver("The memories that it was generated from, the oldest first.")
    async def sources(
        self, info: Info, first: First = 20, after: After = None
    ) -> "Connection[Memory]":
        window = info.context.caller.window("sources", first, after)
        return connection(await info.context.load(generated.sources, self.id, window), Memory.of)

    @resolver("Its task, actions and outcome, if it was recorded as an episode.")
    def episode(self) -> Annotated["Episode", strawberry.lazy("graphql_api.episodes")] | None:
        from graphql_api.episodes import Episode

        recorded = self.kind is MemoryKind.EPISODE and self.content.details
        return Episode.of(self.stored) if recorded else None

    @resolver("Its trigger, steps and outcomes, if it is a procedure.")
    def procedure(self) -> Annotated["Procedure", strawberry.lazy("graphql_api.procedures")] | None:
        from graphql_api.procedures import Procedure

        return Procedure.of(self.stored, None) if self.kind is MemoryKind.PROCEDURE else None

    @resolver("The memory that it is part of.")
    async def parent(self, info: Info) -> "Memory | None":
        window = info.context.caller.window("ancestors", 1, None)
        found = (await info.context.load(hierarchy.ancestors, self.id, window)).items
        return Memory.of(found[0]) if found else None

    @resolver("Its parent, that one's parent, and so on.")
    async def ancestors(
        self, info: Info, first: First = 20, after: After = None
    ) -> "Connection[Memory]":
        window = info.context.caller.window("ancestors", first, after)
        return connection(await info.context.load(hierarchy.ancestors, self.id, window), Memory.of)

    @resolver("The memories whose parent it is, the oldest first.")
    async def children(
        self, info: Info, first: First = 20, after: After = None
    ) -> "Connection[Memory]":
        window = info.context.caller.window("children", first, after)
        return connection(await info.context.load(hierarchy.children, self.id, window), Memory.of)

    @resolver("The turn before it in its session.")
    async def previous(self, info: Info) -> "Memory | None":
        before, _ = await info.context.load(memories.adjacent, self.id)
        return Memory.of(before) if before else None

    @resolver("The turn after it in its session.")
    async def next(self, info: Info) -> "Memory | None":
        _, after = await info.context.load(memories.adjacent, self.id)
        return Memory.of(after) if after else None

    @resolver("Its earlier contents, the latest first.")
    async def revisions(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Revision]:
        window = info.context.caller.window("revisions", first, after)
        return connection(await info.context.load(memories.revisions, self.id, window), Revision.of)

    @resolver("The entities that it mentions, by name.")
    async def entities(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Annotated["Entity", strawberry.lazy("graphql_api.entities")]]:
        from graphql_api.entities import Entity

        window = info.context.caller.window("entities", first, after)
        return connection(await info.context.load(entities.of_memories, self.id, window), Entity.of)


@strawberry.type
class MemoryQueries:
    @resolver(
        "One memory, by `id` or by `externalId`. "
        "Null when it doesn't exist or the key may not see it."
    )
    async def memory(
        self,
        info: Info,
        id: Annotated[
            ID | None,
            argument(
                description="An id, or its first 8 or more characters. Unless those are "
                "hexadecimal, they can't end inside a number: `note-162` never finds `note-1620`."
            ),
        ] = None,
        external_id: Annotated[
            str | None, argument(description="The caller's name for it in `scope`.")
        ] = None,
        scope: ScopePath = None,
    ) -> Memory | None:
        if id is not None and external_id is None:
            found = await memories.by_id(info.context.caller, id)
        elif external_id is not None and id is None:
            found = await memories.by_external_id(info.context.caller, scope, external_id)
        else:
            raise InvalidInput("Give either id or externalId")
        return Memory.of(found) if found else None

    @resolver("Memories, archived or not, by when they were said or by their strength.")
    async def memories(
        self,
        info: Info,
        scope: ScopePath = None,
        reach: Reaching = Reach.SCOPE,
        filter: Filtering = None,
        order: Annotated[
            Order, argument(description="Which end comes first.")
        ] = Order.NEWEST_FIRST,
        first: First = 20,
        after: After = None,
    ) -> Connection[Memory]:
        caller = info.context.caller
        timed = order in (Order.NEWEST_FIRST, Order.OLDEST_FIRST)
        window = caller.window("memories" if timed else "strengths", first, after)
        page = await memories.list_memories(caller, scope, reach, filter_of(filter), order, window)
        return connection(page, Memory.of)
