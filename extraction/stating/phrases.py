"""The words that make a fact's subject or object."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from domain.dates import DateMention
from domain.entities import YOU, Mention
from extraction.names import key_of
from extraction.references import referent, speaker_of
from extraction.stating.topics import topic_of
from extraction.stating.words import DOING_VERBS, PASTIMES, PEOPLE, PETS, TIME_WORDS, VAGUE, words
from extraction.utterance import Utterance

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

LONGEST_OBJECT = 100
ARTICLES = words("a an the some")
_POINTERS = words("this that these those it them him her his their its your you such what how")
_DANGLING = words("ADP DET CCONJ SCONJ PART AUX SPACE")
_LEADING = ARTICLES | words("no any both all to also just few another")
_TRAILING = words("""
    too very so much really well also either though here there together a lot right even more
""")
_CLAUSE_DEPS = words("relcl advcl appos ccomp parataxis acl npadvmod")
_QUOTES = frozenset("\"“”'‘’`*")
_QUANTITIES = words("lot ton bunch couple kind sort type plenty variety")
_LIGHT_VERBS = words("be have do get go see watch make take give put keep try find use feel know")
CALENDAR = words("""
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
        if self.head.dep_ == "conj" and first not in ARTICLES | {"my", "our"}:
            first = self.head.head.left_edge.lower_  # "the colour and texture"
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
        return [self.of(name_given_to(each) or each) for each in heads]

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

    def as_object(self, phrase: Phrase) -> Mention | None:
        """None for a phrase that says nothing outside its conversation."""
        if self.utterance.is_borrowed(phrase.head):
            return None
        if title := _quoted(phrase.head):
            return mention_of(title, "WORK_OF_ART")
        span = _trimmed(phrase)
        if not span or (not phrase.is_name and _is_vague(Phrase(span, phrase.head))):
            return None
        if span[0].lower_ == "this" and phrase.noun in PETS and phrase.head.head.tag_ == "VBD":
            span = span[1:]  # "I adopted this puppy"
        if span[0].lower_ in _POINTERS and not _is_owned(span):
            return None
        return mention_of(span, phrase.head.ent_type_ if phrase.is_name else "")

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
    if len(name) > LONGEST_OBJECT or not any(character.isalnum() for character in name):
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
    is_plain = not any(token.is_punct or token.lower_ in _POINTERS for token in span[1:])
    return span.end if is_plain and clause.head.tag_ == "NNS" else start


def name_given_to(noun: "Token") -> "Token | None":
    """The title in "a game called Tetris". A pet or a person is more than its name."""
    if noun.lemma_ in PEOPLE | PETS:
        return None
    callings = (c for c in children(noun, "acl") if c.lower_ in ("called", "titled"))
    return next((name for c in callings for name in children(c, "oprd") if name.is_title), None)


def children(token: "Token", *deps: str) -> Iterator["Token"]:
    return (child for child in token.children if child.dep_ in deps)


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
    return second.pos_ not in ("VERB", "AUX") or second.tag_ in (first.tag_, "VBG")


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


def _is_vague(phrase: Phrase) -> bool:
    head, span = phrase.head, phrase.span
    if any(token.lower_ in _POINTERS and token.tag_ != "WDT" for token in span[1:]):
        return True
    if head.lower_ in ("anything", "everything"):
        return span.end < head.i + 3
    if head.pos_ in ("PRON", "DET"):
        return True
    if head.pos_ == "ADJ" and head.dep_ in ("pobj", "dobj") and head.lower_.endswith("ing"):
        return True
    if head.pos_ not in ("VERB", "AUX"):
        return phrase.noun in VAGUE and not _is_specified(phrase)
    is_cut_short = any(child.i >= span.end for child in children(head, "dobj", "ccomp", "xcomp"))
    if is_cut_short or span.end - head.i > 1:
        return is_cut_short
    stands_alone = head.lower_ in PASTIMES or phrase.noun in DOING_VERBS
    needs_more = head.tag_ == "VB" or phrase.noun in _LIGHT_VERBS or any(children(head, "prep"))
    return needs_more and not stands_alone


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
    is_empty = target.lemma_ in VAGUE - {"people", "person"} and not any(children(target, "amod"))
    return not (pointed or is_empty or target.ent_type_ in ("DATE", "TIME"))


def _trimmed(phrase: Phrase) -> "Span":
    doc, start, end = phrase.span.doc, phrase.span.start, phrase.span.end
    while start < phrase.head.i and doc[start].lower_ in _LEADING:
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
    kinds = children(phrase.head, "compound")
    if any(child.pos_ in ("NOUN", "PROPN") or child.lower_ in PASTIMES for child in kinds):
        return phrase.head.pos_ == "NOUN"
    return phrase.noun in ("time", "project", "people") and phrase.span.end > phrase.head.i + 2


def _is_owned(span: "Span") -> bool:
    return span[0].lower_ in ("his", "her") and len(span) > 1 and span[-1].lemma_ in PEOPLE | PETS
