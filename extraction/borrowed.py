"""Finds the parts of a text that aren't the speaker's own words."""

import re


def borrowed_ranges(text: str) -> list[tuple[int, int]]:
    """Sorted ranges of characters in a whole memory. Takes linear time."""
    return [match.span() for match in re.finditer(r"```.*?(?:```|\Z)", text, re.DOTALL)]
