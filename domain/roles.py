"""Speakers that are a role in a chat, and nobody's name. Compare them in lower case."""

DEFAULT_SPEAKER = "user"
"""Whose a memory without a speaker is."""
USERS = frozenset({"user", "human"})
MACHINES = frozenset({"assistant", "ai", "bot", "chatbot", "model", "system", "agent", "tool"})
BYSTANDERS = frozenset({"system", "tool"})
"""They have turns in a conversation, but "you" never means them."""
