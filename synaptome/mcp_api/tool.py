"""What a tool is, and the arguments that several take."""

import json
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from mcp.types import Tool as Listing
from mcp.types import ToolAnnotations
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from domain.core.errors import InvalidInput

_MOST_FAULTS = 5

READS = ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False)
ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
DESTROYS = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False
)

Execute = Callable[[str, dict[str, Any], dict[str, Any]], Awaitable[tuple[dict[str, Any], int]]]
"""Takes a document, variables and extensions. Returns the data, and how much was redacted."""

_MOST_ITEMS = 50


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


def _as_list(value: object) -> object:
    """Models often send one item bare, or a list as a string of JSON."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(value), list):
            return parsed
    return [value]


def _checked_time(value: str) -> str:
    try:
        datetime.fromisoformat(value.upper())
    except ValueError:
        raise ValueError("write it like 2025-03-01 or 2025-03-01T09:30:00+01:00") from None
    return value


_AS_LIST = BeforeValidator(_as_list)
ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Strings = Annotated[list[str], _AS_LIST]
Time = Annotated[str, AfterValidator(_checked_time)]
Kind = Annotated[
    Literal[
        "note",
        "message",
        "document",
        "correction",
        "instruction",
        "episode",
        "procedure",
        "summary",
    ],
    ANY_CASE,
]
Ids = Annotated[
    list[str],
    Field(
        min_length=1,
        max_length=_MOST_ITEMS,
        description="Memory ids, as other tools showed them.",
        validation_alias=AliasChoices("ids", "id", "memory_ids", "memory_id"),
    ),
    _AS_LIST,
]
Limit = Annotated[int, Field(ge=1, le=_MOST_ITEMS, description="The most to return.")]
Cursor = Annotated[str | None, Field(description="From the last reply, for the next page.")]
Offset = Annotated[int, Field(ge=0, description="From the last reply, to read on in a long text.")]


class FilteredTool(Tool):
    kinds: Annotated[list[Kind], _AS_LIST] | None = Field(None, description="Any of these kinds.")
    tags: Strings | None = Field(None, description="All of these tags.")
    speakers: Strings | None = Field(None, description="Said by any of these.")
    since: Time | None = Field(None, description="Said at or after this ISO date or time.")
    before: Time | None = Field(None, description="Said before this ISO date or time.")

    @property
    def filter(self) -> dict[str, object]:
        return {
            "kinds": [kind.upper() for kind in self.kinds] if self.kinds else None,
            "tags": self.tags or None,
            "speakers": self.speakers or None,
            "since": self.since,
            "before": self.before,
        }
