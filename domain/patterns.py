"""Which sentences repeat each other, and the claim that each then makes in its own words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from domain.claims import Claim, FactType
from domain.consolidation import ConsolidationSettings
from domain.entities import Mention

PREDICATE = "recurs"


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
        """Sources share only the pattern's key, so none holds another's words."""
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
        """A copy of a single-valued fact would outlive it, so naming its value is enough."""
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
