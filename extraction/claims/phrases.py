"""The words that make a fact's subject or object."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from domain.knowledge.dates import DateMention
from domain.knowledge.entities import YOU, Mention
from extraction.claims.pronouns import topic_of
from extraction.claims.words import CALENDAR, PEOPLE, PETS, TIME_WORDS, VAGUE
from extraction.entities.references import referent, speaker_of
from extraction.text.names import key_of
from extraction.text.utterance import Utterance
from extraction.text.words import children, is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_LONGEST_OBJECT = 100
ARTICLES = words("a an the some")
POINTERS = words("this that these those it them him her his their its your you such what how")
_CLAUSE_DEPS = words("relcl advcl appos ccomp parataxis acl npadvmod")
_QUANTITIES = words("lot ton bunch couple kind sort type plenty variety")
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
        if self.head.dep_ == "conj" and first not in ARTICLES | {"my", "our"}:
            first = self.head.head.left_edge.lower_  # "the colour and texture"
        return first if first in ARTICLES or first in ("my", "our", "no") else ""


def one_word(token: "Token") -> Phrase:
    return Phrase(token.doc[token.i : token.i + 1], token)


def with_compounds(noun: "Token", *more_deps: str) -> Phrase:
    """The noun with the nouns that say what kind it is."""
    kinds = children(noun, "compound", *more_deps)
    start = min((kind.left_edge.i for kind in kinds), default=noun.i)
    return Phrase(noun.doc[start : noun.i + 1], noun)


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
            return following in CALENDAR
        return (token.lower_, following) in (("any", "more"), ("any", "longer"), ("these", "days"))

    def around(self, head: "Token") -> list[Phrase]:
        """The phrase of `head`, and those coordinated with it."""
        heads = [topic_of(head) or _first_example(head) or head]
        for each in heads:
            heads += [c for c in each.rights if c.dep_ == "conj" and _is_parallel(each, c)]
        is_choice = any(c.lower_ == "or" for each in heads for c in each.rights)
        if is_choice and not _denied(head) and head.tag_ != "VBG":
            return []
        return [self.of(_name_given_to(each) or each) for each in heads]

    def of(self, head: "Token") -> Phrase:
        if head.lemma_ in _QUANTITIES:
            inner = [o for c in head.rights if c.lower_ == "of" for o in c.rights]
            head = inner[0] if inner else head
        doc, start, end = head.doc, head.i, self._end_of(head)
        if head.lower_ in ("anything", "everything") and end == head.i + 1:
            links = (c for c in head.head.rights if c.i == end and c.lower_ == "with")
            end = next((self._end_of(o) for c in links for o in children(c, "pobj")), end)
        while start > head.left_edge.i and not _ends_phrase(doc[start - 1]):
            start -= 1
        while start > 1 and _is_joint(doc[start - 1]):
            start -= 2
        while end < len(doc) and (_is_joint(doc[end]) or _is_number_of(doc[end], head)):
            end += 2 if _is_joint(doc[end]) else 1
        if head.dep_ == "conj" and head.head.i >= start:
            start = head.i
        return Phrase(doc[start:end], head)

    def _end_of(self, head: "Token") -> int:
        named = head.text[0].isupper() and head.pos_ != "VERB"
        kept = head.i + 1
        for child in head.rights:
            watched = child.dep_ == "ccomp" and head.lemma_ in ("see", "watch", "help")
            if (child.dep_ in _CLAUSE_DEPS and not watched) or child.dep_ in ("cc", "conj"):
                return _end_of_restriction(child, kept)
            if child.dep_ == "prep" and not _completes(child, named):
                break
            if named and child.dep_ != "prep":
                break
            for token in head.doc[kept : child.right_edge.i + 1]:
                if _ends_phrase(token) or self.is_time(token):
                    return kept
                if _opens_clause(token, head) and not (watched and token.head == child):
                    return kept
                kept = token.i + 1
        return kept

    def as_subject(self, head: "Token") -> Mention | None:
        if head.lower_ == "we":
            return speaker_of(self.utterance)
        if head.lower_ in ("who", "which") and head.head.dep_ == "relcl":
            head = head.head.head
        if head.lower_ in ("it", "they", "this", "that", "there") or self.is_time(head):
            return None
        if head.pos_ != "PRON" and not head.text[0].isupper() and not is_identifier(head):
            return self._relative(head)
        if head.lower_ in CALENDAR or any(c.lower_ in ("no", "every") for c in head.lefts):
            return None
        if known := referent(head, self.utterance):
            return known
        word = head.doc[head.i : head.i + 1]
        if is_identifier(head):
            return mention_of(word)
        # A subject that is tagged as an adjective or an adverb is a name that the tagger lacks.
        is_odd = head.pos_ in ("ADJ", "ADV") and head.is_title and not head.is_stop
        return mention_of(word, "PERSON") if is_odd and not any(head.children) else None

    def owner_of(self, noun: "Token") -> Mention | None:
        owner = next((child for child in noun.lefts if child.dep_ == "poss"), None)
        if owner is None and noun.dep_ == "conj" and noun.left_edge.lower_ not in ARTICLES:
            owner = next(children(noun.head, "poss"), None)  # "my patience and love of chess"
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
    name = " ".join(span.text.replace("`", "").split()).strip("*-:")
    if len(name) > _LONGEST_OBJECT or not any(character.isalnum() for character in name):
        return None
    key = key_of(name)
    return Mention(key, name, kind or "THING") if key else None


def _first_example(noun: "Token") -> "Token | None":
    """The chess of "things like chess"."""
    if noun.lemma_ not in ("thing", "stuff", "activity", "hobby"):
        return None
    links = (child for child in noun.rights if child.lower_ in ("like", "as"))
    return next((each for link in links for each in children(link, "pobj", "pcomp")), None)


def _end_of_restriction(clause: "Token", start: int) -> int:
    """Who likes "films that end badly" may not like films."""
    span = clause.doc[start : clause.right_edge.i + 1]
    if clause.dep_ != "relcl" or not 1 < len(span) < 9 or span[0].tag_ not in ("WDT", "WP"):
        return start
    is_plain = not any(token.is_punct or token.lower_ in POINTERS for token in span[1:])
    return span.end if is_plain and clause.head.tag_ == "NNS" else start


def _name_given_to(noun: "Token") -> "Token | None":
    """The title in "a game called Tetris". A pet or a person is more than its name."""
    if noun.lemma_ in PEOPLE | PETS:
        return None
    callings = (c for c in children(noun, "acl") if c.lower_ in ("called", "titled"))
    return next((name for c in callings for name in children(c, "oprd") if name.is_title), None)


def _denied(head: "Token") -> bool:
    """ "Neither" is two facts, where "one or the other" is none."""
    verb = head.head.head if head.dep_ == "pobj" else head.head
    return any(children(verb, "neg"))


def _is_parallel(first: "Token", second: "Token") -> bool:
    if any(children(second, "nsubj", "aux", "neg")) or any(children(first, "neg")):
        return False
    if any(token.is_space for token in first.doc[first.i : second.i]):
        return False
    if second.tag_ == "VB" != first.tag_ or any(c.dep_ == "prep" for c in second.lefts):
        return False
    if any(child.lower_ in ("but", "not") for child in first.rights):
        return False
    return not is_verbal(second) or second.tag_ in (first.tag_, "VBG")


def _is_joint(token: "Token") -> bool:
    """The hyphen of "e-books"."""
    if (
        token.text not in ("-", "/", ":")
        or token.whitespace_
        or not 0 < token.i < len(token.doc) - 1
    ):
        return False
    return not token.nbor(-1).whitespace_


def _is_number_of(token: "Token", head: "Token") -> bool:
    """As in "SQLite 3.39" or "March 3", but not "owes Zentrix 40 euros"."""
    if token.i != head.i + 1 or not head.text[0].isupper() or not token.text[0].isdigit():
        return False
    return not (token.text.isdigit() and token.dep_ == "nummod" and token.head.i > token.i)


def _ends_phrase(token: "Token") -> bool:
    if token.text == "," and token.i > 0 and token.nbor(-1).dep_ == "amod":
        return token.nbor(-1).head.i < token.i
    if not token.is_punct or token.text in ("%", "&", "#"):
        return bool(token.is_space)
    return not (_is_joint(token) or token.tag_ == "POS")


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
    pointed = target.left_edge.lower_ in POINTERS or target.pos_ == "PRON"
    is_empty = target.lemma_ in VAGUE - {"people", "person"} and not any(children(target, "amod"))
    return not (pointed or is_empty or target.ent_type_ in ("DATE", "TIME"))
