"""When the jobs run."""

from pydantic import Field, PositiveFloat

from domain.settings import Section


class JobSettings(Section):
    enabled: bool = Field(True, description="Whether this server runs the scheduled jobs.")
    pending_seconds: PositiveFloat = Field(
        2,
        description="How often to look for pending or expired memories, and stale vectors.",
    )
