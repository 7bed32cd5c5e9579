"""The background jobs, and the record of their runs."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum


class Cycle(Enum):
    LIGHT = "light"
    HEAVY = "heavy"


@dataclass(frozen=True)
class JobRun:
    """`seconds` is None until it ends. `error` is a kind of error, never its message."""

    started_at: datetime
    seconds: float | None = None
    error: str | None = None


@dataclass(frozen=True)
class Job:
    name: str
    running: bool
    runs: list[JobRun]
    """The latest first."""

    @property
    def last_success(self) -> datetime | None:
        """When the latest run on record that had no error ended."""
        for run in self.runs:
            if run.seconds is not None and run.error is None:
                return run.started_at + timedelta(seconds=run.seconds)
        return None
