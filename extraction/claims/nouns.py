"""The facts that nouns state: what somebody is, what is theirs, and who is what to whom."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.knowledge.claims import FactType
from extraction.claims.clauses import Clause, prepositional
from extraction.claims.findings import ClaimPart, SubjectAndPart
from extraction.claims.object_kinds import is_employer, is_name, is_place
from extraction.claims.phrases import Phrase, Phrases
from extraction.claims.verb_forms import VerbForm, subject_word_of
from extraction.claims.words import (
    GROUPS,
    PEOPLE,
    PETS,
    PRAISE,
    SPOUSES,
    TRAITS,
    UNREAL_TIES,
    VAGUE,
    WORKPLACES,
)
from extraction.entities.references import referent
from extraction.text.words import children, words

if TYPE_CHECKING:
    from spacy.tokens import Token


_FAVORITE = words("favorite favourite fave fav")
_LIKED_THINGS = _FAVORITE | words("""
    passion hobby pastime jam obsession escape outlet go-to pleasure love therapy
""")
_JOBS = words("job position role internship post")
_METAPHORS = words("mess wreck inspiration blessing must fan believer reminder")
_GUESTS = words("student guest customer patient regular volunteer visitor client speaker member")
_EMPHASIS = words("new current absolute personal time own")
_SYNONYMS = {
    "colour": "color",
    "film": "movie",
    "mom": "mother",
    "mum": "mother",
    "dad": "father",
    "neighbour": "neighbor",
    "coworker": "colleague",
    "kid": "child",
    "buddy": "friend",
}
_TO_ME = {
    **dict.fromkeys(("important", "everything", "essential"), "values"),
    **dict.fromkeys(("interesting", "fascinating"), "interested_in"),
    **dict.fromkeys(("therapy", "therapeutic", "relaxing", "calming", "fun", "bliss"), "likes"),
}
_INCLINATIONS = {
    **dict.fromkeys(("passion", "love", "weakness", "fondness"), "likes"),
    **dict.fromkeys(("knack", "talent", "eye", "flair", "background"), "skilled_at"),
    **dict.fromkeys(("respect", "appreciation"), "values"),
    "connection": "values",
    "interest": "interested_in",
    "preference": "prefers",
    "fear": "fears",
}
_AGE = re.compile(r"(\d{1,3})(?: years? old\b|(?= ?(?:[,.!;]|and\b|now\b|$)))")


def identity_findings(clause: Clause, phrases: Phrases) -> Iterator[ClaimPart]:
    """ "I'm a nurse at Fernbank", "Ana is 40", "I got a job at Zentrix"."""
    holds = clause.tense in VerbForm.PRESENT | VerbForm.LASTING
    done = clause.tense in VerbForm.PAST | VerbForm.PERFECT and not clause.negated
    ended = clause.tense is VerbForm.FORMER
    direct = [phrase for link, phrase in clause.slots if not link]
    if (holds or done) and any(phrase.noun in _JOBS for phrase in direct):
        yield from _job(clause, direct[0], phrases)
    if (holds or done) and clause.lemma in ("have", "get", "develop", "feel"):
        yield from _inclinations(clause, direct, phrases)
    is_copula = clause.lemma.split()[0] == "be" and (holds or ended)
    if not is_copula and not (clause.lemma == "become" and done):
        return
    rest = clause.verb.doc[clause.verb.i + 1 : clause.verb.i + 6]
    if (age := _AGE.match(rest.text)) and (clause.subject.type == "PERSON" or "old" in age[0]):
        yield ClaimPart("age", Phrase(rest[:1], rest[0]), verbatim=True)
        return
    findings = list(_traits(clause))
    if clause.lemma in ("be", "become"):
        # In "a fan of jazz and pop", the parser may join "pop" to "fan".
        roles = direct[:1] + [each for each in direct[1:] if each.span[0].lower_ in ("a", "an")]
        findings += [finding for phrase in roles for finding in _role(clause, phrase, phrases)]
    yield from (finding._replace(negated=clause.negated, ended=ended) for finding in findings)


def _inclinations(clause: Clause, direct: list[Phrase], phrases: Phrases) -> Iterator[ClaimPart]:
    """ "I have a passion for jazz", "I've got a knack for names"."""
    for inclination in direct if clause.tense is not VerbForm.PAST else ():
        if predicate := _INCLINATIONS.get(inclination.noun):
            negated = clause.negated or inclination.determiner == "no"
            for link, phrase in (*attached_to(inclination, phrases), *clause.slots):
                if link in ("for", "of", "in", "to"):
                    yield ClaimPart(predicate, phrase, negated)


def _traits(clause: Clause) -> Iterator[ClaimPart]:
    if any(link in ("to", "in", "with") for link, _ in clause.slots):
        return  # "Married to Bruno", "engaged in a debate"
    for word in (clause.verb, *children(clause.verb, "acomp", "attr")):
        if word.lower_ in TRAITS:
            start = word.i - (word.lower_ == "intolerant")
            yield ClaimPart("is_a", Phrase(word.doc[start : word.i + 1], word), verbatim=True)


def _job(clause: Clause, job: Phrase, phrases: Phrases) -> Iterator[ClaimPart]:
    ended = clause.lemma in ("quit", "leave", "lose")
    if ended or clause.lemma in ("get", "take", "start", "land", "accept", "have"):
        for link, phrase in (*clause.slots, *attached_to(job, phrases)):
            if link in ("at", "with") and (is_employer(phrase) or phrase.noun in WORKPLACES):
                yield ClaimPart("works_at", phrase, clause.negated, ended)
            elif link == "as":
                yield ClaimPart("is_a", phrase, clause.negated, ended)


def attached_to(phrase: Phrase, phrases: Phrases) -> list[tuple[str, Phrase]]:
    return [slot for p in children(phrase.head, "prep") for slot in prepositional(p, phrases)]


def _role(clause: Clause, role: Phrase, phrases: Phrases) -> Iterator[ClaimPart]:
    attached = attached_to(role, phrases)
    of = [phrase for link, phrase in attached if link == "of"]
    liked = [phrase for link, phrase in attached if link in ("of", "for", "in")]
    if role.noun in ("fan", "lover", "enthusiast", "buff", "nerd", "geek", "sucker", "believer"):
        kinds = [
            Phrase(role.span.doc[c.left_edge.i : c.i + 1], c)
            for c in children(role.head, "compound")
        ]
        yield from (ClaimPart("likes", phrase) for phrase in liked or kinds[-1:])
    elif role.noun in ("member", "part"):
        yield from (ClaimPart("member_of", p) for p in of if p.noun in GROUPS or is_name(p))
    elif role.is_name and clause.subject_word.lower_ == "i" and not role.determiner:
        if role.head.ent_type_ == "PERSON":
            yield ClaimPart("name", role)
        for other in children(role.head, "appos"):
            yield from _role(clause, phrases.of(other), phrases)
    elif _is_kind(role) and (role.determiner in ("a", "an") or any(map(is_name, of))):
        employers = [p for link, p in (*attached, *clause.slots) if link == "at" and is_name(p)]
        is_staff = clause.subject.type == "PERSON" and role.noun not in _GUESTS
        if employers and is_staff and not clause.negated:
            role = Phrase(role.span.doc[role.span.start : role.head.i + 1], role.head)
            yield ClaimPart("works_at", employers[0])
        yield ClaimPart("is_a", _without_setting(role))


def _without_setting(role: Phrase) -> Phrase:
    """A nurse "with a bad back" is a nurse."""
    after = role.span.doc[role.head.i + 1 : role.span.end]
    end = next((t.i for t in after if t.lower_ in ("with", "and")), role.span.end)
    return role._replace(span=role.span.doc[role.span.start : end])


def _is_kind(role: Phrase) -> bool:
    """A kind of thing, as against an opinion of it."""
    is_opinion = role.noun in _METAPHORS or any(token.lower_ in PRAISE for token in role.span)
    return not is_opinion and role.head.pos_ in ("NOUN", "PROPN")


def equations(verb: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """ "My favourite colour is teal" and "Eva is Ana's sister", either way round."""
    left = subject_word_of(verb)
    right = next(children(verb, "attr", "acomp", "xcomp", "oprd"), None)
    if left is None or right is None:
        return
    if predicate := _TO_ME.get(right.lower_):
        for _, person in [s for w in (right, verb) for s in attached_to(phrases.of(w), phrases)]:
            if person.head.lower_ == "me" and (who := referent(person.head, phrases.utterance)):
                yield from ((who, ClaimPart(predicate, each)) for each in phrases.around(left))
        return
    for owned, value in ((left, right), (right, left)):
        if owned.lower_ in ("one", "part", "some"):
            yield from _among_favorites(owned, value, phrases)
        elif owner := phrases.owner_of(owned):
            values = phrases.around(value)
            for phrase in values:
                if finding := _attribute(owned, phrase, owned == left, len(values) == 1):
                    yield owner, finding


def _among_favorites(share: "Token", value: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """ "One of my favourites", "a big part of my life"."""
    for _, whole in attached_to(phrases.of(share), phrases):
        is_self = whole.head.lower_ == "me"
        owner = referent(whole.head, phrases.utterance) if is_self else phrases.owner_of(whole.head)
        is_liked = any(token.lemma_ in _LIKED_THINGS for token in whole.span)
        if owner and (is_liked or is_self or whole.noun == "life"):
            predicate = "likes" if is_liked else "values"
            yield from ((owner, ClaimPart(predicate, each)) for each in phrases.around(value))


def _attribute(owned: "Token", value: Phrase, leads: bool, alone: bool) -> ClaimPart | None:
    modifiers = [t.lower_ for t in owned.lefts if t.dep_ in ("amod", "compound", "nmod")]
    noun = owned.lemma_.lower()
    is_action = value.head.pos_ == "VERB" and value.head.tag_ != "VBG"
    if is_action or UNREAL_TIES.intersection(modifiers):
        return None
    if _FAVORITE.intersection(modifiers):
        if any(token.lower_ in ("least", "second") for token in owned.subtree):
            return None
        if not alone or owned.tag_ == "NNS" or noun in VAGUE - {"place", "number", "day"}:
            return ClaimPart("likes", _introduced(value))
        words_before = owned.doc[owned.left_edge.i : owned.i]
        start = max(token.i for token in words_before if token.lower_ in _FAVORITE) + 1
        kind = [token.lower_ for token in owned.doc[start : owned.i]]
        return ClaimPart(snake_case("favorite", *kind, noun), _introduced(value))
    if noun in _LIKED_THINGS or owned.lower_ == "thing" or (noun == "pick" and "top" in modifiers):
        return ClaimPart("likes", value)
    if noun in ("motivation", "inspiration"):
        return ClaimPart("motivated_by", value) if not leads else None
    if noun in PEOPLE | PETS:
        return relationship(noun, value) if value.is_name and not value.determiner else None
    is_literal = value.is_name or any(c.isdigit() or c == "@" for c in value.span.text)
    if not leads or not (is_literal or noun == "name") or (noun in VAGUE and not modifiers):
        return None
    name = snake_case(*(word for word in modifiers if word not in _EMPHASIS), noun)
    name = {"employer": "works_at", "hometown": "comes_from", "home": "lives_in"}.get(name, name)
    if name == "lives_in" and not is_place(value):
        return None
    return ClaimPart(name, value, type=FactType.DEFINITION)


def _introduced(phrase: Phrase) -> Phrase:
    """In "is this lemon tart", "this" points at nothing."""
    if phrase.span[0].lower_ == "this" and len(phrase.span) > 2:
        return phrase._replace(span=phrase.span[1:])
    return phrase


def relationship(noun: str, person: Phrase) -> ClaimPart:
    if noun in SPOUSES:
        return ClaimPart("married_to", person)
    return ClaimPart(snake_case("has", noun), person, type=FactType.RELATIONSHIP)


def snake_case(*parts: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(_SYNONYMS.get(p, p) for p in parts)))[:60]
