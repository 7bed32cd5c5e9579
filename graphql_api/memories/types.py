"""A memory, and the types that it leads to and that lead back to it."""

from datetime import datetime
from typing import Annotated, Any

import strawberry
from strawberry import ID, argument, field
from strawberry.scalars import JSON
from strawberry.utils.str_converters import to_camel_case

from domain.core.scopes import Scope, View
from domain.knowledge.changes import MOST_SUCCESSORS
from domain.knowledge.claims import FactType
from domain.knowledge.entities import Entity as StoredEntity
from domain.knowledge.facts import Fact as StoredFact
from domain.knowledge.lineage import MemoryType
from domain.learning.associations import Community as StoredCommunity
from domain.memories import memories as domain
from domain.memories.kinds import Author, MemoryKind
from domain.memories.memories import ChangeType
from domain.memories.messages import Message, Role
from domain.memories.vitals import MemoryTier, RetentionState
from domain.tasks.episodes import Episode as StoredEpisode
from domain.tasks.episodes import Outcome, Outcomes
from graphql_api.core.arguments import After, First
from graphql_api.core.connections import Connection, connection
from graphql_api.core.context import Info
from graphql_api.core.copying import copy_as
from graphql_api.core.resolver import resolver
from graphql_api.core.scalars import expose
from graphql_api.learning.reputation import Reputation
from graphql_api.memories.parts import DateSpan, MessagePart
from graphql_api.tasks.episode_summary import OutcomeCounts
from services.knowledge import changes, consolidation, entities, facts
from services.learning import associations, feedback
from services.memories import generated, memories
from services.tasks import procedures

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
    vitals: strawberry.Private[RetentionState]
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
    async def facts(self, info: Info, first: First = 20, after: After = None) -> "Connection[Fact]":
        window = info.context.caller.window("facts", first, after)
        return connection(await info.context.load(facts.of_memories, self.id, window), Fact.of)

    @resolver("The memories that it was generated from, the oldest first.")
    async def sources(
        self, info: Info, first: First = 20, after: After = None
    ) -> "Connection[Memory]":
        window = info.context.caller.window("sources", first, after)
        return connection(await info.context.load(generated.sources, self.id, window), Memory.of)

    @resolver("Its task, actions and outcome, if it was recorded as an episode.")
    def episode(self) -> "Episode | None":
        recorded = self.kind is MemoryKind.EPISODE and self.content.details
        return Episode.of(self.stored) if recorded else None

    @resolver("Its trigger, steps and outcomes, if it is a procedure.")
    def procedure(self) -> "Procedure | None":
        return Procedure.of(self.stored, None) if self.kind is MemoryKind.PROCEDURE else None

    @resolver("The memory that it is part of.")
    async def parent(self, info: Info) -> "Memory | None":
        window = info.context.caller.window("ancestors", 1, None)
        found = (await info.context.load(memories.ancestors, self.id, window)).items
        return Memory.of(found[0]) if found else None

    @resolver("Its parent, that one's parent, and so on.")
    async def ancestors(
        self, info: Info, first: First = 20, after: After = None
    ) -> "Connection[Memory]":
        window = info.context.caller.window("ancestors", first, after)
        return connection(await info.context.load(memories.ancestors, self.id, window), Memory.of)

    @resolver("The memories whose parent it is, the oldest first.")
    async def children(
        self, info: Info, first: First = 20, after: After = None
    ) -> "Connection[Memory]":
        window = info.context.caller.window("children", first, after)
        return connection(await info.context.load(memories.children, self.id, window), Memory.of)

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
    ) -> "Connection[Entity]":
        window = info.context.caller.window("entities", first, after)
        return connection(await info.context.load(entities.of_memories, self.id, window), Entity.of)


