"""The words that make a fact's subject or object."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from domain.dates import DateMention
from domain.entities import YOU, Mention
from extraction.claim_words import PEOPLE, PETS, TIME_WORDS, VAGUE, words
from extraction.names import key_of
from extraction.references import referent, speaker_of
from extraction.utterance import Utterance

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

LONGEST_OBJECT = 100
ARTICLES = words("a an the some")
_POINTERS = words("this that these those it them him her his their its your you such what how")
_DANGLING = words("ADP DET CCONJ SCONJ PART AUX SPACE")
_TRAILING = words("too very so much really well also either though here there together a lot")
_CLAUSE_DEPS = words("relcl advcl appos ccomp parataxis acl npadvmod")
_QUOTES = frozenset("\"“”'‘’`*")
_QUANTITIES = words("lot ton bunch couple kind sort type plenty variety")
_CALENDAR = words("""
    spring summer autumn fall winter year month week weekend day night morning evening monday
    tuesday wednesday thursday friday saturday sunday
""")
_IDENTIFIER = re.compile(r"[a-z][A-Z]|\w_\w|[a-z]\.[a-z]{2}")


class Phrase(NamedTuple):
    span: "Span"
    head: "Token"

    @property
    def noun(self) -> str:
        return self.head.lemma_.lower()

    @property
    def is_name(self) -> bool:
        if self.head.is_sent_start:
            return self.head.pos_ == "PROPN"
        return self.head.text[0].isupper() and self.head.pos_ != "PRON"

    @property
    def determiner(self) -> str:
        first = self.span[0].lower_
        return first if first in ARTICLES or first in ("my", "our", "no") else ""


def is_identifier(token: "Token") -> bool:
    return bool(_IDENTIFIER.search(token.text[:80]))


class Phrases:
    """Cuts phrases out of one utterance, short of its dates."""

    def __init__(self, utterance: Utterance, dates: Sequence[DateMention]) -> None:
        self.utterance = utterance
        self.dates = dates
        self._dated = {n for d in dates for n in range(d.offset, d.offset + len(d.text))}

    def is_time(self, token: "Token") -> bool:
        if token.idx in self._dated or token.lower_ in TIME_WORDS:
            return True
        following = token.nbor().lower_ if token.i + 1 < len(token.doc) else ""
        if token.lower_ in ("last", "next", "this"):
            return following in _CALENDAR
        return (token.lower_, following) in (("any", "more"), ("any", "longer"), ("these", "days"))

    def around(self, head: "Token") -> list[Phrase]:
        """The phrase of `head`, and those coordinated with it."""
        heads = [head]
        for each in heads:
            heads += [c for c in each.rights if c.dep_ == "conj" and _is_parallel(each, c)]
        if any(c.lower_ == "or" for each in heads for c in each.rights) and not _denied(head):
            return []
        return [self.of(each) for each in heads]

    def of(self, head: "Token") -> Phrase:
        if head.lemma_ in _QUANTITIES:
            inner = [o for c in head.rights if c.lower_ == "of" for o in c.rights]
            head = inner[0] if inner else head
        doc, start = head.doc, head.i
        while start > head.left_edge.i and not _ends_phrase(doc[start - 1]):
            start -= 1
        return Phrase(doc[start : self._end_of(head)], head)

    def _end_of(self, head: "Token") -> int:
        named = head.text[0].isupper() and head.pos_ != "VERB"
        kept = head.i + 1
        for child in head.rights:
            if child.dep_ in _CLAUSE_DEPS or child.dep_ in ("cc", "conj"):
                break
            if child.dep_ == "prep" and not _completes(child, named):
                break
            for token in head.doc[kept : child.right_edge.i + 1]:
                if _ends_phrase(token) or self.is_time(token) or _opens_clause(token, head):
                    return kept
                kept = token.i + 1
        return kept

    def as_object(self, phrase: Phrase) -> Mention | None:
        """None for a phrase that says nothing outside its conversation."""
        span = _quoted(phrase.head) or _trimmed(phrase)
        if not span or self.utterance.is_borrowed(phrase.head):
            return None
        if not phrase.is_name:
            if phrase.noun in VAGUE and not _is_specified(phrase):
                return None
            if phrase.head.pos_ in ("PRON", "DET") or any(t.lower_ in _POINTERS for t in span[1:]):
                return None
            if span[0].lower_ in _POINTERS and not _is_owned(span):
                return None
        return mention_of(span, phrase.head.ent_type_ if phrase.is_name else "")

    def as_subject(self, head: "Token") -> Mention | None:
        if head.lower_ == "we":
            return speaker_of(self.utterance)
        if head.lower_ in ("who", "which") and head.head.dep_ == "relcl":
            head = head.head.head
        if head.lower_ in ("it", "they", "this", "that", "there"):
            return None
        if head.pos_ == "PRON" or head.text[0].isupper() or is_identifier(head):
            if head.pos_ != "PRON" and any(c.lower_ in ("no", "every") for c in head.lefts):
                return None
            if known := referent(head, self.utterance):
                return known
            return mention_of(head.doc[head.i : head.i + 1]) if is_identifier(head) else None
        return self._relative(head)

    def owner_of(self, noun: "Token") -> Mention | None:
        owner = next((child for child in noun.lefts if child.dep_ == "poss"), None)
        if owner is None:
            return None
        if owner.lower_ == "our":
            return speaker_of(self.utterance)
        return referent(owner, self.utterance)

    def _relative(self, noun: "Token") -> Mention | None:
        """Somebody known by a tie: "Ana's sister", or "my sister Eva"."""
        if noun.lemma_.lower() not in PEOPLE | PETS | {"family"}:
            return None
        if name := next((c for c in noun.rights if c.dep_ == "appos" and c.is_title), None):
            return referent(name, self.utterance)
        owner = self.owner_of(noun)
        if owner is None or owner == YOU:
            return None
        kinds = [c.text for c in noun.lefts if c.dep_ in ("amod", "compound")]
        name_of_tie = " ".join([f"{owner.name}'s", *kinds, noun.text])
        kind = "THING" if noun.lemma_ in PETS else "PERSON"
        return Mention(key_of(name_of_tie), name_of_tie, kind)


def mention_of(span: "Span", kind: str = "") -> Mention | None:
    name = " ".join(span.text.split()).strip("*`")
    if len(name) > LONGEST_OBJECT or not any(character.isalnum() for character in name):
        return None
    key = key_of(name)
    return Mention(key, name, kind or "THING") if key else None


def children(token: "Token", *deps: str) -> Iterator["Token"]:
    return (child for child in token.children if child.dep_ in deps)


def _denied(head: "Token") -> bool:
    """ "Neither" is two facts, where "one or the other" is none."""
    verb = head.head.head if head.dep_ == "pobj" else head.head
    return any(children(verb, "neg"))


def _is_parallel(first: "Token", second: "Token") -> bool:
    if any(children(second, "nsubj", "aux", "neg")) or any(children(first, "neg")):
        return False
    if any(child.lower_ in ("but", "not") for child in first.rights):
        return False
    return second.pos_ not in ("VERB", "AUX") or second.tag_ in (first.tag_, "VBG")


def _ends_phrase(token: "Token") -> bool:
    if token.is_space:
        return True
    joins = token.i > 0 and not token.nbor(-1).whitespace_ and not token.whitespace_
    return (
        token.is_punct and token.text not in ("%", "&", "#") and not (joins or token.tag_ == "POS")
    )


def _opens_clause(token: "Token", head: "Token") -> bool:
    if token.tag_ in ("WDT", "WP", "WRB") or token.dep_ in ("mark", "nsubj", "relcl", "advcl"):
        return True
    return token.dep_ == "aux" and token.head.dep_ != "xcomp" and token.head != head


def _completes(preposition: "Token", after_name: bool) -> bool:
    if preposition.lower_ == "of":
        return True
    target = next(children(preposition, "pobj", "pcomp"), None)
    if after_name or target is None or preposition.lower_ in ("like", "as", "because", "due"):
        return False
    pointed = target.left_edge.lower_ in _POINTERS or target.pos_ == "PRON"
    return not pointed and target.ent_type_ not in ("DATE", "TIME") and target.lemma_ not in VAGUE


def _trimmed(phrase: Phrase) -> "Span":
    span = phrase.span
    doc, start, end = span.doc, span.start, span.end
    while start < phrase.head.i and (
        doc[start].lower_ in ARTICLES | {"no", "any", "both", "all", "to", "also", "just"}
    ):
        start += 1
    while end - 1 > phrase.head.i and (
        doc[end - 1].pos_ in _DANGLING or doc[end - 1].lower_ in _TRAILING
    ):
        end -= 1
    return doc[start:end]


def _quoted(head: "Token") -> "Span | None":
    """The title that `head` is in, which the parser tends to cut short."""
    doc = head.doc
    before = [t.i for t in doc[max(0, head.i - 8) : head.i] if t.text in ('"', "“", "”")]
    after = [t.i for t in doc[head.i : head.i + 9] if t.text in ('"', "“", "”")]
    if before and after and not doc[before[-1]].whitespace_ and doc[before[-1] + 1].is_title:
        return doc[before[-1] + 1 : after[0]]
    return None


def _is_specified(phrase: Phrase) -> bool:
    """ "Time with family" and "wildlife photos" mean something, where "time" doesn't."""
    if any(child.pos_ in ("NOUN", "PROPN") for child in children(phrase.head, "compound")):
        return phrase.head.pos_ == "NOUN"
    return phrase.noun == "time" and phrase.span.end > phrase.head.i + 2


def _is_owned(span: "Span") -> bool:
    return span[0].lower_ in ("his", "her") and len(span) > 1 and span[-1].lemma_ in PEOPLE | PETS
