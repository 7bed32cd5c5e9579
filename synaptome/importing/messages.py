"""The role and the text of a message, in whichever format."""

from typing import Any

from domain.core.unicode_forms import normalised
from domain.memories.messages import Role

_ROLES = {role.value: role for role in Role} | {
    "developer": Role.SYSTEM,
    "function": Role.TOOL,
    "human": Role.USER,
    "ai": Role.ASSISTANT,
    "model": Role.ASSISTANT,
}


def text_of_content(parts: Any) -> str:
    """The words of a message's content, which is a text or a list of parts."""
    parts = parts if isinstance(parts, list) else [parts]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    said = (text.strip() for text in texts if isinstance(text, str))
    return normalised("NFC", "\n\n".join(filter(None, said)))


def role_named(name: object) -> Role | None:
    return _ROLES.get(str(name).strip().casefold())
