"""What one text states, and the predicates that are built in."""

from dataclasses import dataclass
from enum import Enum

from domain.knowledge.dates import DateSpan
from domain.knowledge.entities import Mention


class FactType(Enum):
    PREFERENCE = "preference"
    CAPABILITY = "capability"
    RELATIONSHIP = "relationship"
    PROCEDURE = "procedure"
    DEFINITION = "definition"
    PATTERN = "pattern"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One source's word for a fact."""

    subject: Mention
    predicate: str
    """In snake case, and the same for paraphrases: `lives_in` for "moved to"."""
    object: Mention
    """Its name is as written, without a leading article or preposition."""
    type: FactType
    negated: bool = False
    confidence: float = 0.8
    since: DateSpan | None = None
    """When it began, if the text says."""
    ended: bool = False
    """The text says that it once held and no longer does."""
    until: DateSpan | None = None
    """When it ended, if the text says."""
    min_support: int = 1
    """How many sources must make it before it is a fact."""
    by_llm: bool = False
    statement: str = ""
    """The sentence that makes it, where that says it better than its three parts do."""
    article: str = ""
    """What stood before its object: "a", "an" or "the"."""
    hearsay: bool = False
    """An assistant or a document says it, so it can't overrule a person's word on themselves."""

    @property
    def is_quotation(self) -> bool:
        """Whether its object is a whole sentence of its source."""
        return self.predicate in ("instructs", "recurs")


@dataclass(frozen=True)
class Predicate:
    """A new value of a `single` predicate closes the old one. `phrases` mean the same as `name`."""

    name: str
    type: FactType
    single: bool = False
    phrases: tuple[str, ...] = ()


_PREFERENCE, _CAPABILITY = FactType.PREFERENCE, FactType.CAPABILITY
_RELATIONSHIP, _DEFINITION = FactType.RELATIONSHIP, FactType.DEFINITION

BUILT_IN = (
    Predicate(
        "lives_in", _RELATIONSHIP, True, ("moved to", "relocated to", "resides in", "is based in")
    ),
    Predicate("works_at", _RELATIONSHIP, True, ("works for", "is employed by", "got a job at")),
    Predicate("married_to", _RELATIONSHIP, True, ("is married to", "married", "spouse")),
    Predicate("born_in", _RELATIONSHIP, True, ("was born in",)),
    Predicate("name", _DEFINITION, True, ("is called", "is named")),
    Predicate("known_as", _DEFINITION, False, ("is known as", "is nicknamed")),
    Predicate("age", _DEFINITION, True, ("is aged",)),
    Predicate("birthday", _DEFINITION, True, ("was born on",)),
    Predicate("likes", _PREFERENCE, False, ("loves", "enjoys", "adores", "is a fan of")),
    Predicate("prefers", _PREFERENCE),
    Predicate("interested_in", _PREFERENCE, False, ("is interested in",)),
    Predicate("values", _PREFERENCE, False, ("cherishes", "cares about", "believes in")),
    Predicate("fears", _PREFERENCE, False, ("is afraid of", "is scared of")),
    Predicate("speaks", _CAPABILITY, False, ("is fluent in",)),
    Predicate("can", _CAPABILITY, False, ("knows how to", "is able to")),
    Predicate("skilled_at", _CAPABILITY, False, ("is good at", "specializes in")),
    Predicate("plays", _CAPABILITY),
    Predicate("studies", _CAPABILITY, False, ("is learning", "majors in")),
    Predicate("comes_from", _RELATIONSHIP, False, ("is from", "grew up in")),
    Predicate("studied_at", _RELATIONSHIP, False, ("graduated from",)),
    Predicate("member_of", _RELATIONSHIP, False, ("belongs to", "is part of")),
    Predicate("volunteers_at", _RELATIONSHIP, False, ("volunteers for",)),
    Predicate("works_on", _RELATIONSHIP, False, ("is working on",)),
    Predicate("works_in", _RELATIONSHIP),
    Predicate("works_with", _RELATIONSHIP, False, ("collaborates with",)),
    Predicate("knows", _RELATIONSHIP, False, ("has met",)),
    Predicate("has", _RELATIONSHIP, False, ("owns",)),
    Predicate("has_visited", _RELATIONSHIP, False, ("has been to",)),
    Predicate("uses", _RELATIONSHIP, False, ("switched to",)),
    Predicate("depends_on", _RELATIONSHIP, False, ("relies on",)),
    Predicate("allergic_to", _RELATIONSHIP, False, ("is allergic to",)),
    Predicate("helped_by", _RELATIONSHIP),
    Predicate("motivated_by", _RELATIONSHIP, False, ("is inspired by",)),
    Predicate("is_a", _DEFINITION, False, ("works as",)),
    Predicate("means", _DEFINITION, False, ("stands for", "is short for", "refers to")),
    Predicate("practices", FactType.PATTERN, False, ("practises", "took up")),
    Predicate("instructs", FactType.PROCEDURE),
)

_BY_NAME = {predicate.name: predicate for predicate in BUILT_IN}
_FAMILIES = (("favorite_", _PREFERENCE, True), ("how_to_", FactType.PROCEDURE, False))


def built_in(name: str) -> Predicate | None:
    """A built-in predicate, or one of an open family such as `favorite_color`."""
    for prefix, kind, single in _FAMILIES:
        if name.startswith(prefix) and name != prefix:
            return Predicate(name, kind, single)
    return _BY_NAME.get(name)
