"""Facts as they are read: alone, as English sentences, and in a person's profile."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from domain.core.scopes import Scope
from domain.knowledge.claims import FactType, built_in
from domain.knowledge.dates import DateSpan, TemporalFactType
from domain.memories.memories import Memory
from domain.memories.messages import USERS

_PHRASES = {
    "married_to": "is married to",
    "born_in": "was born in",
    "name": "is called",
    "known_as": "goes by",
    "age": "is aged",
    "birthday": "has a birthday on",
    "interested_in": "is interested in",
    "skilled_at": "is skilled at",
    "member_of": "is a member of",
    "allergic_to": "is allergic to",
    "helped_by": "is helped by",
    "motivated_by": "is motivated by",
    "instructs": "gave the instruction:",
    "recurs": "keeps saying:",
}
_AUXILIARIES = ("is", "was", "can", "am", "will")
_PLAIN_FORMS = {"has": "have", "does": "do", "goes": "go", "gave": "give", "studied": "study"}


def third_person(subject: str, predicate: str, object: str, negated: bool = False) -> str:
    """Words a fact: "Ana does not like cilantro"."""
    if owned := _owned(predicate):
        return f"{subject}'s {owned} is {'not ' * negated}{object}"
    return f"{subject} {_verb_phrase(predicate, object, negated, 'does')} {object}"


def first_person(predicate: str, object: str, negated: bool = False) -> str:
    if owned := _owned(predicate):
        return f"My {owned} is {'not ' * negated}{object}"
    return f"I {_verb_phrase(predicate, object, negated, 'do')} {object}"


def is_well_worded(predicate: str) -> bool:
    """Whether we word this predicate well. For others, the words that were said are clearer."""
    return bool(built_in(predicate)) and not predicate.startswith("how_to_")


def _owned(predicate: str) -> str | None:
    """The noun of `has_sister` or `favorite_color`."""
    is_perfect = predicate.endswith(("ed", "en")) and predicate not in (
        "has_children",
        "has_kitten",
    )
    is_noun = predicate.startswith("favorite_") or (predicate.startswith("has_") and not is_perfect)
    return predicate.removeprefix("has_").replace("_", " ") if is_noun else None


def _verb_phrase(predicate: str, object: str, negated: bool, does: str) -> str:
    if predicate == "is_a":
        words = ["is", "an" if object[:1].lower() in "aeiou" else "a"]
    else:
        words = _PHRASES.get(predicate, predicate.replace("_", " ")).split() or [predicate]
    verb, *rest = words
    if verb in _AUXILIARIES or predicate.startswith("has_"):
        own = {"is": "am", "has": "have"}.get(verb, verb) if does == "do" else verb
        return " ".join([own, *["not"] * negated, *rest])
    is_past = verb.endswith("ed") or verb == "gave"
    if negated:
        return " ".join(["did" if is_past else does, "not", _plain(verb), *rest])
    return " ".join([_plain(verb) if does == "do" and not is_past else verb, *rest])


def _plain(verb: str) -> str:
    if verb in _PLAIN_FORMS:
        return _PLAIN_FORMS[verb]
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith(("ches", "shes", "sses", "xes")) else verb.removesuffix("s")


@dataclass(frozen=True, kw_only=True)
class Fact:
    id: str
    scope: Scope
    position: str
    subject_id: str
    subject: str
    predicate: str
    object_id: str | None
    object: str
    negated: bool
    type: FactType
    confidence: float
    support: int
    valid_from: datetime | None
    valid_to: datetime | None
    learned_at: datetime
    closed_at: datetime | None
    retracted_at: datetime | None
    asserted: bool
    authoritative: bool
    distilled: bool
    by_llm: bool
    statement: str | None = None
    article: str | None = None

    @property
    def sentence(self) -> str:
        """The fact as a sentence, in its source's own words where no rule words it well."""
        if self.statement:
            return f"“{self.statement}”"
        object = f"{self.article} {self.object}" if self.article else self.object
        return third_person(self.subject, self.predicate, object, self.negated)


@dataclass(frozen=True, kw_only=True)
class FactQuery:
    """`as_of` is None for every fact, whether or not it holds."""

    as_of: datetime | None
    known_at: datetime | None = None
    ids: Sequence[str] | None = None
    subjects: Sequence[str] | None = None
    entities: Sequence[str] | None = None
    terms: Sequence[str] | None = None
    predicates: Sequence[str] | None = None
    types: Sequence[FactType] | None = None


@dataclass(frozen=True)
class FactStatistics:
    holding: int
    closed: int
    retracted: int
    mean_confidence: float | None
    types: dict[FactType, int]


@dataclass(frozen=True, kw_only=True)
class TemporalFact:
    id: str
    position: str
    text: str
    type: TemporalFactType
    when: DateSpan
    time: time | None
    dated: bool
    participants: list[str]
    terms: frozenset[str]
    source: Memory


@dataclass(frozen=True, kw_only=True)
class TemporalQuery:
    entities: Sequence[str] | None = None
    memories: Sequence[str] | None = None
    terms: Sequence[str] = ()
    types: Sequence[TemporalFactType] | None = None
    since: date | None = None
    before: date | None = None


@dataclass(frozen=True, kw_only=True)
class Profile:
    """The surest facts come first, and the latest events."""

    name: str
    aliases: list[str]
    attributes: list[Fact]
    preferences: list[Fact]
    people: list[Fact]
    events: list[TemporalFact]
    truncated: bool

    @property
    def markdown(self) -> str:
        # "User" is a role, so they go by what they said that they are called.
        is_role = self.name.lower() in USERS
        called = max(self.aliases, key=len, default="The user") if is_role else self.name

        def sentences(facts: Sequence[Fact]) -> list[str]:
            named = (replace(f, subject=called) if f.subject == self.name else f for f in facts)
            return [fact.sentence for fact in named if fact.object != fact.subject]

        sections = {
            "Attributes": sentences(self.attributes),
            "Preferences": sentences(self.preferences),
            "People": sentences(self.people),
            "Events": [
                f"{'Said on ' * (not e.dated)}{e.when.start}: {e.text}" for e in self.events
            ],
        }
        blocks, shown = [f"# {_one_line(called)}"], set[str]()
        for title, lines in sections.items():
            if new := [line for line in dict.fromkeys(map(_one_line, lines)) if line not in shown]:
                blocks += [f"## {title}", "\n".join(f"- {line}" for line in new)]
                shown.update(new)
        return "\n\n".join(blocks) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())
