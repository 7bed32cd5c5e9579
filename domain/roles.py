"""Who is speaking. Compare the names of roles in lower case."""

from enum import Enum

DEFAULT_SPEAKER = "user"
"""Whose a memory without a speaker is."""
USERS = frozenset({"user", "human"})
MACHINES = frozenset(
    {
        "assistant",
        "ai",
        "bot",
        "chatbot",
        "model",
        "system",
        "agent",
        "tool",
    }
) | {"chatgpt", "claude", "copilot"}
BYSTANDERS = frozenset({"system", "tool"})
"""They have turns in a conversation, but "you" never means them."""


class Voice(Enum):
    """Whose words a text is. Only a person can tell what is true of people."""

    PERSON = "person"
    MACHINE = "machine"
    DOCUMENT = "document"
    """One with no speaker, whose "I" is an unknown author."""


def voice_of(speaker: str | None) -> Voice:
    return Voice.MACHINE if (speaker or "").strip().lower() in MACHINES else Voice.PERSON
