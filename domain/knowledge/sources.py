"""A source of knowledge: a memory, or a caller's assertion."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property

from domain.knowledge.changes import ReplacedStatement, without
from domain.knowledge.claims import Claim
from domain.knowledge.dates import Occurrence, TemporalFactType
from domain.knowledge.entities import YOU, Mention, MentionTrust, NameUsage
from domain.knowledge.readings import Extraction
from domain.knowledge.timeline import Evidence
from domain.knowledge.vocabulary import Vocabulary
from domain.memories.messages import DEFAULT_SPEAKER, USERS

Hasher = Callable[..., str]

_OPEN_TO_CHANGE = (TemporalFactType.PLANNED, TemporalFactType.RECURRING)


@dataclass(frozen=True)
class Authority:
    """The terms on which a caller asserted a fact."""

    valid_from: datetime
    valid_to: datetime | None = None
    authoritative: bool = False


@dataclass(frozen=True, kw_only=True)
class Source:
    uid: str
    position: str
    at: datetime
    learned_at: datetime
    expires_at: datetime | None
    reading: Extraction
    given: tuple[Mention, ...]
    """Entities that a caller supplied, or that a pattern of theirs found."""
    speaker: Mention | None
    party: Mention | None
    """Whom "you" means."""
    authority: Authority | None
    retractions: Mapping[str, datetime]
    """By the signature of the claim."""
    counted: tuple[NameUsage, ...]
    """What it last added to the counts of names."""
    replaced: Sequence[ReplacedStatement] = ()
    """By later memories, the earliest first."""
    upheld: tuple[str, ...] = ()
    """The later memories that a caller says do not replace it."""

    @property
    def events(self) -> list[Occurrence]:
        """What happened stays true unless it is corrected. A plan or a habit can be replaced."""
        return [
            event
            for event in self.reading.occurrences
            if not any(
                each.covers(event.text) and (event.type in _OPEN_TO_CHANGE or each.corrects)
                for each in self.replaced
            )
        ]

    @cached_property
    def usages(self) -> list[NameUsage]:
        usages = {}
        for mention in filter(None, map(self.resolve, self.reading.named)):
            speaks = mention.key in {each.key for each in (self.speaker, self.party) if each}
            standing = MentionTrust.SPEAKER if speaks else MentionTrust.EXTRACTED
            kind = "PERSON" if speaks else mention.type
            usages[mention.key] = NameUsage(mention.key, mention.name, kind, standing)
        for alias, person in self._other_names():
            usages[alias.key] = NameUsage(
                alias.key, alias.name, "PERSON", MentionTrust.EXTRACTED, person
            )
        usages |= {m.key: NameUsage(m.key, m.name, m.type, MentionTrust.GIVEN) for m in self.given}
        return list(usages.values())

    def _other_names(self) -> Iterator[tuple[Mention, str]]:
        """Yields each name that it gives a person, and that person's key."""
        for claim in self.reading.claims:
            person, name = claim.subject, claim.object
            names = claim.predicate in ("name", "known_as") and not (claim.negated or claim.ended)
            speaks = name.key in {each.key for each in (self.speaker, self.party) if each}
            if names and person.type == "PERSON" and person != YOU and not speaks:
                yield name, person.key
                if person.key in USERS and " " in name.key and " " in name.name:
                    yield Mention(name.key.split()[0], name.name.split()[0], "PERSON"), person.key

    def resolve(self, mention: Mention) -> Mention | None:
        return self.party if mention == YOU else mention

    def evidence(
        self, entities: Mapping[str, str], vocabulary: Vocabulary, local: Hasher, shared: Hasher
    ) -> list[Evidence]:
        """Its claims as evidence.

        `entities` are ids by key. `local` and `shared` are the hashes.
        """
        found: dict[tuple[object, ...], Evidence] = {}
        named = {usage.key for usage in self.usages}
        partly = [e.replacement for e in self.replaced if e.replacement and e.replacement.partial]
        outdated = [clause for each in partly for clause in each.earlier]
        for claim in self.reading.claims:
            subject, thing = self.resolve(claim.subject), self.resolve(claim.object)
            if subject is None or thing is None:
                continue
            predicate = vocabulary.name_of(claim.predicate)
            known = vocabulary.predicate(predicate)
            single = bool(known and known.single)
            value = entities[thing.key] if thing.key in named else local("name", thing.key)
            signature = local(claim.subject.key, claim.predicate, claim.object.key, claim.negated)
            evidence = Evidence(
                source=self.uid,
                position=self.position,
                said_at=self.at.astimezone(UTC),
                learned_at=self.learned_at,
                expires_at=self.expires_at,
                group=local("group", entities[subject.key], predicate, single or value),
                topic=shared("topic", subject.key, predicate, single or thing.key),
                signature=signature,
                subject_id=entities[subject.key],
                subject=subject.name,
                predicate=predicate,
                value=value,
                object=thing.name,
                object_is_entity=thing.key in named,
                type=known.type if known and predicate in vocabulary.declared else claim.type,
                negated=claim.negated,
                confidence=claim.confidence,
                min_support=claim.min_support,
                by_llm=claim.by_llm,
                retracted_at=self.retractions.get(signature),
                statement=without(claim.statement, outdated) or claim.statement,
                ended_by=next((each.by for each in self.replaced if each.ends(claim)), None),
                article=claim.article,
                upheld=self.upheld,
                hearsay=claim.hearsay,
                own=subject.key == (self.speaker.key if self.speaker else DEFAULT_SPEAKER),
            )
            key = (evidence.group, value, claim.negated, claim.ended, signature)
            found.setdefault(key, self._dated(evidence, claim))
        return list(found.values())

    def _dated(self, evidence: Evidence, claim: Claim) -> Evidence:
        if terms := self.authority:
            return replace(
                evidence,
                since=terms.valid_from,
                until=terms.valid_to,
                asserted=True,
                authoritative=terms.authoritative,
            )
        span = claim.until if claim.ended else claim.since
        return replace(
            evidence,
            since=self._moment(claim.since.start) if claim.since else None,
            until=self._moment(claim.until.start) if claim.until and claim.ended else None,
            ended=claim.ended,
            vagueness=timedelta(days=span.days if span else 0),
        )

    def _moment(self, day: date) -> datetime:
        """When a day began for the speaker, but never after they spoke."""
        midnight = datetime.combine(max(day, date(1, 1, 2)), time(), self.at.tzinfo)
        return min(midnight, self.at).astimezone(UTC)
