"""Puts a fact into a whole English sentence."""

from domain.predicates import built_in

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
    """ "Ana does not like cilantro"."""
    if owned := _owned(predicate):
        return f"{subject}'s {owned} is {'not ' * negated}{object}"
    return f"{subject} {_verb_phrase(predicate, object, negated, 'does')} {object}"


def first_person(predicate: str, object: str, negated: bool = False) -> str:
    if owned := _owned(predicate):
        return f"My {owned} is {'not ' * negated}{object}"
    return f"I {_verb_phrase(predicate, object, negated, 'do')} {object}"


def is_well_worded(predicate: str) -> bool:
    """For other predicates, the words that were said are clearer than any of ours."""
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
