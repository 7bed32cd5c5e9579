"""The schema, put together from each feature's part."""

import strawberry
from graphql import GraphQLError
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext

from graphql_api.activation import ActivationSubscriptions
from graphql_api.assertions import AssertionMutations
from graphql_api.associations import AssociationQueries
from graphql_api.bookmarks import Bookmarked, BookmarkMutations
from graphql_api.checkpoints import CheckpointMutations, CheckpointQueries
from graphql_api.communities import CommunityQueries
from graphql_api.documents import DocumentMutations
from graphql_api.embedding import EmbeddingQueries
from graphql_api.entities import EntityMutations, EntityQueries
from graphql_api.entries import EntryQueries
from graphql_api.episode_summary import EpisodeSummaryQueries
from graphql_api.episodes import EpisodeMutations, EpisodeQueries
from graphql_api.erasure import ErasureMutations
from graphql_api.errors import classify
from graphql_api.event_reports import EventReportQueries
from graphql_api.events import EventMutations, EventQueries, EventSubscriptions
from graphql_api.executor import ForgetfulExecutor
from graphql_api.facts import FactQueries
from graphql_api.feedback import FeedbackMutations
from graphql_api.guard import Guard
from graphql_api.imports import ImportMutations, ImportQueries
from graphql_api.integrity import IntegrityMutations, IntegrityQueries
from graphql_api.keys import KeyMutations, KeyQueries
from graphql_api.layers import LayerQueries
from graphql_api.lineage import LineageMutations, LineageQueries
from graphql_api.maintenance import MaintenanceMutations, MaintenanceQueries
from graphql_api.memories import MemoryQueries
from graphql_api.observer import Observer
from graphql_api.procedures import ProcedureMutations, ProcedureQueries
from graphql_api.profiles import ProfileQueries
from graphql_api.prompt_context import PromptContextQueries
from graphql_api.recall import RecallQueries
from graphql_api.redaction import Redacting
from graphql_api.reflection import ReflectionQueries
from graphql_api.remember import RememberMutations
from graphql_api.retention import RetentionMutations, RetentionQueries
from graphql_api.scalars import SCALARS
from graphql_api.scopes import ScopeQueries
from graphql_api.sessions import SessionMutations, SessionQueries
from graphql_api.slots import SlotMutations, SlotQueries
from graphql_api.summaries import SummaryMutations, SummaryQueries
from graphql_api.temporal_facts import TemporalFactQueries
from graphql_api.vocabulary import VocabularyMutations, VocabularyQueries
from graphql_api.working_memory import WorkingMemoryMutations, WorkingMemoryQueries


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
