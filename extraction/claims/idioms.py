"""Turns of phrase in small talk, matched by their words because the parser garbles them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.knowledge.entities import YOU
from extraction.claims.effects import predicate_of_effect
from extraction.claims.findings import ClaimPart, SubjectAndPart
from extraction.claims.phrases import Phrase, Phrases, one_word
from extraction.claims.words import PASTIMES, PETS, VAGUE, VENTURES
from extraction.entities.references import speaker_of
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_REACH = 9
_STRESS = r"(?:(?:do|really|just|also|still|absolutely|totally|always|so|definitely) )*"
_KEPT_UP = re.compile(
    rf"(?:(?:^|\bi 've |\bi have )been|\bi 'm|\bi am) {_STRESS}(?:busy|swamped) (?:with )?$"
    rf"|(?:^|\bi 've |\bi have ){_STRESS}been {_STRESS}(?:doing (?:some |more |a lot of )?)?$"
    r"|\bi (?:'ll|will|'m gon na|'m going to) keep (?:on )?$"
    r"|\bi 've been [a-z]+ing (?:and|,) $"
)
_FOND_OF = re.compile(
    rf"\bi {_STRESS}(?:love|enjoy|adore) $|\bi (?:'m|am) {_STRESS}(?:all about|into) $"
)
_IS = re.compile(r"(?:'s|is|are|has|have)(?: always| really)?(?: been| become)? ")
_MINE = re.compile(
    r"be (?:\w+ ){0,2}my (?:\w+ )?(?:thing|focus|jam|hobby)\b"
    r"|be (?:\w+ ){0,2}(?:great|awesome|amazing|good|helpful|wonderful) for me\b"
)
_ASKED_AFTER = re.compile(r"\bhow (?:'s|is|are) the (?:new )?$")
_INSTRUMENTS = words("guitar piano violin drums cello flute ukulele bass saxophone trumpet")
_DOINGS = PASTIMES - words("lesson class training coding programming therapy")
_DEAR = _DOINGS | _INSTRUMENTS | words("family nature fashion fitness friendship community")
_PASSIONS = words("hobby passion obsession")
# Each idiom needs a word that it names, a title, or one of these just before.
_LEADS = words("love enjoy adore about into favorite favourite fav fave")
_PLAIN = words("NOUN PROPN ADJ")


def idioms(word: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """For a word that is asserted."""
    is_led = word.i > 0 and word.nbor(-1).lower_ in _LEADS
    if not (is_led or word.is_title or word.lower_ in _DEAR or word.lower_ in _PASSIONS):
        return
    before, speaker = _before(word), speaker_of(phrases.utterance)
    alone = one_word(word)
    if word.lower_ in _DOINGS and _KEPT_UP.search(before) and not _has_object(word):
        yield speaker, ClaimPart("practices", alone, verbatim=True)
    opens = not before or before.endswith((", ", "- "))
    if opens and word.lower_ in _DEAR and (predicate := _said_of(word)):
        yield speaker, ClaimPart(predicate, alone, verbatim=True)
    if _FOND_OF.search(before):
        yield from _fondness(word, phrases)
    if word.lower_ in _INSTRUMENTS and re.search(r"\b(?:playing|i play) my $", before):
        yield speaker, ClaimPart("plays", alone)
    if re.search(r"\bmy (?:favou?rite|fave?) $", before):
        kind = _plain_words(word)
        if len(kind) > 1 and kind[-1].tag_ == "NNS" and kind[-1].lemma_ not in VAGUE:
            yield speaker, ClaimPart("likes", Phrase(kind, kind[-1]))
    if word.is_title and re.search(r"\bmy home ?(?:country|town) (?:,|of) $", before):
        name = _plain_words(word)
        yield from [(speaker, ClaimPart("comes_from", Phrase(name, word)))] if name else ()
    if word.lower_ in _PASSIONS and word.i > 1:
        kind = word.doc[word.left_edge.i + 1 : word.i]
        if kind and word.left_edge.lower_ == "my" and kind[-1].lower_ in PASTIMES:
            yield speaker, ClaimPart("likes", Phrase(kind, kind[-1]), verbatim=True)


def _fondness(word: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """ "I do love watching old films", "I love making this lemon tart"."""
    doc, is_doing = word.doc, word.lower_.endswith("ing") and word.pos_ != "ADJ"
    start = word.i + is_doing
    start += is_doing and doc[start : start + 1].text == "this"
    liked = _plain_words(doc[start]) if start < len(doc) else doc[start:start]
    following = doc[liked.end : liked.end + 1]
    if not liked or liked[-1].pos_ == "ADJ" or liked[-1].lemma_ in VAGUE:
        return
    if following and not following[0].is_punct and following.text not in ("and", "with"):
        return
    name = f"{word.text} {liked.text}" if is_doing else liked.text
    if len(name) <= 60:
        yield speaker_of(phrases.utterance), ClaimPart("likes", Phrase(liked, word), wording=name)


def asked_after(word: "Token", _: Phrases) -> Iterator[SubjectAndPart]:
    """ "How's the shop going?" is asked of who has one."""
    is_whole = word.doc[word.i + 1 : word.i + 2].text in ("going", "doing", "coming", "?")
    if is_whole and word.lemma_ in VENTURES | PETS | {"kid"} and _ASKED_AFTER.search(_before(word)):
        yield YOU, ClaimPart("has", one_word(word))


def _said_of(word: "Token") -> str | None:
    """In "Guitar's my thing" the parser finds a possessive."""
    rest = word.doc[word.i + 1 : word.i + _REACH + 3]
    said = re.split(r"[,;.!?]| - | but | not | never | n't ", _spelt(rest))[0]
    link = _IS.match(said)
    if link is None or link[0] in ("has ", "have "):
        return None
    said = f"be {said[link.end() :]}"
    return "likes" if _MINE.match(said) else predicate_of_effect(said)


def _has_object(word: "Token") -> bool:
    """ "Been running a fever", "been writing a letter"."""
    following = word.doc[word.i + 1 : word.i + 3]
    if following.text.lower() == "a lot" or not following:
        return False
    is_more = following[0].lower_ in ("into", "out", "up", "down", "around", "late", "low", "on")
    is_noun = following[0].pos_ in _PLAIN | {"DET", "PRON", "NUM"}
    return is_more or (is_noun and not following[0].lower_.startswith("project"))


def _plain_words(first: "Token") -> "Span":
    doc, end = first.doc, first.i
    while end < min(len(doc), first.i + 6) and (
        doc[end].pos_ in _PLAIN or (doc[end].text == "-" and not doc[end].whitespace_)
    ):
        end += 1
    return doc[first.i : end]


def _before(word: "Token") -> str:
    start = word.i
    while start > max(0, word.i - _REACH) and not word.doc[start].is_sent_start:
        start -= 1
    return _spelt(word.doc[start : word.i])


def _spelt(span: "Span") -> str:
    return "".join(f"{token.lower_} " for token in span).replace("’", "'")
