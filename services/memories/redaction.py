"""Takes credentials out of what a caller gives, and notes them so that a reply can count them."""

from dataclasses import replace
from typing import Any

from domain.documents.documents import Document
from domain.knowledge.entities import Mention
from domain.knowledge.readings import Extraction
from domain.memories.kinds import details_from_json, details_to_json
from domain.memories.memories import Change, Content
from extraction.text.names import key_of
from extraction.text.redaction import pseudonym, redact


class Redactor:
    """Of one operation. Unless it is `enabled`, it changes nothing."""

    def __init__(self, enabled: bool) -> None:
        self.enabled = enabled
        self.found: list[str] = []

    def count(self, start: int = 0) -> int:
        """The different credentials since `found` had this length."""
        return len(set(self.found[start:]))

    def text(self, text: str) -> str:
        return redact(text, self.found) if self.enabled else text

    def name(self, name: str) -> str:
        return pseudonym(name, self.found) if self.enabled else name

    def data(self, value: Any, key: str = "") -> Any:
        """Redacts JSON.

        A value is read with its key, since only the key may give a password away.
        """
        if not self.enabled:
            return value
        if isinstance(value, dict):
            return {self.name(name): self.data(child, name) for name, child in value.items()}
        if isinstance(value, list):
            return [self.data(child, key) for child in value]
        if not isinstance(value, str):
            return value
        prefix, value = f'{redact(key)}="', self.text(value)
        both = self.text(f'{prefix}{value}"') if key else ""
        return both[len(prefix) : -1] if both.startswith(prefix) and both.endswith('"') else value

    def content(self, content: Content) -> Content:
        if not self.enabled:
            return content
        if isinstance(details := content.details, Document):
            details = replace(details, uri=self.name(details.uri))
        else:
            details = details_from_json(
                content.kind, self.data(details_to_json(content.kind, details))
            )
        names: dict[str, Any] = {
            name: (given := getattr(content, name)) and self.name(given)
            for name in ("speaker", "session", "agent_id", "run_id")
        }
        return replace(
            content,
            text=self.text(content.text),
            tags=tuple(self.text(self.name(tag)) for tag in content.tags),
            metadata=self.data(content.metadata),
            details=details,
            entities=tuple(e for e in content.entities if "REDACTED" not in self.text(e.name)),
            **names,
        )

    def change(self, change: Change) -> Change:
        return replace(change, reason=change.reason and self.text(change.reason))

    def assertion(self, reading: Extraction) -> Extraction:
        """Redacts an assertion. An object is read with its predicate, which may be "password"."""
        names = {m.name: self.text(m.name) for c in reading.claims for m in (c.subject, c.object)}
        for claim in reading.claims:
            label = f"{names[claim.subject.name]} {claim.predicate.replace('_', ' ')}"
            names[claim.object.name] = self.data(claim.object.name, label)

        def cleaned(mention: Mention) -> Mention:
            name = names.get(mention.name, mention.name)
            return mention if name == mention.name else Mention(key_of(name), name, mention.type)

        claims = (
            replace(c, subject=cleaned(c.subject), object=cleaned(c.object)) for c in reading.claims
        )
        mentions = (each for each in reading.mentions if cleaned(each) == each)
        return replace(reading, mentions=tuple(mentions), claims=tuple(claims))
