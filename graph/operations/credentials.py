"""The stored properties in which callers' words, and so their credentials, can be."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from domain.core.scopes import Scope
from domain.knowledge.readings import Extraction
from graph.core.database import Database, Row, Transaction
from graph.core.transactions import LockedScope
from graph.knowledge.sources import READING, caption_of
from graph.tasks import workspaces
from graph.transfer.backup import reading

_TEXTS = ("text", "reason", "title", "answer")
_NAMES = ("speaker", "session", "agentId", "runId", "externalId", "changedBy")
_JSON = ("metadata", "details", "data", "givenEntities")
_OTHERS = ("tags", "caption", "name", "key", "versioned", "reading", "workspace")
_CAPTION_CHARACTERS = 80


class Cleaner(Protocol):
    def text(self, text: str) -> str: ...
    def name(self, name: str) -> str: ...
    def data(self, value: Any, key: str = "") -> Any: ...
    def assertion(self, reading: Extraction) -> Extraction: ...


@dataclass(frozen=True)
class CredentialHolder:
    """`node` is its id in Neo4j, and `id` the one that users know it by, or its memory's."""

    tenant: str
    scope: Scope
    label: str
    node: str
    id: str
    properties: Row

    def changes(self, clean: Cleaner) -> Row:
        """The properties that cleaning changes, as it leaves them."""
        old = {name: value for name, value in self.properties.items() if value is not None}
        new: dict[str, Any] = {name: clean.text(old[name]) for name in _TEXTS if name in old}
        new |= {name: clean.name(old[name]) for name in _NAMES if name in old}
        new |= {name: _in_json(old[name], clean.data) for name in _JSON if name in old}
        if "tags" in old:
            new["tags"] = [clean.text(clean.name(tag)) for tag in old["tags"]]
        if self.label in ("Event", "Checkpoint") and "name" in old:
            new["name"] = clean.text(old["name"])
        if self.label == "Slot":
            version, value = old["versioned"]
            new["versioned"] = [version, _in_json(value, lambda v: clean.data(v, old["key"]))]
        if self.label == "Assertion":
            if (
                cleaned := clean.assertion(given := READING.validate_json(old["reading"]))
            ) != given:
                new["reading"] = READING.dump_json(cleaned, exclude_defaults=True).decode()
                new["caption"] = caption_of(cleaned)
        elif "caption" in old and new.get("text", "") != old.get("text", ""):
            new["caption"] = new["text"].strip()[:_CAPTION_CHARACTERS]
        elif "caption" in old and self.label in ("Import", "Event"):
            new["caption"] = clean.text(old["caption"])
        return {name: value for name, value in new.items() if value != old[name]}


async def each_holder(database: Database, look: Callable[[CredentialHolder], None]) -> None:
    async def read(transaction: Transaction) -> None:
        names = [*_TEXTS, *_NAMES, *_JSON, *_OTHERS]
        async for row in transaction.stream("every_holder_of_words", names=names):
            if row["scope"]:  # Unless it was deleted meanwhile.
                look(_holder(row, names))

    await reading(database, read)


async def rewrite(locked: LockedScope, holders: Sequence[CredentialHolder], clean: Cleaner) -> None:
    """Cleans these nodes' texts. One that was written since it was read is left for a repeat."""
    await workspaces.lock(locked.transaction, {h.properties["workspace"] for h in holders} - {None})
    rows = [
        {"node": each.node, "new": new, "old": {name: each.properties[name] for name in new}}
        for each in holders
        if (new := each.changes(clean))
    ]
    await locked.run("rewrite_holders", rows=rows)


def _holder(row: Row, names: Sequence[str]) -> CredentialHolder:
    properties = dict(zip(names, row["values"], strict=True))
    scope = Scope.from_key(row["scope"])
    return CredentialHolder(
        row["tenant"], scope, row["label"], row["node"], str(row["id"]), properties
    )


def _in_json(stored: str, clean: Callable[[Any], Any]) -> str:
    value = json.loads(stored)
    return stored if (cleaned := clean(value)) == value else json.dumps(cleaned, ensure_ascii=False)
