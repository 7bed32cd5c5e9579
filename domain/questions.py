"""A query, as recall understands it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    text: str
    """The part that is embedded."""
    terms: dict[str, float]
    """Search terms and their weights."""
    months: list[tuple[int, int | None]]
    """Each month that it names, with the year if given."""
    first_person: bool
    about_past: bool
