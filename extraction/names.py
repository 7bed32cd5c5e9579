"""The key that makes two spellings of a name equal."""

from extraction.terms import fold


def key_of(name: str) -> str:
    """Depends on the name alone. Never blank for a name that isn't, and has no control character."""
    return fold(" ".join(name.split()))
