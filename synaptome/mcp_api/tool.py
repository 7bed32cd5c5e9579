"""What a tool is."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from mcp.types import Tool as Listing
from mcp.types import ToolAnnotations
from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
)
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from domain.errors import InvalidInput

_MOST_FAULTS = 5

READS = ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False)
ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
DESTROYS = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False
)


Execute = Callable[[str, dict[str, Any], dict[str, Any]], Awaitable[tuple[dict[str, Any], int]]]
"""Takes a document, variables and extensions. Returns the data, and how much was redacted."""


@dataclass
class Api:
    """GraphQL for one tool call, in one scope. Calling it returns the operation's only field."""

    execute: Execute
    scope: str
    redacted: int = 0

    async def __call__(self, document: str, /, **variables: object) -> Any:
        variables = {"scope": self.scope, **variables}
        data, redacted = await self.execute(document, variables, {"redact": True})
        self.redacted += redacted
        return next(iter(data.values()))


class _PlainSchema(GenerateJsonSchema):
    """No titles or nulls: they cost tokens in every prompt, and some models refuse `anyOf`."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") is None:
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)


class Tool(BaseModel):
    """A subclass's docstring is what the model reads, and its fields are the arguments."""

    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    name: ClassVar[str]
    hints: ClassVar[ToolAnnotations] = READS

    @abstractmethod
    async def run(self, api: Api) -> str: ...

    @classmethod
    def listing(cls) -> Listing:
        schema = cls.model_json_schema(schema_generator=_PlainSchema)
        del schema["title"]
        return Listing(
            name=cls.name,
            title=cls.name.replace("_", " ").capitalize(),
            description=" ".join(schema.pop("description").split()),
            input_schema=schema,
            annotations=cls.hints,
        )

    @classmethod
    def given(cls, arguments: dict[str, Any]) -> Self:
        """A null stands for an argument that was left out."""
        try:
            return cls(**{name: value for name, value in arguments.items() if value is not None})
        except ValidationError as error:
            faults = [
                f"{'.'.join(map(str, fault['loc'])):.60}: {fault['msg']}"
                for fault in error.errors()[:_MOST_FAULTS]
            ]
            known = ", ".join(cls.model_fields) or "no arguments"
            raise InvalidInput(f"{'; '.join(faults)}. {cls.name} takes {known}") from None
