"""Which entities are similar, by their names."""

from collections.abc import Iterable

import numpy as np

from domain.analysis import Background, Vector
from domain.consolidation import ConsolidationSettings
from domain.entities import Entity


def centred(vector: Vector, background: Background) -> Vector:
    """The cosine of two of these is `Background.likeness`, so an index can rank by it."""
    distinct = vector - background.typical_passage
    return np.asarray(distinct / np.linalg.norm(distinct), dtype=np.float32)


def most_similar(
    entity: Entity, candidates: Iterable[tuple[Entity, float]], settings: ConsolidationSettings
) -> list[tuple[str, float]]:
    """The ids to link it to, each with its similarity."""
    close = {
        other.id: min(similarity, 1.0)
        for other, similarity in candidates
        if other.id != entity.id
        and similarity >= settings.min_similarity
        and _comparable(entity, other)
    }
    return sorted(close.items(), key=lambda pair: (-pair[1], pair[0]))[: settings.similar_links]


def _comparable(one: Entity, other: Entity) -> bool:
    """People's names all sound alike to an embedder, so one name must contain the other."""
    if "PERSON" not in (one.type, other.type):
        return True
    words, others = set(one.key.split()), set(other.key.split())
    return words <= others or others <= words
