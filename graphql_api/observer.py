"""Counts, times and logs each operation, whether it came by HTTP, WebSocket or MCP."""

import logging
import time
from collections.abc import Iterator

from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    OperationDefinitionNode,
    OperationType,
    get_operation_ast,
)
from strawberry.extensions import SchemaExtension

from domain.errors import InvalidInput, SetupError, SynaptomeError, Unavailable
from services.metrics import Metrics
from services.request_context import current_request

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
        subscribed = operation is not None and operation.operation is OperationType.SUBSCRIPTION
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
        """The document may be invalid: names may be unknown, and fragments may form a cycle."""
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