@strawberry.type(description="A person, place or thing that memories of one scope mention.")
class Entity:
    id: ID = field(description="Made from its fullest name, so it changes if a fuller one comes.")
    scope: str = field(description="The scope that holds it.")
    name: str = field(description="Its fullest name, as most memories write it.")
    aliases: list[str] = field(description="Its other names.")
    type: str = field(description="Such as PERSON, ORG, PLACE, CODE or CONCEPT, or a caller's own.")

    @staticmethod
    def of(entity: StoredEntity) -> "Entity":
        return copy_as(Entity, entity)

    @resolver("The memories that mention it, the newest first.")
    async def memories(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Memory]:
        window = info.context.caller.window("memories", first, after)
        return connection(await info.context.load(entities.memories_of, self.id, window), Memory.of)

    @resolver("The entities of its scope whose names mean nearly the same, the closest first.")
    async def similar(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection["SimilarEntity"]:
        window = info.context.caller.window("similar", first, after)
        return connection(
            await info.context.load(consolidation.similar, self.id, window),
            lambda pair: SimilarEntity(entity=Entity.of(pair[0]), similarity=pair[1]),
        )

    @resolver("The community that it belongs to, if any.")
    async def community(self, info: Info) -> "Community | None":
        found = await info.context.load(associations.of_entities, self.id)
        return Community.of(found) if found else None


@strawberry.type(description="An entity that is similar to another.")
class SimilarEntity:
    entity: Entity = field(description="The entity.")
    similarity: float = field(description="Up to 1. Unrelated texts score about 0.")


@strawberry.type(description="Entities that are associated more with each other than with others.")
class Community:
    home: strawberry.Private[Scope]
    id: ID = field(description="It lasts while most of the members stay together.")
    scope: str = field(description="The scope that holds it.")
    size: int = field(description="How many members it has: two or more.")

    @staticmethod
    def of(community: StoredCommunity) -> "Community":
        scope = community.scope
        return Community(home=scope, id=ID(community.id), scope=scope.path, size=community.size)

    @resolver("Its entities, those with the most associations inside it first.")
    async def members(
        self, info: Info, first: First = 20, after: After = None
    ) -> "Connection[Entity]":
        window = info.context.caller.window("members", first, after)
        page = await info.context.load(associations.members, self.id, self.home, window)
        return connection(page, Entity.of)


expose(
    FactType,
    "What sort of fact it is.",
    PREFERENCE="What someone likes or dislikes.",
    CAPABILITY="What someone or something can do.",
    RELATIONSHIP="How it stands to a person, place or thing.",
    PROCEDURE="How something is done.",
    DEFINITION="What something is.",
    PATTERN="What happens habitually.",
)


@strawberry.type(description="A state that holds for a time, such as where someone lives.")
class Fact:
    id: ID = field(description="Made from its subject, predicate and object.")
    scope: str = field(description="The scope that holds it.")
    subject: str = field(description="The name of the entity that it is about.")
    subject_id: ID = field(description="That entity's id.")
    predicate: str = field(description="In snake case, and the same for paraphrases: 'lives_in'.")
    object: str = field(
        description="As written, without a leading article or preposition: 'Porto', 'green apples'."
    )
    object_id: ID | None = field(description="The object's id, if it is an entity.")
    negated: bool = field(description="True when it says that this is not so.")
    sentence: str = field(
        description="The fact in words, or the statement that made it, in quotation marks."
    )
    type: FactType = field(description="What sort of fact it is.")
    confidence: float = field(
        description="From 0 to 1. It rises with each source, and decays while none restates it."
    )
    support: int = field(description="How many memories and assertions state it.")
    valid_from: datetime | None = field(description="When it began to hold. Null when nobody said.")
    valid_to: datetime | None = field(description="When it stopped. Null while it holds.")
    learned_at: datetime = field(description="When its first source was stored.")
    closed_at: datetime | None = field(description="When we learned of `validTo`.")
    retracted_at: datetime | None = field(description="When a caller said that it was never so.")
    asserted: bool = field(description="A caller asserted it, so no extracted fact can close it.")
    authoritative: bool = field(description="Scopes below can't shadow it.")
    distilled: bool = field(description="Enough memories, said long enough ago, repeat it.")
    by_llm: bool = field(description="Only the configured LLM found it, and it may be wrong.")

    @staticmethod
    def of(fact: StoredFact) -> "Fact":
        inner = ("position", "statement", "article")
        shown = {name: value for name, value in vars(fact).items() if name not in inner}
        shown.update(scope=fact.scope.path, sentence=fact.sentence)
        return Fact(**shown)

    @resolver("The memories that state it, the newest first.")
    async def sources(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[Memory]:
        window = info.context.caller.window("memories", first, after)
        return connection(await info.context.load(facts.sources, self.id, window), Memory.of)


@strawberry.type(description="One thing that an agent did.")
class Action:
    name: str = field(description="As given.")
    arguments: JSON | None = field(description="As given.")


@strawberry.type(description="An attempt at a task.")
class Episode:
    id: ID = field(description="Its memory's id.")
    task: str = field(description="What was attempted.")
    task_type: str | None = field(description="The caller's name for tasks like it.")
    actions: list[Action] = field(description="What was done, in order.")
    outcome: Outcome = field(description="How it ended.")
    duration_seconds: float | None = field(description="How long it took.")
    tokens: int | None = field(description="How many tokens it used.")
    lessons: list[str] = field(description="As given.")
    at: datetime = field(description="When it happened.")
    memory: Memory = field(description="The memory that it is.")

    @staticmethod
    def of(memory: domain.Memory) -> "Episode":
        episode = memory.content.details
        assert isinstance(episode, StoredEpisode)
        return copy_as(
            Episode,
            episode,
            id=ID(memory.id),
            actions=[Action(**vars(action)) for action in episode.actions],
            duration_seconds=episode.seconds,
            at=memory.content.at,
            memory=Memory.of(memory),
        )


@strawberry.type(description="The steps to take when a trigger applies.")
class Procedure:
    seen_from: strawberry.Private[str | None]
    fared: strawberry.Private[Outcomes | None]
    id: ID = field(description="Its memory's id.")
    name: str = field(description="What it is called.")
    trigger: str = field(description="The situation that it is for.")
    steps: list[str] = field(description="What to do, in order.")
    task_type: str | None = field(description="The type of task that it is for.")
    learned: bool = field(description="True if it was made from episodes: its memory's `sources`.")
    memory: Memory = field(description="The memory that it is.")

    @staticmethod
    def of(
        memory: domain.Memory, seen_from: str | None, fared: Outcomes | None = None
    ) -> "Procedure":
        procedure = procedures.procedure_in(memory)
        return Procedure(
            seen_from=seen_from,
            fared=fared,
            id=ID(memory.id),
            name=procedure.name,
            trigger=procedure.trigger,
            steps=list(procedure.steps),
            task_type=procedure.task_type,
            learned=memory.content.author is not Author.CALLER,
            memory=Memory.of(memory),
        )

    @resolver(
        "Those recorded in its own scope, and in the scope that asks and that one's ancestors. "
        "A learned procedure also counts the latest episodes that took its steps."
    )
    async def outcomes(self, info: Info) -> OutcomeCounts:
        return OutcomeCounts.of(
            self.fared or await info.context.load(procedures.outcomes, self.id, self.seen_from)
        )
