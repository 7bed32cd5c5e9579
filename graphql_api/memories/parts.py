"""The parts of a message, and the dates in a text."""

from datetime import date

import strawberry
from strawberry import field
from strawberry.scalars import JSON

from domain.knowledge import dates
from domain.memories import messages as domain
from domain.memories.messages import Message, PartType, Role
from graphql_api.core.scalars import expose

expose(
    PartType,
    "What a part of a message holds.",
    TEXT="Words, in `text`.",
    REASONING="The model's thinking, in `text`. It is kept, and not searched.",
    TOOL_CALL="A call of the tool `name`, with its arguments in `data`.",
    TOOL_RESULT="What the call `callId` returned, in `text` or `data`.",
    ATTACHMENT="A reference to a file or an image, in `uri`. It is never fetched.",
    DATA="Any JSON, in `data`.",
)


@strawberry.type(description="A part of a message.")
class MessagePart:
    type: PartType = field(description="What it holds.")
    text: str | None = field(description="Its words.")
    name: str | None = field(description="The tool's or the attachment's name.")
    call_id: str | None = field(description="Pairs a tool's result with its call.")
    data: JSON | None = field(description="Arguments, a result, or any other JSON.")
    uri: str | None = field(description="Where the attachment is.")
    media_type: str | None = field(description="Such as image/png.")
    failed: bool = field(description="True for a tool's error.")


@strawberry.input(description="A part of a message.")
class MessagePartInput:
    type: PartType = field(default=PartType.TEXT, description="What it holds.")
    text: str | None = field(default=None, description="Its words.")
    name: str | None = field(default=None, description="The tool's or the attachment's name.")
    call_id: str | None = field(default=None, description="Pairs a tool's result with its call.")
    data: JSON | None = field(default=None, description="Arguments, a result, or any other JSON.")
    uri: str | None = field(default=None, description="Where the attachment is.")
    media_type: str | None = field(default=None, description="Such as image/png.")
    failed: bool = field(default=False, description="True for a tool's error.")


def message_of(role: Role | None, parts: list[MessagePartInput] | None) -> Message | None:
    given = tuple(domain.MessagePart(**vars(part)) for part in parts or ())
    return Message(role=role, parts=given) if role or given else None


@strawberry.type(description="A range of days: 'in May 2024' is 2024-05-01 to 2024-06-01.")
class DateSpan:
    start: date = field(description="The first day.")
    end: date = field(description="The day after the last.")

    @staticmethod
    def of(span: dates.DateSpan) -> "DateSpan":
        return DateSpan(start=span.start, end=span.end)
