"""Marks of what was erased, by which an import knows not to bring it back.

Each is a hash. They are stored and exported, so none of them ever changes.
"""

from datetime import UTC, datetime

from domain.digests import digest


def of_memory(id: str, import_key: str | None = None, origin: str | None = None) -> list[str]:
    return [digest("memory", id), *of_record(import_key, origin)]


def of_record(import_key: str | None, origin: str | None) -> list[str]:
    """A record of a file is known by its content, and by its place even if that changes."""
    return [digest("record", each) for each in (import_key, origin) if each]


def of_revision(memory_id: str, number: int) -> str:
    return digest("revision", memory_id, number)


def of_assertion(words: str) -> str:
    return digest("assertion", words.casefold())


def of_question(text: str) -> str:
    return digest("question", text)


def of_session(id: str) -> str:
    return digest("session", id)


def of_working_item(key_or_number: str | int, written_at: datetime) -> str:
    return digest("item", key_or_number, written_at.astimezone(UTC).isoformat())
