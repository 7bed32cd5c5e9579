"""What wraps each operation besides the guard: metrics, the log, redaction and bookmarks."""

import logging
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

import strawberry
from graphql import (
    Executor,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    OperationDefinitionNode,
    get_operation_ast,
)
from strawberry.extensions import SchemaExtension
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.types.graphql import OperationType

from domain.core.errors import InvalidInput, SetupError, SynaptomeError, Unavailable
from graphql_api.core.context import Info
from graphql_api.core.resolver import resolver
from services.core.bookmarks import reading_after
from services.core.metrics import Metrics
from services.core.request_context import current_request
from services.memories.redaction import Redactor

_INTROSPECTION = ("__schema", "__type")

log = logging.getLogger(__name__)


class Observer(SchemaExtension):
    """It records the schema's own names, never a caller's operation name or alias."""

    def on_operation(self) -> Iterator[None]:
        metrics, started = self.execution_context.context.resources.metrics, time.perf_counter()
        if request := current_request():
            request.operations += 1
        interruption = None
        try:
            yield
        except BaseException as error:
            interruption = error
            raise
        finally:
            self._record(metrics, time.perf_counter() - started, interruption)

    def _record(self, metrics: Metrics, seconds: float, interruption: BaseException | None) -> None:
        context = self.execution_context
        document = context.graphql_document
        operation = get_operation_ast(document, context.operation_name) if document else None
        fields = self._root_fields(operation) if operation else []
        subscribed = operation is not None and operation.operation.value == "subscription"
        outcome = self._outcome(interruption, subscribed)
        for field in fields or ["none"]:
            metrics.operations.labels(field, outcome).inc()
        if fields and not subscribed:
            label = fields[0] if len(fields) == 1 else "several"
            metrics.operation_seconds.labels(label).observe(seconds)
        if log.isEnabledFor(logging.INFO):
            details = {
                "type": operation.operation.value if operation else None,
                "fields": fields,
                "outcome": outcome,
                "duration_ms": round(seconds * 1000, 2),
            }
            log.info("operation", extra={"details": details})

    def _outcome(self, interruption: BaseException | None, subscribed: bool) -> str:
        """The code of its first error. Strawberry keeps those of execution here too."""
        if errors := self.execution_context.pre_execution_errors:
            return str((errors[0].extensions or {}).get("code", InvalidInput.code))
        if isinstance(interruption, SynaptomeError):
            return interruption.code
        if isinstance(interruption, SetupError):
            return Unavailable.code
        if isinstance(interruption, Exception):
            return InvalidInput.code
        return "CANCELLED" if interruption and not subscribed else "OK"

    def _root_fields(self, operation: OperationDefinitionNode) -> list[str]:
        """Names an operation's root fields, even in an invalid document or a cycle of fragments."""
        context = self.execution_context
        assert context.graphql_document
        root = context.schema._schema.get_root_type(operation.operation)
        unspread = {
            node.name.value: node
            for node in context.graphql_document.definitions
            if isinstance(node, FragmentDefinitionNode)
        }
        selections, names = list(operation.selection_set.selections), set()
        for node in selections:
            if isinstance(node, FieldNode):
                names.add(node.name.value)
            elif isinstance(node, InlineFragmentNode):
                selections += node.selection_set.selections
            elif isinstance(node, FragmentSpreadNode) and node.name.value in unspread:
                selections += unspread.pop(node.name.value).selection_set.selections
        known = root.fields if root else {}
        return sorted(name for name in names if name in known or name in _INTROSPECTION)


class ForgetfulExecutor(StrawberryGraphQLCoreExecutionContext):
    def build_per_event_executor(self, payload: object) -> Executor[Any]:
        """Gives each event its own cache of fields, since a shared one would only grow."""
        executor = super().build_per_event_executor(payload)
        executor._relevant_sub_fields = {}
        return executor


class Redacting(SchemaExtension):
    """It follows the guard. A request with `extensions.redact` has its whole reply redacted."""

    _count = 0

    def on_execute(self) -> Iterator[None]:
        operation = self.execution_context
        redactor = operation.context.caller.redactor
        start = len(redactor.found)
        yield
        if operation.operation_type is OperationType.MUTATION:
            self._count = redactor.count(start)
        result = operation.result
        if (operation.operation_extensions or {}).get("redact") and result and result.data:
            result.data = Redactor(redactor.enabled).data(result.data)

    def get_results(self) -> dict[str, Any]:
        return {"redacted": self._count} if self._count else {}


@strawberry.type
class BookmarkMutations:
    @resolver(
        "Stands for every write so far, so put it after the operation's others. A query that "
        "passes it as the request's `extensions.bookmark` may be answered by any member of a "
        "Neo4j cluster that has caught up with it. Without one, the leader answers."
    )
    async def bookmark(self, info: Info) -> str:
        caller = info.context.caller
        return await caller.resources.bookmarks.latest(caller.database)


class Bookmarked(SchemaExtension):
    """It follows the guard, so that keys are always looked up on the leader."""

    async def on_execute(self) -> AsyncIterator[None]:
        operation = self.execution_context
        sealed = (operation.operation_extensions or {}).get("bookmark")
        if sealed is None or operation.operation_type is not OperationType.QUERY:
            yield
            return
        caller = operation.context.caller
        with reading_after(await caller.resources.bookmarks.opened(caller.database, sealed)):
            yield
