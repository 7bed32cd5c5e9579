"""A clause in the terms that facts are made of, read from the dependency parse."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from domain.knowledge.entities import Mention
from extraction.claims.phrases import Phrase, Phrases, one_word
from extraction.claims.verb_forms import (
    VerbForm,
    is_diary_style,
    is_negated,
    subject_word_of,
    tense_of,
)
from extraction.claims.words import HABITUAL
from extraction.entities.references import speaker_of
from extraction.text.words import children, words

if TYPE_CHECKING:
    from spacy.tokens import Token


class Complement(NamedTuple):
    """`link` is a preposition, "" for a direct object, or "doing" or "to do" for a verb."""

    link: str
    phrase: Phrase


@dataclass(frozen=True, kw_only=True)
class Clause:
    subject: Mention
    subject_word: "Token"
    verb: "Token"
    lemma: str
    """With its particle, or for "be" with its adjective: "grow up", "be good"."""
    tense: VerbForm
    slots: tuple[Complement, ...]
    negated: bool = False
    habitual: bool = False
    end: int
    """The index of the token after its last."""

    @property
    def is_conversational(self) -> bool:
        return self.subject_word.lower_ in ("i", "we", "you") or self.subject_word == self.verb


_ASPECTS = {
    **dict.fromkeys(("start", "begin", "keep", "continue"), VerbForm.LASTING),
    **dict.fromkeys(("stop", "quit"), VerbForm.FORMER),
}
_SELDOM = words("rarely seldom hardly barely")
_MAKING = words("bake cook paint write teach coach sell grow design collect mentor")
_HOMES = words("flat apartment house home cottage condo village town suburb")
_OBJECT_PRONOUNS = words("me us him her them")
_DURATIONS = words("year month week decade age while time long")


def clauses_of(verb: "Token", phrases: Phrases) -> Iterator[Clause]:
    """One for each of the verb's subjects."""
    subjects, tense = _subjects(verb, phrases), tense_of(verb)
    if not subjects or tense is None:
        return
    negated, adverbs = is_negated(verb), {child.lower_ for child in verb.children}
    if adverbs & _SELDOM or (negated and adverbs & {"only", "just", "always"}):
        return
    if tense is VerbForm.PERFECT and any(map(_is_span, verb.children)) and not negated:
        tense = VerbForm.LASTING
    verb, tense = _main_verb(verb, tense)
    lemma, slots = _complements(verb, phrases)
    for word, subject in subjects:
        clause = Clause(
            subject=subject,
            subject_word=word,
            verb=verb,
            lemma=lemma,
            tense=tense,
            slots=tuple(slots),
            negated=negated,
            end=_end_of(verb),
        )
        yield replace(clause, habitual=is_habitual(clause))


def _is_span(word: "Token") -> bool:
    """ "Always", "since May", "for years"."""
    if word.lower_ == "for":
        return any(child.lemma_ in _DURATIONS for child in word.rights)
    return (
        word.lower_ == "always"
        or (word.lower_ == "since" and word.i > word.head.i)
        or any(child.lower_ == "since" for child in word.lefts if word.i > word.head.i)
    )


def _subjects(verb: "Token", phrases: Phrases) -> list[tuple["Token", Mention]]:
    word = subject_word_of(verb)
    if word is None:
        return [(verb, speaker_of(phrases.utterance))] if is_diary_style(verb) else []
    is_object = word.lower_ in _OBJECT_PRONOUNS and (word.lower_, verb.lower_) != ("me", "love")
    if is_object or any(child.lower_ == "or" for child in word.rights):
        return []
    if any(token.is_space and "\n\n" in token.text for token in verb.doc[word.i : verb.i]):
        return []  # A heading, and then a command.
    # In "a studio that I go to", what matters is outside the clause.
    is_about_noun = verb.dep_ == "relcl" and verb.head.pos_ == "NOUN"
    if (
        is_about_noun
        and word.lower_ not in ("who", "which")
        and not (_is_worked_on(verb) or _is_made(verb))
    ):
        return []
    return [(each, who) for each in (word, *word.conjuncts) if (who := phrases.as_subject(each))]


def _is_worked_on(verb: "Token") -> bool:
    """The novel of "a novel that I'm working on"."""
    return verb.dep_ == "relcl" and verb.lemma_ in ("work", "volunteer") and bool(_stranded(verb))


def _stranded(verb: "Token") -> str:
    links = (child for child in verb.rights if child.lower_ in ("on", "at", "for"))
    return next((link.lower_ for link in links if not any(link.rights)), "")


