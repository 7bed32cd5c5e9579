"""The base of each layer's settings."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Fraction = Annotated[float, Field(ge=0, le=1)]
OpenFraction = Annotated[float, Field(ge=0.001, lt=1)]
Days = Annotated[float, Field(ge=0.001, le=36_500)]


class SettingsSection(BaseModel):
    """Frozen, and strict about names, so that a misspelt setting is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")
