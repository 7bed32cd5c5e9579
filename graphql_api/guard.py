"""What every operation passes through, whether it came by HTTP or by WebSocket."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSchema,
    GraphQLSyntaxError,
    get_operation_ast,
    parse,
    validate,
)
from strawberry.extensions import SchemaExtension
from strawberry.types.graphql import OperationType

from domain.core.errors import InvalidInput, LimitExceeded
from domain.core.limits import Limits
from graphql_api.core.context import Context
from graphql_api.cost import Meter
from services.core.admission import AdmittedRequest
from services.core.keys import admit
from services.resources import Caller, Resources

# Longer documents have their data inline, so they never come again.
_LONGEST_CACHED = 10_000


@dataclass
class Credentials:
    """A request or a socket. Strawberry fills `connection_params` from `connection_init`."""

    resources: Resources
    caller: Caller | None = None
    admission: AdmittedRequest | None = None
    connection_params: dict[str, Any] | None = None

    @property
    def headers(self) -> dict[str, Any]:
        return {name.lower(): value for name, value in (self.connection_params or {}).items()}

    @property
    def authorization(self) -> object:
        return self.headers.get("authorization")

    @asynccontextmanager
    async def admitted(self) -> AsyncIterator[tuple[Caller, AdmittedRequest]]:
        """Admits an operation. A request is in already, and a socket's key is checked each time."""
        if self.caller and self.admission:
            yield self.caller, self.admission
        else:
            async with admit(self.resources, self.headers) as admitted:
                yield admitted


class Guard(SchemaExtension):
    def on_parse(self) -> Iterator[None]:
        operation = self.execution_context
        limits = operation.context.resources.limits
        query = operation.query or ""
        try:
            read = _parse if len(query) <= _LONGEST_CACHED else _parse.__wrapped__
            document = read(query, limits.document_tokens)
            if document:
                meter = Meter(operation.schema._schema, document, limits)
                meter.check(operation.variables or {})
        except RecursionError:
            raise LimitExceeded(
                "The document's nesting", "document_levels", limits.document_levels
            ) from None
        operation.graphql_document = document
        yield

    def on_validate(self) -> Iterator[None]:
        operation = self.execution_context
        if operation.query and len(operation.query) <= _LONGEST_CACHED:
            operation.pre_execution_errors = _validate(operation.schema._schema, operation.query)
        yield

    async def on_execute(self) -> AsyncIterator[None]:
        operation = self.execution_context
        by_http = operation.context.caller is not None
        if by_http and operation.operation_type is OperationType.SUBSCRIPTION:
            raise InvalidInput("A subscription needs a WebSocket, with graphql-transport-ws")
        async with operation.context.admitted() as (caller, admission):
            admission.count(self._top_level_fields(caller.limits))
            operation.context = Context(caller)
            if operation.operation_type is OperationType.MUTATION:
                # Keys and tenants are written under no scope's lock.
                caller.database.check_takes_writes()
                admission.will_write()
                yield
            else:
                with caller.resources.admission.active_queries.query(caller.key.tenant):
                    yield

    def _top_level_fields(self, limits: Limits) -> int:
        operation = self.execution_context
        assert operation.graphql_document
        meter = Meter(operation.schema._schema, operation.graphql_document, limits)
        chosen = get_operation_ast(operation.graphql_document, operation.operation_name)
        return meter.distinct_fields(chosen.selection_set) if chosen else 1


@lru_cache(maxsize=256)
def _parse(query: str, max_tokens: int) -> DocumentNode | None:
    """Parses a document. None leaves a syntax error for Strawberry to report."""
    try:
        return parse(query, max_tokens=max_tokens)
    except GraphQLSyntaxError as error:
        if "nested too deeply" in error.message:
            raise RecursionError from None
        if "Parsing aborted" in error.message:
            raise LimitExceeded("The document's length", "document_tokens", max_tokens) from None
        return None


@lru_cache(maxsize=256)
def _validate(schema: GraphQLSchema, query: str) -> list[GraphQLError]:
    return validate(schema, parse(query))
