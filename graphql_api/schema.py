"""The schema, put together from each feature's part."""

import strawberry
from graphql import GraphQLError
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext

from graphql_api.core.errors import classify
from graphql_api.core.keys import KeyMutations, KeyQueries
from graphql_api.core.scalars import SCALARS
from graphql_api.documents.documents import DocumentMutations, EntryQueries, LayerQueries
from graphql_api.documents.sessions import SessionMutations, SessionQueries
from graphql_api.documents.summaries import SummaryMutations, SummaryQueries
from graphql_api.erasure.erasure import ErasureMutations
from graphql_api.erasure.retention import RetentionMutations, RetentionQueries
from graphql_api.events.activation import ActivationSubscriptions
from graphql_api.events.events import EventMutations, EventQueries, EventSubscriptions
from graphql_api.events.reports import EventReportQueries
from graphql_api.extensions import (
    Bookmarked,
    BookmarkMutations,
    ForgetfulExecutor,
    Observer,
    Redacting,
)
from graphql_api.guard import Guard
from graphql_api.knowledge.assertions import AssertionMutations
from graphql_api.knowledge.entities import CommunityQueries, EntityMutations, EntityQueries
from graphql_api.knowledge.facts import FactQueries
from graphql_api.knowledge.lineage import LineageMutations, LineageQueries
from graphql_api.knowledge.temporal_facts import ProfileQueries, TemporalFactQueries
from graphql_api.knowledge.vocabulary import VocabularyMutations, VocabularyQueries
from graphql_api.learning.associations import AssociationQueries
from graphql_api.learning.feedback import FeedbackMutations
from graphql_api.memories.memories import MemoryQueries, ScopeQueries
from graphql_api.memories.models import EmbeddingQueries
from graphql_api.memories.remember import RememberMutations
from graphql_api.operations.integrity import IntegrityMutations, IntegrityQueries
from graphql_api.operations.maintenance import MaintenanceMutations, MaintenanceQueries
from graphql_api.recall.context import PromptContextQueries
from graphql_api.recall.recall import RecallQueries
from graphql_api.tasks.episode_summary import EpisodeSummaryQueries
from graphql_api.tasks.episodes import EpisodeMutations, EpisodeQueries
from graphql_api.tasks.procedures import ProcedureMutations, ProcedureQueries
from graphql_api.tasks.reflection import ReflectionQueries
from graphql_api.tasks.slots import (
    CheckpointMutations,
    CheckpointQueries,
    SlotMutations,
    SlotQueries,
)
from graphql_api.tasks.working_memory import WorkingMemoryMutations, WorkingMemoryQueries
from graphql_api.transfer.imports import ImportMutations, ImportQueries


@strawberry.type(description="Reading. The tenant comes from the key.")
class Query(
    KeyQueries,
    ImportQueries,
    EmbeddingQueries,
    EventQueries,
    EventReportQueries,
    ScopeQueries,
    IntegrityQueries,
    MaintenanceQueries,
    RetentionQueries,
    AssociationQueries,
    VocabularyQueries,
    LineageQueries,
    TemporalFactQueries,
    FactQueries,
    ProfileQueries,
    CommunityQueries,
    EntityQueries,
    WorkingMemoryQueries,
    SlotQueries,
    CheckpointQueries,
    SessionQueries,
    SummaryQueries,
    EpisodeSummaryQueries,
    EpisodeQueries,
    ProcedureQueries,
    ReflectionQueries,
    EntryQueries,
    LayerQueries,
    MemoryQueries,
    PromptContextQueries,
    RecallQueries,
):
    pass


@strawberry.type(description="Writing. Nothing that writes reaches an ancestor of its scope.")
class Mutation(
    KeyMutations,
    BookmarkMutations,
    ImportMutations,
    VocabularyMutations,
    LineageMutations,
    AssertionMutations,
    EntityMutations,
    IntegrityMutations,
    MaintenanceMutations,
    RetentionMutations,
    ErasureMutations,
    FeedbackMutations,
    EventMutations,
    WorkingMemoryMutations,
    SlotMutations,
    CheckpointMutations,
    SessionMutations,
    SummaryMutations,
    EpisodeMutations,
    ProcedureMutations,
    DocumentMutations,
    RememberMutations,
):
    pass


@strawberry.type(description="Watching, over graphql-transport-ws. Each ends when its key does.")
class Subscription(EventSubscriptions, ActivationSubscriptions):
    pass


class _Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            classify(error)


schema = _Schema(
    Query,
    Mutation,
    Subscription,
    extensions=[Observer, Guard, Bookmarked, Redacting],
    execution_context_class=ForgetfulExecutor,
    config=StrawberryConfig(scalar_map=SCALARS),
)
