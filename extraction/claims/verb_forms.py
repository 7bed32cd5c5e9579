"""A verb's subject, tense and negation, which it may share with the verb before it."""

from collections.abc import Iterator
from enum import Flag, auto
from typing import TYPE_CHECKING

from extraction.text.words import children, words

if TYPE_CHECKING:
    from spacy.tokens import Token


class VerbForm(Flag):
    PRESENT = auto()
    ONGOING = auto()
    """ "is learning" """
    LASTING = auto()
    """ "has been learning", "has lived here since May", "took up" """
    PERFECT = auto()
    PAST = auto()
    FORMER = auto()
    """ "used to", "stopped" """
    ABLE = auto()


_NEGATIONS = words("not n't n’t never neither nor")


def subject_word_of(verb: "Token") -> "Token | None":
    for each in _sharing(verb):
        if found := list(children(each, "nsubj", "nsubjpass", "csubj")):
            return found[-1]
    return None


def _has_been(gerund: "Token") -> bool:
    """ "Learning Dutch has been hard" is said by who is learning it."""
    later = [token.lower_ for token in gerund.doc[gerund.i + 2 : gerund.i + 7]]
    return gerund.lower_ in ("learning", "studying", "volunteering") and "been" in later


def is_diary_style(verb: "Token") -> bool:
    """ "Just joined a choir" and "Still working on my novel" leave out the "I"."""
    lead = [token.lower_ for token in verb.doc[verb.sent.start : verb.i]]
    if verb.lower_ == "been":
        return lead == ["always"]
    if verb.tag_ == "VBG":
        return lead in (["been"], ["still"], ["currently"]) or (not lead and _has_been(verb))
    return verb.lower_ in ("joined", "adopted", "started") and lead in ([], ["just"], ["finally"])


def is_negated(verb: "Token") -> bool:
    for each in _sharing(verb):
        if any(c.lower_ in _NEGATIONS or _is_no_longer(c) for c in each.children):
            return True
        if any(children(each, "aux")) or each.tag_ not in ("VB", "VBG", "VBN"):
            break
    return False


def tense_of(verb: "Token") -> VerbForm | None:
    """None for what is future, modal or not finite."""
    helpers: list[Token] = []
    for each in _sharing(verb):
        helpers = list(children(each, "aux", "auxpass"))
        if helpers or each.tag_ in ("VBZ", "VBD"):
            break
    forms = [helper.lower_.replace("’", "'") for helper in helpers]
    if not helpers and verb.tag_ == "VBG":
        return VerbForm.ONGOING if is_diary_style(verb) else None
    if not helpers and verb.lower_ == "been":
        return VerbForm.PERFECT
    if not helpers:
        finite = {"VBZ": VerbForm.PRESENT, "VBP": VerbForm.PRESENT, "VB": VerbForm.PRESENT}
        return (finite | {"VBD": VerbForm.PAST, "VBN": VerbForm.PAST}).get(verb.tag_)
    is_vow = verb.doc[max(0, verb.i - 1) : verb.i + 1].text == "always love"
    if is_vow and forms in (["will"], ["'ll"]):
        return VerbForm.PRESENT
    if forms in (["can"], ["ca"]):
        return VerbForm.ABLE
    if any(helper.tag_ in ("MD", "TO") for helper in helpers) or forms[0] in ("had", "'d"):
        return None
    if forms[0] in ("did", "was", "were", "got"):
        return None if verb.tag_ == "VBG" else VerbForm.PAST
    if forms[0] in ("have", "has", "'ve") or "been" in forms or verb.lower_ in ("been", "got"):
        return VerbForm.LASTING if verb.tag_ == "VBG" else VerbForm.PERFECT
    return VerbForm.ONGOING if verb.tag_ == "VBG" else VerbForm.PRESENT


def _sharing(verb: "Token") -> Iterator["Token"]:
    """The verb, then those before it whose subject it shares: "I live and work in Porto"."""
    for _ in range(8):
        yield verb
        if verb.dep_ != "conj" or any(children(verb, "nsubj", "nsubjpass")):
            return
        verb = verb.head


def _is_no_longer(token: "Token") -> bool:
    return token.lower_ in ("longer", "more") and token.i > 0 and token.nbor(-1).lower_ == "no"
