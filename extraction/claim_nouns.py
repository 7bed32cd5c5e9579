"""The facts that nouns state: what somebody is, what is theirs, and who is what to whom."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.claims import FactType
from domain.entities import Mention
from extraction.claim_clauses import Clause, Tense, prepositional, subject_word_of
from extraction.claim_phrases import Phrase, Phrases, children
from extraction.claim_verbs import Finding, is_employer, is_name, is_place
from extraction.claim_words import (
    GROUPS,
    PASTIMES,
    PEOPLE,
    PETS,
    SPOUSES,
    TRAITS,
    VAGUE,
    VENTURES,
    words,
)
from extraction.references import referent

if TYPE_CHECKING:
    from spacy.tokens import Token

Stated = tuple[Mention, Finding]

_FAVORITE = words("favorite favourite fave fav")
_JOYS = words("passion hobby escape outlet go-to pleasure love therapy favorite favourite fave fav")
_JOBS = words("job position role internship post")
_PRAISE = words("""
    great good amazing awesome wonderful excellent fantastic perfect huge big real true total such
    little solid strong powerful valuable smart useful helpful crucial important significant
""")
_FIGURES = words("mess wreck inspiration blessing must fan believer reminder")
_UNREAL_TIES = words("future ex former late imaginary ideal dream potential old")
_SYNONYMS = {
    **{"colour": "color", "film": "movie", "mom": "mother", "mum": "mother", "dad": "father"},
    **{"neighbour": "neighbor", "coworker": "colleague", "kid": "child", "buddy": "friend"},
}
_EFFECTS = {
    **dict.fromkeys(("motivate", "inspire", "drive"), "motivated_by"),
    **dict.fromkeys(("help", "calm", "relax", "support"), "helped_by"),
}
_GLADNESS = words("joy happy happiness peace fulfillment fulfilment pleasure")
_AGE = re.compile(r"(\d{1,3})(?: years? old\b|(?= ?(?:[,.!;]|and\b|now\b|$)))")


def identity_findings(clause: Clause, phrases: Phrases) -> Iterator[Finding]:
    """ "I'm a nurse at Fernbank", "Ana is 40", "I got a job at Zentrix"."""
    holds = clause.tense in Tense.PRESENT | Tense.LASTING
    done = clause.tense in Tense.PAST | Tense.PERFECT and not clause.negated
    direct = [phrase for link, phrase in clause.slots if not link]
    if any(phrase.noun in _JOBS for phrase in direct):
        yield from _job(clause, direct[0], phrases, holds or done)
    if clause.lemma.split()[0] != "be" and not (clause.lemma == "become" and done):
        return
    ended = clause.tense is Tense.FORMER
    if not (holds or ended or clause.lemma == "become"):
        return
    doc = clause.verb.doc
    rest = doc[clause.verb.i + 1 : clause.verb.i + 6]
    if (age := _AGE.match(rest.text)) and (clause.subject.type == "PERSON" or "old" in age[0]):
        yield Finding("age", Phrase(rest[:1], rest[0]))
        return
    for quality in (clause.verb, *children(clause.verb, "acomp", "attr")):
        if quality.lower_ in TRAITS and not any(quality.rights if quality != clause.verb else ()):
            if quality != clause.verb or not clause.slots:
                yield Finding(
                    "is_a",
                    phrases.of(quality)._replace(span=doc[quality.i : quality.i + 1]),
                    clause.negated,
                    ended,
                )
    if clause.lemma in ("be", "become"):
        for phrase in direct:
            for finding in _role(clause, phrase, phrases):
                yield finding._replace(negated=clause.negated, ended=ended)


def _job(clause: Clause, job: Phrase, phrases: Phrases, real: bool) -> Iterator[Finding]:
    ended = clause.lemma in ("quit", "leave", "lose")
    if real and (ended or clause.lemma in ("get", "take", "start", "land", "accept", "have")):
        for link, phrase in (*clause.slots, *_attached(job, phrases)):
            if link in ("at", "with") and is_employer(phrase):
                yield Finding("works_at", phrase, clause.negated, ended)
            elif link == "as":
                yield Finding("is_a", phrase, clause.negated, ended)


def _attached(phrase: Phrase, phrases: Phrases) -> list[tuple[str, Phrase]]:
    return [slot for p in children(phrase.head, "prep") for slot in prepositional(p, phrases)]


def _role(clause: Clause, role: Phrase, phrases: Phrases) -> Iterator[Finding]:
    attached = _attached(role, phrases)
    of = [phrase for link, phrase in attached if link == "of"]
    if role.noun in ("fan", "lover", "enthusiast"):
        kinds = [
            Phrase(role.span.doc[c.left_edge.i : c.i + 1], c)
            for c in children(role.head, "compound")
        ]
        yield from (Finding("likes", phrase) for phrase in of or kinds[-1:])
    elif role.noun in ("member", "part"):
        yield from (Finding("member_of", p) for p in of if p.noun in GROUPS or is_name(p))
    elif role.is_name and clause.subject_word.lower_ == "i" and not role.determiner:
        if role.head.ent_type_ == "PERSON":
            yield Finding("name", role)
        for other in children(role.head, "appos"):
            yield from _role(clause, phrases.of(other), phrases)
    elif _is_kind(role) and (role.determiner in ("a", "an") or any(map(is_name, of))):
        employers = [p for link, p in (*attached, *clause.slots) if link == "at" and is_name(p)]
        is_staff = clause.subject.type == "PERSON" and role.noun not in _GUESTS
        if employers and is_staff and not clause.negated:
            role = Phrase(role.span.doc[role.span.start : role.head.i + 1], role.head)
            yield Finding("works_at", employers[0])
        yield Finding("is_a", role)


_GUESTS = words("student guest customer patient regular volunteer visitor client speaker member")


def _is_kind(role: Phrase) -> bool:
    """A kind of thing, as against an opinion of it."""
    is_opinion = role.noun in _FIGURES or any(token.lower_ in _PRAISE for token in role.span)
    return not is_opinion and role.head.pos_ in ("NOUN", "PROPN")


def equations(verb: "Token", phrases: Phrases) -> Iterator[Stated]:
    """ "My favourite colour is teal" and "Eva is Ana's sister", either way round."""
    left, right = (
        subject_word_of(verb),
        next(children(verb, "attr", "acomp", "xcomp", "oprd"), None),
    )
    if left is None or right is None:
        return
    for owned, value in ((left, right), (right, left)):
        if owned.lower_ in ("one", "part"):
            yield from _among_favorites(owned, value, phrases)
        elif owner := phrases.owner_of(owned):
            values = phrases.around(value)
            for phrase in values:
                if finding := _attribute(owned, phrase, owned == left, len(values) == 1):
                    yield owner, finding


def _among_favorites(share: "Token", value: "Token", phrases: Phrases) -> Iterator[Stated]:
    for _, whole in _attached(Phrase(share.doc[share.i : share.i + 1], share), phrases):
        owner = phrases.owner_of(whole.head)
        if owner and any(token.lemma_ in _JOYS or token.lower_ == "life" for token in whole.span):
            predicate = "values" if whole.noun == "life" else "likes"
            yield from ((owner, Finding(predicate, each)) for each in phrases.around(value))


def _attribute(owned: "Token", value: Phrase, leads: bool, alone: bool) -> Finding | None:
    modifiers = [t.lower_ for t in owned.lefts if t.dep_ in ("amod", "compound", "nmod")]
    noun = owned.lemma_.lower()
    if _UNREAL_TIES.intersection(modifiers) or (
        value.head.pos_ == "VERB" and value.head.tag_ != "VBG"
    ):
        return None
    if _FAVORITE.intersection(modifiers):
        if any(token.lower_ in ("least", "second") for token in owned.subtree):
            return None
        if not alone or owned.tag_ == "NNS" or noun in VAGUE - {"place", "number", "day"}:
            return Finding("likes", value)
        kind = [word for word in modifiers if word not in _FAVORITE | _EMPHASIS]
        return Finding(snake_case("favorite", *kind, noun), value)
    if noun in _JOYS or owned.lower_ == "thing":
        return Finding("likes", value) if value.head.pos_ != "ADJ" else None
    if noun in PEOPLE | PETS:
        return _tie(noun, value) if value.is_name and not value.determiner else None
    is_literal = value.is_name or any(c.isdigit() or c == "@" for c in value.span.text)
    if not leads or not (is_literal or noun == "name") or (noun in VAGUE and not modifiers):
        return None
    name = snake_case(*(word for word in modifiers if word not in _EMPHASIS), noun)
    name = {"employer": "works_at", "hometown": "comes_from", "home": "lives_in"}.get(name, name)
    if name == "lives_in" and not is_place(value):
        return None
    return Finding(name, value, type=FactType.DEFINITION)


_EMPHASIS = words("new current absolute personal time own")


def _tie(noun: str, person: Phrase) -> Finding:
    if noun in SPOUSES:
        return Finding("married_to", person)
    return Finding(snake_case("has", noun), person, type=FactType.RELATIONSHIP)


def possessions(noun: "Token", phrases: Phrases) -> Iterator[Stated]:
    """What "my sister Eva" or "my dog" takes for granted."""
    lemma, doc = noun.lemma_.lower(), noun.doc
    if lemma not in PEOPLE | PETS | VENTURES or not noun.is_lower:
        return
    name = _name_after(noun)
    owner = phrases.owner_of(noun) or (name and phrases.owner_of(name.head))
    if not owner or any(t.lower_ in _UNREAL_TIES for t in doc[max(0, noun.i - 2) : noun.i]):
        return
    if name and lemma not in VENTURES:
        yield owner, _tie(lemma, name)
    elif lemma not in _EVERYONES and noun.dep_ not in ("compound", "nmod"):
        start = min((c.i for c in children(noun, "compound")), default=noun.i)
        yield owner, Finding("has", Phrase(doc[start : noun.i + 1], noun))


_EVERYONES = words("""
    friend buddy mother mom mum father dad parent grandmother grandma grandfather grandpa neighbor
    grandparent neighbour colleague coworker teammate classmate teacher doctor baby company
