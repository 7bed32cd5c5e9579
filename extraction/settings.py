"""Which models read the text."""

from typing import Literal

from pydantic import Field

from domain.settings import Section


class EmbedderSettings(Section):
    model: str = Field(
        "intfloat/e5-small-v2", description="A sentence-transformers model: a hub name or a folder."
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


class ExtractionSettings(Section):
    pipeline: str = Field(
        "en_core_web_sm",
        description="A spaCy pipeline: an installed package, a folder, or a name to fetch.",
    )
    reranker: str = Field(
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        description="The cross-encoder behind `THOROUGH`, fetched on first use: "
        "a hub name or a folder.",
    )
    redact_credentials: bool = Field(
        False, description="Replace API keys, tokens and passwords before anything is stored."
    )
