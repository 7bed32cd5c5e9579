"""All settings. Flags outrank `SYNAPTOME_` variables, and those outrank the file."""

from dataclasses import fields
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from domain.core.errors import SetupError
from domain.core.limits import Limits
from domain.documents.layers import LayerSettings
from domain.documents.sessions import SessionSettings
from domain.documents.summaries import SummarySettings
from domain.erasure.marks import ErasureSettings
from domain.events.events import EventSettings
from domain.knowledge.consolidation import ConsolidationSettings
from domain.knowledge.llm import LlmSettings
from domain.learning.feedback import FeedbackSettings
from domain.learning.hebbian import EdgeSettings
from domain.memories.vitals import MemorySettings
from domain.operations.integrity import VerifySettings
from domain.recall.spreading import SpreadingSettings
from domain.tasks.experience import ExperienceSettings
from domain.tasks.working_memory import WorkingMemorySettings
from domain.tuning import FeatureSettings
from extraction.settings import EmbedderSettings, ExtractionSettings
from jobs.settings import JobSettings
from synaptome.local.cache import FetchSettings
from synaptome.local.neo4j_home import Neo4jSettings
from synaptome.settings_file import default_data, read_settings_file


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SYNAPTOME_",
        env_nested_delimiter="_",
        env_nested_max_split=1,
        env_ignore_empty=True,
        frozen=True,
    )

    data: Path = Field(
        default_factory=default_data,
        description="The data folder. Default: the user's data folder.",
    )
    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8740, ge=0, le=65535, description="The port to listen on; 0 for a free one.")
    allowed_hosts: list[str] = Field(
        [],
        description="Names that requests may use for this server, besides loopback's and `host`. "
        '`"*.example.com"` and `"*"` work.',
    )
    allowed_origins: list[str] = Field(
        [], description='Web origins whose pages may call it, such as `"https://app.example.com"`.'
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "warning", description="At `info`, the log has a line for each operation."
    )
    log_format: Literal["text", "json"] = Field("text", description="The form of the log's lines.")
    metrics_token: SecretStr | None = Field(
        None,
        min_length=16,
        description="What a scrape of `/metrics` must send as its bearer token. Without one, "
        "only a server that listens on loopback and allows no other host has metrics.",
    )
    neo4j: Neo4jSettings = Field(default_factory=Neo4jSettings)
    embedder: EmbedderSettings = Field(default_factory=EmbedderSettings)
    extraction: ExtractionSettings = Field(default_factory=ExtractionSettings)
    llm: LlmSettings = Field(default_factory=LlmSettings)
    fetch: FetchSettings = Field(default_factory=FetchSettings)
    verify: VerifySettings = Field(default_factory=VerifySettings)
    jobs: JobSettings = Field(default_factory=JobSettings)
    limits: Limits = Field(default_factory=Limits)
    edges: EdgeSettings = Field(default_factory=EdgeSettings)
    feedback: FeedbackSettings = Field(default_factory=FeedbackSettings)
    memories: MemorySettings = Field(default_factory=MemorySettings)
    consolidation: ConsolidationSettings = Field(default_factory=ConsolidationSettings)
    spreading: SpreadingSettings = Field(default_factory=SpreadingSettings)
    erasures: ErasureSettings = Field(default_factory=ErasureSettings)
    events: EventSettings = Field(default_factory=EventSettings)
    slots: WorkingMemorySettings = Field(default_factory=WorkingMemorySettings)
    sessions: SessionSettings = Field(default_factory=SessionSettings)
    summaries: SummarySettings = Field(default_factory=SummarySettings)
    layers: LayerSettings = Field(default_factory=LayerSettings)
    experience: ExperienceSettings = Field(default_factory=ExperienceSettings)

    @property
    def tuning(self) -> FeatureSettings:
        return FeatureSettings(
            **{each.name: getattr(self, each.name) for each in fields(FeatureSettings)}
        )


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Reads the settings from flags, the environment and the file. A None flag wasn't given."""
    written = read_settings_file(file)

    class WithFile(Settings):
        @classmethod
        def settings_customise_sources(
            cls, settings_cls: type[BaseSettings], *_: Any, **sources: PydanticBaseSettingsSource
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            in_file = InitSettingsSource(settings_cls, written)
            return sources["init_settings"], sources["env_settings"], in_file

    try:
        return WithFile(**_given(flags))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
        raise SetupError("Wrong settings.\n  " + "\n  ".join(faults)) from None
    except SettingsError as error:
        raise SetupError(f'{error}. Write a list as JSON, like ["a", "b"].') from None


def _given(flags: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _given(value) if isinstance(value, dict) else value
        for name, value in flags.items()
        if value is not None
    }
