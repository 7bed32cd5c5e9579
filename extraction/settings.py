"""Which models read the text."""

from typing import Literal

from pydantic import Field, FilePath

from domain.core.endpoints import EndpointSettings
from domain.core.settings import SettingsSection


class EmbedderSettings(EndpointSettings):
    model: str = Field(
        "intfloat/e5-small-v2",
        description="A sentence-transformers model: a hub name or a folder. "
        "With `url`, the model to ask for.",
    )
    query_prefix: str | None = Field(
        None, description="Put before a query. Default: the model's own."
    )
    passage_prefix: str | None = Field(
        None, description="Put before a passage. Default: the model's own."
    )
    runtime: Literal["auto", "onnx", "torch"] = Field(
        "auto", description="`auto` is ONNX Runtime, unless there is a GPU or the export failed."
    )
    timeout_seconds: float = Field(10, gt=0, le=600, description="With `url`: for a whole request.")
    batch_size: int = Field(16, ge=1, le=2_048, description="With `url`: texts in one request.")
    retry_seconds: float = Field(
        5, gt=0, le=3_600, description="With `url`: how often to ask while it is away."
    )
    tokenizer: FilePath | None = Field(
        None, description="With `url`: a `tokenizer.json`, for counting tokens closely."
    )


class ExtractionSettings(SettingsSection):
    pipeline: str = Field(
        "en_core_web_sm",
        description="A spaCy pipeline: an installed package, a folder, or a name to fetch.",
    )
    reranker: str = Field(
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        description="The cross-encoder behind `THOROUGH`, fetched on first use: "
        "a hub name or a folder.",
    )
    judge_changes: bool = Field(
        True, description="Whether a model marks statements that later ones make out of date."
    )
    redact_credentials: bool = Field(
        True, description="Replace API keys, tokens and passwords before anything is stored."
    )
