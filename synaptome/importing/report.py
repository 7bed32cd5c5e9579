"""The account of one import."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    added: int = 0
    revised: int = 0
    unchanged: int = 0
    erased: int = 0

    def add(self, added: int, revised: int = 0, unchanged: int = 0, erased: int = 0) -> None:
        self.added += added
        self.revised += revised
        self.unchanged += unchanged
        self.erased += erased


@dataclass(frozen=True)
class FileProblem:
    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.message}"


@dataclass
class Report:
    id: str | None = None
    """None if there is nothing to undo."""
    formats: Counter[str] = field(default_factory=Counter)
    """The number of files in each."""
    memories: Tally = field(default_factory=Tally)
    facts: Tally = field(default_factory=Tally)
    from_export: Counter[str] = field(default_factory=Counter)
    redacted: int = 0
    undated: int = 0
    pending: int = 0
    seconds_left: int | None = None
    left_out: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)
