"""How to reach Neo4j."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, SecretStr

from domain.core.settings import SettingsSection

_GRACE_SECONDS = 5


class ConnectionSettings(SettingsSection):
    uri: str | None = Field(
        None, description="The address of your own Neo4j. Default: run one in the data folder."
    )
    user: str = Field("neo4j", description="The user on that Neo4j.")
    password: SecretStr = Field(SecretStr(""), description="That user's password.")
    database: str = Field("neo4j", description="The database on that Neo4j.")
    wait_seconds: NonNegativeFloat = Field(
        30, description="How long a start waits for that Neo4j to answer."
    )
    retry_seconds: NonNegativeFloat = Field(
        0.5, description="How long a transaction is retried. Raise it for a cluster."
    )
    catch_up_seconds: PositiveFloat = Field(
        1, description="How long a query with a bookmark waits for a follower to catch up."
    )
    timeout_seconds: PositiveFloat = Field(120, description="The longest transaction.")
    silence_seconds: PositiveFloat = Field(
        4,
        description="How long Neo4j may answer nothing, not even a probe, before calls fail as "
        "UNAVAILABLE. Keep it above the longest garbage collection of your own Neo4j.",
    )

    @property
    def longest_call(self) -> float:
        """Seconds to wait for a call: past Neo4j's timeout, which a lost connection lacks."""
        return self.timeout_seconds + self.retry_seconds + _GRACE_SECONDS
