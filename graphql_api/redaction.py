"""Tells a caller how many credentials were redacted, and keeps stored ones from a model."""

from collections.abc import Iterator
from typing import Any

from strawberry.extensions import SchemaExtension
from strawberry.types.graphql import OperationType

from services.redaction import Redactor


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
