"""How much one request may ask for."""

from pydantic import Field, PositiveFloat, PositiveInt

from domain.core.errors import LimitExceeded
from domain.core.settings import SettingsSection


class Limits(SettingsSection):
    body_bytes: PositiveInt = Field(
        16 * 2**20, description="A request body or a WebSocket message."
    )
    text_characters: PositiveInt = Field(1_000_000, description="A memory's text.")
    batch_items: PositiveInt = Field(1_000, description="Memories or texts in one call.")
    query_characters: PositiveInt = Field(32_000, description="A query, or a text to embed.")
    metadata_bytes: PositiveInt = Field(64 * 2**10, description="Metadata, as compact JSON.")
    metadata_levels: PositiveInt = Field(32, description="Nesting in metadata.")
    name_characters: PositiveInt = Field(
        512, description="A speaker, session, tag, id or other name."
    )
    list_items: PositiveInt = Field(
        200, description="Tags or entities on a memory, values in a filter, or patterns in a scope."
    )
    slot_bytes: PositiveInt = Field(
        256 * 2**10, description="A slot's value, a task's state or a scratchpad's entry, as JSON."
    )
    checkpoint_items: PositiveInt = Field(
        10_000, description="Slots and scratchpad entries in one checkpoint."
    )
    details_bytes: PositiveInt = Field(
        2**20, description="An episode's actions or a message's parts, as JSON."
    )
    episode_actions: PositiveInt = Field(1_000, description="An episode's actions.")
    reflected_episodes: PositiveInt = Field(
        50_000, description="The latest episodes that a reflection or a summary of them reads."
    )
    uri_segments: PositiveInt = Field(16, description="Segments in a document's URI.")
    page_size: PositiveInt = Field(200, description="Items in a page, or hits in a recall.")
    context_tokens: PositiveInt = Field(100_000, description="The `maxTokens` of a context.")
    document_levels: PositiveInt = Field(15, description="Nesting in a GraphQL document.")
    document_fields: PositiveInt = Field(1_000, description="Fields in a GraphQL document.")
    document_tokens: PositiveInt = Field(
        50_000, description="Tokens in a GraphQL document. Variables don't count."
    )
    variable_items: PositiveInt = Field(
        100_000, description="Items in all the lists of a request's variables, but for JSON values."
    )
    document_cost: PositiveInt = Field(
        50_000,
        description="Objects that an operation may return, with nested pages multiplied out. "
        "A top-level field counts as 500.",
    )
    socket_operations: PositiveInt = Field(
        100, description="Subscriptions and other operations open on one WebSocket."
    )
    scope_segments: PositiveInt = Field(8, description="Segments in a scope path.")
    scope_characters: PositiveInt = Field(512, description="A scope path.")
    operations: PositiveInt = Field(
        1_024, description="Operations that run or wait on one server. Each top-level field is one."
    )
    tenant_operations: PositiveInt = Field(256, description="One tenant's share of `operations`.")
    tenant_concurrency: PositiveInt = Field(
        40, description="One tenant's operations that run at once. The rest wait."
    )
    queue_seconds: PositiveFloat = Field(30, description="How long one waits for its turn.")
    query_seconds: PositiveFloat = Field(
        300, description="How long a query, an upload or one piece of an export may take."
    )
    write_seconds: PositiveFloat = Field(
        1_800, description="How long a mutation or one piece of an import may take."
    )
    subscriptions: PositiveInt = Field(10_000, description="Subscriptions on one server.")
    tenant_subscriptions: PositiveInt = Field(
        2_000, description="One tenant's share of `subscriptions`."
    )

    def check(self, limit: str, size: int, what: str) -> None:
        maximum: int = getattr(self, limit)
        if size > maximum:
            raise LimitExceeded(what, limit, maximum)
