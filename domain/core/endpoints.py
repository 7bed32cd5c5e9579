"""An OpenAI-compatible endpoint, for an LLM or an embedder."""

from pydantic import Field, HttpUrl, SecretStr, field_validator

from domain.core.settings import SettingsSection


class EndpointError(Exception):
    """Its message is ours, and holds nothing that was sent or received."""


class EndpointAway(EndpointError):
    """Any other request would fail too. `retry_after` is in seconds, if the endpoint said."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class EndpointFailed(EndpointAway):
    """It answered 500, which some servers do for one text that is too long."""


class BadReply(EndpointError):
    """This request was refused, or its answer is of no use."""


class EndpointRefused(BadReply):
    """The endpoint won't take this request, though it takes others."""


class EndpointSettings(SettingsSection):
    url: HttpUrl | None = Field(
        None, description="An OpenAI-compatible endpoint, such as `http://localhost:11434/v1`."
    )
    key: SecretStr | None = Field(None, description="Sent to it as a bearer token.")
    concurrency: int = Field(
        4, ge=1, le=64, description="The most requests that a server has open to it."
    )

    @field_validator("url")
    @classmethod
    def _holds_no_secret(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.username or url.password):
            raise ValueError("put the secret in `key`, which is never logged")
        return url

    @field_validator("key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("must be printable ASCII")
        return SecretStr(text) if text else None
