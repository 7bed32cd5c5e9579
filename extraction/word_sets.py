"""How the rules write their lists of words."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
