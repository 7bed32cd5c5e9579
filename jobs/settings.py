"""When the jobs run."""

from datetime import time

from pydantic import Field, PositiveFloat, PositiveInt

from domain.core.settings import SettingsSection


class JobSettings(SettingsSection):
    enabled: bool = Field(True, description="Whether this server runs the scheduled jobs.")
    pending_seconds: PositiveFloat = Field(
        2,
        description="How often to look for pending work, expired memories and failed indexes.",
    )
    light_minutes: PositiveFloat = Field(5, description="How often the light cycle runs.")
    heavy_at: time = Field(
        time(3), description="When the heavy cycle runs, in the server's time zone."
    )
    lease_seconds: PositiveFloat = Field(
        30, description="How long after a server dies another takes over its job."
    )
    runs_kept: PositiveInt = Field(20, description="Runs of each job that stay on record.")
