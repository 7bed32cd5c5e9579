"""The layers of a document, a folder or a session, and how a search weighs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum

from pydantic import Field

from domain.core.checks import check_metadata
from domain.core.errors import InvalidInput
from domain.core.limits import Limits
from domain.core.settings import SettingsSection
from domain.documents import uris

ABSTRACT_TOKENS = 100
OVERVIEW_TOKENS = 2_000

_POOLING_POWER = 8
_ABSTRACT_SHARE = 0.15
_FOLDER_SHARE = 0.03
_ABSTRACT_ALONE = 0.6


class Layer(Enum):
    ABSTRACT = "abstract"
    OVERVIEW = "overview"
    FULL = "full"


@dataclass(frozen=True, kw_only=True)
class Layers:
    """The memory's own text is the abstract. `source_hash` is of what both were made from."""

    uri: str
    overview: str
    source_hash: str

    @property
    def facets(self) -> list[tuple[str, str | None]]:
        return uris.under_facets(self.uri)

    def check(self, where: str, limits: Limits) -> None:
        texts = [self.overview, self.source_hash]
        check_metadata(texts, f"{where}.details", limits, "details_bytes")
        if uris.parse(self.uri, limits) != self.uri:
            raise InvalidInput(f"{where}.details.uri is not in its normal form")


class LayerSettings(SettingsSection):
    debounce_seconds: float = Field(
        30,
        ge=0,
        le=86_400,
        description="How long a change rests before the layers above it are stored anew.",
    )

    @property
    def debounce(self) -> timedelta:
        return timedelta(seconds=self.debounce_seconds)


def layered_score(passages: Sequence[float], abstract: float, folder: float) -> float:
    """Combines the scores of an entry's passages, its abstract and its folders' best abstract.

    Several good passages beat one, but no number of weak ones beats a strong one by much.
    """
    pooled = sum(score**_POOLING_POWER for score in passages) ** (1 / _POOLING_POWER)
    own = max(pooled, _ABSTRACT_ALONE * abstract)
    score: float = own + _ABSTRACT_SHARE * abstract + _FOLDER_SHARE * folder
    # Squashed only near the top, which keeps both the order and recall's scale.
    return float(score / (1 + score**_POOLING_POWER) ** (1 / _POOLING_POWER))
