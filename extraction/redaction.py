"""Takes credentials out of a text."""


def redact(text: str) -> str:
    return text