def _is_made(verb: "Token") -> bool:
    """The cakes of "the cakes I bake"."""
    is_whole = verb.dep_ == "relcl" and not any(children(verb, "dobj", "prep", "xcomp"))
    return is_whole and verb.lower_ in _MAKING and verb.head.tag_ == "NNS"


def _without_clause(noun: Phrase) -> Phrase:
    return noun._replace(span=noun.span.doc[noun.span.start : noun.head.i + 1])


def is_habitual(clause: Clause) -> bool:
    doc = clause.verb.doc
    near = doc[max(clause.verb.sent.start, clause.verb.i - 2) : clause.end]
    return any(
        token.lower_ in ("every", "each", "twice", "weekends", "weekdays")
        or (token.lower_ == "lot" and token.dep_ == "npadvmod")
        or (token.lower_ in HABITUAL and token.dep_ != "amod")
        or (token.is_title and token.lower_.endswith("days") and token.lower_ != "holidays")
        for token in near
    )


def _main_verb(verb: "Token", tense: VerbForm) -> tuple["Token", VerbForm]:
    inner = next(children(verb, "xcomp"), None)
    if inner is None or any(children(verb, "dobj")) or tense is VerbForm.ABLE:
        return verb, tense
    if verb.lower_ == "used" and tense is VerbForm.PAST and inner.i <= verb.i + 3:
        return inner, VerbForm.FORMER
    is_custom = verb.lemma_ == "try" and tense is VerbForm.PRESENT and not is_negated(verb)
    if verb.lemma_ == "tend" or is_custom:
        return inner, tense
    if verb.lemma_ in _ASPECTS and inner.tag_ == "VBG" and not is_negated(verb):
        is_done = tense in (VerbForm.PAST, VerbForm.PERFECT)
        return (inner, _ASPECTS[verb.lemma_]) if is_done else (verb, tense)
    return verb, tense


def _complements(verb: "Token", phrases: Phrases) -> tuple[str, list[Complement]]:
    lemma = " ".join([verb.lemma_.lower(), *(c.lower_ for c in children(verb, "prt"))])
    holders = [verb, *(c for c in verb.rights if c.lower_ in ("back", "here", "away", "over"))]
    if any(children(verb, "auxpass")):
        lemma = f"be {verb.lower_}"
    elif lemma in ("be", "become") and (quality := next(children(verb, "acomp"), None)):
        holders = [quality, verb]
        lemma = lemma if quality.lower_ == "more" else f"be {quality.lower_}"
    slots = [slot for holder in holders for slot in _slots_of(holder, phrases)]
    if not slots and (partner := next(children(verb, "conj"), None)) and partner.i == verb.i + 2:
        slots = list(_slots_of(partner, phrases))
    if _is_worked_on(verb):
        slots = [Complement(_stranded(verb), _without_clause(phrases.of(verb.head)))]
    elif _is_made(verb):
        slots = [Complement("", one_word(verb.head))]
    for job in [slot.phrase.head for slot in slots if slot.link == "as"]:
        slots += [slot for p in children(job, "prep") for slot in prepositional(p, phrases)]
    return lemma, slots


def _slots_of(holder: "Token", phrases: Phrases) -> Iterator[Complement]:
    for child in holder.rights:
        if child.dep_ in ("dobj", "attr", "oprd", "dative") and child.pos_ != "ADP":
            yield from (Complement("", phrase) for phrase in phrases.around(child))
        elif child.dep_ == "xcomp" and not any(children(child, "nsubj")):
            link = "doing" if child.tag_ == "VBG" else "to do"
            yield from (Complement(link, phrase) for phrase in phrases.around(child))
        elif child.dep_ in ("prep", "agent", "dative"):
            yield from prepositional(child, phrases)


def prepositional(preposition: "Token", phrases: Phrases) -> Iterator[Complement]:
    for target in children(preposition, "pobj", "pcomp"):
        if phrases.is_time(target) or any(children(target, "nsubj")):
            continue
        yield from (Complement(preposition.lower_, phrase) for phrase in phrases.around(target))
        if target.lemma_ in _HOMES:
            for place in (child for child in target.rights if child.lower_ == "in"):
                inner = prepositional(place, phrases)
                yield from (Complement(preposition.lower_, slot.phrase) for slot in inner)
        if preposition.lower_ == "from":  # "from Ghent to Porto" hangs together in many ways.
            for onward in (*target.rights, *preposition.rights):
                if onward.lower_ == "to":
                    yield from prepositional(onward, phrases)


def _end_of(verb: "Token") -> int:
    others = (
        child.left_edge.i
        for child in verb.rights
        if child.dep_ in ("conj", "advcl", "ccomp", "parataxis") and child.i > verb.i + 2
    )
    return min(others, default=verb.right_edge.i + 1)
