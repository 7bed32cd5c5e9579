"""The heavy cycle's rules for knowledge: how facts age, which entities and sentences are alike."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from pydantic import Field

from domain.core.settings import SettingsSection
from domain.knowledge.claims import Claim, FactType
from domain.knowledge.entities import Entity, Mention
from domain.learning.hebbian import DAY
from domain.memories.analysis import EmbeddingBaseline, Vector

_CENTURY = 36_500

PREDICATE = "recurs"


class ConsolidationSettings(SettingsSection):
    min_support: int = Field(3, ge=2, description="Memories that must repeat a distilled fact.")
    min_age_days: float = Field(
        7, ge=0, le=_CENTURY, description="How long ago a memory must have been said to count."
    )
    min_overlap: float = Field(
        0.5, gt=0, le=1, description="The Jaccard index of stems at which a sentence is a repeat."
    )
    min_terms: int = Field(3, ge=1, description="Informative words that a pattern needs.")
    longest_memory: int = Field(
        4_000, ge=1, description="Characters beyond which a memory is not searched for patterns."
    )
    repeat_candidates: int = Field(
        30, ge=2, description="Passages that each sentence is compared with."
    )
    pattern_confidence: float = Field(
        0.5, gt=0, le=1, description="The confidence that one source gives a pattern."
    )
    grace_days: float = Field(
        90, ge=0, le=_CENTURY, description="How long a fact keeps its confidence once stated."
    )
    half_life_days: float = Field(
        180, gt=0, le=_CENTURY, description="The half-life of confidence after that."
    )
    half_life_days_per_source: float = Field(
        30, ge=0, le=_CENTURY, description="What each of a fact's sources adds to that half-life."
    )
    faded_below: float = Field(
        0.1, gt=0, lt=1, description="The confidence below which a fact is logged as faded."
    )
    rewrite_days: float = Field(
        7, ge=1, le=_CENTURY, description="How often a decaying confidence is written to Neo4j."
    )
    min_similarity: float = Field(
        0.72,
        gt=0,
        le=1,
        description="The cosine that links two entities, once what all texts share is taken out.",
    )
    similar_links: int = Field(5, ge=1, description="The most links that a new entity makes.")
    similar_candidates: int = Field(
        20, ge=1, description="The nearest entities that a new one is compared with."
    )
    community_edges: int = Field(
        20_000,
        ge=1,
        description="The most associations read to find a scope's communities: the last to fade.",
    )
    community_resolution: float = Field(
        1, gt=0, description="Louvain's resolution. A higher one makes smaller communities."
    )

    @property
    def min_age(self) -> timedelta:
        return self.min_age_days * DAY


def distilled_at(said: Iterable[datetime], settings: ConsolidationSettings) -> datetime | None:
    """When enough of the memories said at these times are old enough. None if they are too few."""
    times = sorted(said)
    if len(times) < settings.min_support:
        return None
    return of_age_at(times[settings.min_support - 1], settings)


def of_age_at(said: datetime, settings: ConsolidationSettings) -> datetime:
    return min(said, datetime.max.replace(tzinfo=said.tzinfo) - settings.min_age) + settings.min_age


def decayed(
    confidence: float, support: int, silence: timedelta, settings: ConsolidationSettings
) -> float:
    """A fact's confidence after a `silence`, the time since we last learned of a source."""
    overdue = max(0.0, silence / DAY - settings.grace_days)
    return confidence * math.exp2(-overdue / _half_life(support, settings))


def next_decay(
    confidence: float, support: int, silence: timedelta, settings: ConsolidationSettings
) -> timedelta | None:
    """How long until the value is worth writing down again. None once it has faded."""
    current = decayed(confidence, support, silence, settings)
    if current < settings.faded_below:
        return None
    grace_left = max(0.0, settings.grace_days - silence / DAY)
    to_floor = _half_life(support, settings) * math.log2(current / settings.faded_below)
    return (grace_left + min(settings.rewrite_days, to_floor)) * DAY + timedelta(seconds=1)


def _half_life(support: int, settings: ConsolidationSettings) -> float:
    return settings.half_life_days + settings.half_life_days_per_source * support


def centred(vector: Vector, baseline: EmbeddingBaseline) -> Vector:
    """Centres a vector, so that an index ranks by `EmbeddingBaseline.likeness`."""
    distinct = vector - baseline.typical_passage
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
    """Whether two entities may be compared. People's names all sound alike to an embedder."""
    if "PERSON" not in (one.type, other.type):
        return True
    words, others = set(one.key.split()), set(other.key.split())
    return words <= others or others <= words


@dataclass(frozen=True)
class Sentence:
    """One that might be part of a pattern. `terms` are its stems, without stop words."""

    source: str
    text: str
    subject: Mention
    negative: bool
    terms: frozenset[str]

    def overlap(self, other: "Sentence") -> float:
        if (self.subject.key, self.negative) != (other.subject.key, other.negative):
            return 0
        return len(self.terms & other.terms) / len(self.terms | other.terms)

    def claim(self, pattern: str, settings: ConsolidationSettings) -> Claim:
        """A pattern's claim.

        Sources share only the pattern's key, so none holds another's words.
        """
        return Claim(
            subject=self.subject,
            predicate=PREDICATE,
            object=Mention(pattern, self.text, "THING"),
            type=FactType.PATTERN,
            confidence=settings.pattern_confidence,
            min_support=settings.min_support,
        )


@dataclass(frozen=True)
class StatedFact:
    """A fact that the rules or a caller stated, by its stems."""

    object: frozenset[str]
    terms: frozenset[str]
    single: bool

    def covers(self, sentence: Sentence) -> bool:
        """Whether a fact already says it. For a single-valued one, naming its value is enough."""
        mostly = 2 * len(sentence.terms & self.terms) >= len(sentence.terms)
        return bool(self.object) and self.object <= sentence.terms and (self.single or mostly)


class SentenceIndex:
    """Sentences, indexed by their terms."""

    def __init__(self, sentences: Iterable[Sentence], settings: ConsolidationSettings) -> None:
        self._settings = settings
        self._having: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
        for sentence in sentences:
            for term in sentence.terms:
                self._having[sentence.subject.key, term].append(sentence)

    def repeats_of(self, sentence: Sentence) -> list[Sentence]:
        """The closest sentence of each other source, the closest first."""
        sharing = {s for term in sentence.terms for s in self._having[sentence.subject.key, term]}
        close = [
            (-overlap, other.source, other.text, other)
            for other in sharing
            if other.source != sentence.source
            and (overlap := sentence.overlap(other)) >= self._settings.min_overlap
        ]
        best: dict[str, Sentence] = {}
        for *_, other in sorted(close, key=lambda entry: entry[:3]):
            best.setdefault(other.source, other)
        return list(best.values())

    def patterns(
        self, seeds: Sequence[Sentence], known: Mapping[Sentence, str], hash: Callable[..., str]
    ) -> dict[Sentence, str]:
        """The pattern of each seed that has one and of its repeats. `known` keep theirs."""
        found: dict[Sentence, str] = {}
        keys = dict(known)
        for seed in seeds:
            if seed in found:
                continue
            members = [seed, *self.repeats_of(seed)]
            key = next((keys[each] for each in members if each in keys), None)
            if key is None and len(members) >= self._settings.min_support:
                key = hash("pattern", seed.subject.key, seed.negative, sorted(seed.terms))
            if key:
                found |= {each: keys.setdefault(each, key) for each in members}
        return found
