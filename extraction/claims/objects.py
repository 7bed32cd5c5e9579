"""Trims a phrase into a fact's object, or refuses it as too vague."""

from typing import TYPE_CHECKING

from domain.knowledge.entities import Mention
from extraction.claims.phrases import ARTICLES, POINTERS, Phrase, mention_of
from extraction.claims.words import DOING_VERBS, PASTIMES, PEOPLE, PETS, VAGUE
from extraction.text.utterance import Utterance
from extraction.text.words import children, is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_DANGLING = words("ADP DET CCONJ SCONJ PART AUX SPACE")
_NAMING = words("NOUN PROPN NUM")
_LEADING = ARTICLES | words("no any both all to also just few another")
_TRAILING = words("""
    too very so much really well also either though here there together a lot right even more
""")
_LIGHT_VERBS = words("be have do get go see watch make take give put keep try find use feel know")


def object_of(phrase: Phrase, utterance: Utterance) -> Mention | None:
    """None for a phrase that says nothing outside its conversation."""
    if utterance.is_quoted(phrase.head):
        return None
    if title := _quoted(phrase.head):
        return mention_of(title, "WORK_OF_ART")
    span = _trimmed(phrase)
    if not span or (not phrase.is_name and _is_vague(Phrase(span, phrase.head))):
        return None
    if span[0].lower_ == "this" and phrase.noun in PETS and phrase.head.head.tag_ == "VBD":
        span = span[1:]  # "I adopted this puppy"
    if span[0].lower_ in POINTERS and not _is_owned(span):
        return None
    return mention_of(span, phrase.head.ent_type_ if phrase.is_name else "")


def _is_vague(phrase: Phrase) -> bool:
    head, span = phrase.head, phrase.span
    if any(token.lower_ in POINTERS and token.tag_ != "WDT" for token in span[1:]):
        return True
    if head.lower_ in ("anything", "everything"):
        return span.end < head.i + 3
    if head.pos_ in ("PRON", "DET"):
        return True
    if head.pos_ == "ADJ" and head.dep_ in ("pobj", "dobj") and head.lower_.endswith("ing"):
        return True
    if not is_verbal(head):
        return phrase.noun in VAGUE and not _is_specified(phrase)
    is_cut_short = any(child.i >= span.end for child in children(head, "dobj", "ccomp", "xcomp"))
    if is_cut_short or span.end - head.i > 1:
        return is_cut_short
    stands_alone = head.lower_ in PASTIMES or phrase.noun in DOING_VERBS
    needs_more = head.tag_ == "VB" or phrase.noun in _LIGHT_VERBS or any(children(head, "prep"))
    return needs_more and not stands_alone


def _trimmed(phrase: Phrase) -> "Span":
    doc, start, end = phrase.span.doc, phrase.span.start, phrase.span.end
    while start < phrase.head.i and doc[start].lower_ in _LEADING:
        start += 1
    while end - 1 > phrase.head.i and (
        doc[end - 1].pos_ in _DANGLING or doc[end - 1].lower_ in _TRAILING
    ):
        end -= 1
    # The parser may take "retired" for the head of "a retired Year 4 teacher", and 4 for the next.
    if doc[end - 1].pos_ in ("ADJ", "NUM") or doc[end - 1].tag_ == "VBN":
        while end < len(doc) and doc[end].pos_ in _NAMING and not _is_time(doc[end]):
            end += 1
    if (
        doc[start].like_num
        and end - start == 1
        and start
        and doc[start - 1].pos_ in ("NOUN", "PROPN")
    ):
        start -= 1
    return doc[start:end]


def _is_time(word: "Token") -> bool:
    return word.dep_ == "npadvmod" and word.is_lower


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
