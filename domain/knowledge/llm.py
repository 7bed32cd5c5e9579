"""The optional LLM: its settings, and how long to wait after it fails."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from pydantic import Field, model_validator

from domain.core.endpoints import EndpointSettings

_FIRST_PAUSE = timedelta(seconds=10)
_LONGEST_OUTAGE_PAUSE = timedelta(minutes=10)
_LONGEST_ITEM_PAUSE = timedelta(hours=6)


class LlmSettings(EndpointSettings):
    model: str | None = Field(None, description="The model to ask for. Needed with `url`.")
    timeout_seconds: float = Field(60, gt=0, le=3_600, description="For a whole request.")
    attempts: int = Field(6, ge=1, le=20, description="Tries at one item before it is given up.")
    input_characters: int = Field(
        12_000, ge=1_000, description="About the most stored text in one prompt."
    )
    reply_bytes: int = Field(256 * 2**10, ge=1_024, description="A longer reply is dropped.")
    facts: bool = Field(
        True, description="Whether it also reads each memory for facts, at one request for each."
    )

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if self.url and not self.model:
            raise ValueError("with a url, name the model too")
        return self


def pause_after(attempts: int) -> timedelta:
    """How long to wait before an item that has failed this often is tried again."""
    return min(_FIRST_PAUSE * (1 << 2 * (attempts - 1)), _LONGEST_ITEM_PAUSE)


@dataclass
class Backoff:
    """Keeps a server away from an endpoint that is failing, for longer each time."""

    until: datetime | None = None
    pause: timedelta = timedelta()

    def holds(self, now: datetime) -> bool:
        return self.until is not None and now < self.until

    def failed(self, now: datetime, retry_after: float) -> None:
        # Requests that were open together fail as one.
        if not self.holds(now):
            self.pause = min(max(2 * self.pause, _FIRST_PAUSE), _LONGEST_OUTAGE_PAUSE)
        until = now + max(self.pause, timedelta(seconds=retry_after))
        self.until = max(until, self.until or until)

    def answered(self) -> None:
        self.pause = timedelta()
