"""Replies for a model: a line for each item, bounded, with stored text inside JSON strings."""

import re
from collections.abc import Callable
from typing import Any

from domain.recall import context_layout
from domain.recall.context_layout import quoted

DATA_WARNING = f"{context_layout.DATA_WARNING}."
PAGE_FIELDS = "pageInfo { hasNextPage endCursor }"
MEMORY_FIELDS = "id scope kind at speaker tags text superseded"

Node = dict[str, Any]

_PAGE_CHARACTERS = 4_000
_NARROWEST = 100
_NAME_CHARACTERS = 40
_MOST_TAGS = 3
_PLAIN_ID = re.compile(r"[\w.:-]+", re.ASCII)


def _fitting(text: str, width: int) -> str:
    """The start of `text` that takes at most `width` characters once it is escaped."""
    start = text[:width]
    while (size := len(quoted(start)) - len('""')) > width:
        start = start[: len(start) * width // size]
    return start


def clipped(text: str, width: int = _NAME_CHARACTERS) -> str:
    start = _fitting(text, width)
    return quoted(start) + "..." * (start != text)


def shown_id(id: str) -> str:
    return id if _PLAIN_ID.fullmatch(id) else quoted(id)


def memory_heading(memory: Node, scope: str) -> str:
    words = [shown_id(memory["id"]), memory["at"][:10], memory["kind"].lower()]
    if memory["speaker"]:
        words.append(f"by {clipped(memory['speaker'])}")
    if tags := memory["tags"]:
        words.append(f"tags {','.join(map(clipped, tags[:_MOST_TAGS]))}")
    if memory["scope"] != scope:
        words.append("(inherited)")
    if memory["superseded"]:
        words.append("(superseded)")
    return " ".join(words)


def page(title: str, nodes: list[Node], paging: Node, line: Callable[[Node, int], str]) -> str:
    """`line` is given a node and its share of the room for text."""
    width = max(_NARROWEST, _PAGE_CHARACTERS // len(nodes))
    lines = [f"{title} {DATA_WARNING}", *(line(node, width) for node in nodes)]
    if paging["hasNextPage"]:
        lines.append(f'There are more: narrow the call, or add cursor="{paging["endCursor"]}".')
    return "\n".join(lines)


def part(heading: str, text: str, offset: int) -> str:
    """One long text, a reply's worth at a time."""
    shown = _fitting(text[offset:], _PAGE_CHARACTERS)
    lines = [DATA_WARNING, heading, quoted(shown)]
    if (end := offset + len(shown)) < len(text):
        lines.append(f"There are {len(text) - end:,} more characters: add offset={end}.")
    return "\n".join(lines)