""")


def _name_after(noun: "Token") -> Phrase | None:
    doc = noun.doc
    start = noun.i + 1
    is_set_off = start < len(doc) and doc[start].text == ","
    start = end = start + is_set_off
    while end < len(doc) and doc[end].is_title and doc[end].pos_ != "PRON" and end - start < 3:
        end += 1
    if end == start or (is_set_off and (doc[end - 1].dep_ != "appos" or noun.tag_ == "NNS")):
        return None
    # "Thanks for meeting my kids, Ana!" addresses Ana.
    if is_set_off and end < len(doc) and doc[end].text in ("!", "?"):
        return None
    return Phrase(doc[start:end], doc[end - 1])


def effects(verb: "Token", phrases: Phrases) -> Iterator[Stated]:
    """ "Painting calms me" is about me."""
    cause = subject_word_of(verb)
    target = next((t for t in verb.doc[verb.i + 1 : verb.i + 2] if t.lower_ == "me"), None)
    person = target and referent(target, phrases.utterance)
    if cause is None or not person:
        return
    gladdens = any(token.lower_ in _GLADNESS for token in verb.doc[verb.i + 2 : verb.i + 7])
    predicate = _EFFECTS.get(verb.lemma_) if verb.lemma_ != "drive" else None
    if verb.lemma_ in ("bring", "give", "make") and gladdens:
        predicate = "likes"
    for phrase in phrases.around(cause) if predicate else ():
        is_lasting = phrase.determiner in ("", "my") or phrase.noun in PASTIMES
        if predicate and is_lasting:
            yield person, Finding(predicate, phrase)


def snake_case(*parts: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(_SYNONYMS.get(p, p) for p in parts)))[:60]
