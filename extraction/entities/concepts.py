"""The entities of a parsed text: its names, and the noun phrases worth remembering."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from domain.knowledge.entities import Mention
from extraction.entities import cues
from extraction.entities.common_words import FUNCTION_WORDS, INTERJECTIONS
from extraction.entities.proper_names import find_names
from extraction.entities.references import referent
from extraction.entities.spans import NameSpan, named
from extraction.entities.zones import TextZone, is_english, zones_of
from extraction.text.utterance import Utterance, cached
from extraction.text.words import is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Token


_VAGUE_HEADS = words("""
    thing stuff way lot bit kind sort type part idea point time day week month year hour minute
    morning afternoon evening night weekend moment experience level rate score amount number count
    length size value result option choice example step tip detail issue problem question change
    improvement progress process approach method strategy goal need skill effort feeling sense
    side end start area aspect factor reason case use pic photo picture one today yesterday date
    deadline quality style system management life journey opportunity session activity task work
    situation decision concept calculation term habit preference priority requirement performance
    efficiency accuracy reduction increase range limit cost fee total mind vibe booster boost
    reliever relief source spot place story memory lover changer handling message line structure
    dude people check expense impact consistency complexity strength readiness satisfaction
    frustration participation support advice format logic scope setup location member strain calm
    request review statement diagnosis response growth criterion input code feature tool document
    paragraph discussion approval analysis information content condition property ratio mistake
""")
_VAGUE_MODIFIERS = words("""
    fun favorite favourite fave key lot bit kind sort type today yesterday day week month year hour
    minute time morning evening night weekend future quality life dream level core example sample
    step kinda super thing stuff self fellow chill
""")
_ABSTRACT_ENDINGS = ("ation", "ness", "ility", "ency", "ing")
_CONCRETE = words(
    "station presentation application reservation meeting training wedding building painting"
)
_LIKING = words("love like enjoy collect read play take attend teach")
_PURSUITS = words("""
    pottery yoga chess guitar piano violin drums cello tennis football soccer basketball baseball
    volleyball golf karate taekwondo kickboxing boxing surfing skiing hiking camping knitting
    gardening photography painting ballet meditation pilates climbing cycling swimming baking
""")


def concepts_in(utterance: Utterance) -> Iterator[NameSpan]:
    """Needs a parser. Only owned ones count: advice is full of compounds that nobody asks about."""
    doc = utterance.doc
    if not doc.has_annotation("DEP") or not cached(is_english, utterance):
        return
    zones = cached(zones_of, utterance)
    names = {i for each in cached(find_names, utterance) for i in range(each.start, each.end)}
    for head in doc:
        if head.pos_ != "NOUN" or head.dep_ in ("compound", "amod", "nmod", "npadvmod"):
            continue
        phrase = _compound(head, names)
        if not phrase or zones[head.idx] != TextZone.PROSE or utterance.is_quoted(head):
            continue
        if _is_specific(phrase) and _is_owned(head, names):
            text = " ".join(token.lower_ for token in phrase)
            if each := named(phrase[0].i, head.i + 1, text, "CONCEPT"):
                yield each


def _compound(head: "Token", names: set[int]) -> list["Token"]:
    """A noun's whole compound, or nothing: "self-editing course" is no "editing course"."""
    doc, start = head.doc, head.i
    while start and head.i - start < 3 and doc[start - 1].dep_ == "compound":
        if not start <= doc[start - 1].head.i <= head.i:
            break
        start -= 1
    phrase = list(doc[start : head.i + 1])
    is_cut = (start and doc[start - 1].text in ("-", "/")) or (
        head.i + 1 < len(doc) and head.nbor().text in ("-", "/")
    )
    if is_cut or len(phrase) > 3 or any(token.i in names for token in phrase):
        return []
    return phrase


def _is_specific(phrase: Sequence["Token"]) -> bool:
    head = phrase[-1]
    if len(phrase) == 1:
        return head.lower_ in _PURSUITS and not any(each.dep_ == "det" for each in head.lefts)
    for token in phrase:
        if not token.is_alpha or len(token) < 3 or token.pos_ not in ("NOUN", "PROPN"):
            return False
        if any(token.lower_ in each for each in (FUNCTION_WORDS, INTERJECTIONS, cues.DATE_WORDS)):
            return False
    is_vague = any(token.lower_ in _VAGUE_MODIFIERS for token in phrase[:-1])
    lemma = head.lemma_.lower()
    is_abstract = lemma.endswith(_ABSTRACT_ENDINGS) and lemma not in _CONCRETE
    return not (is_vague or is_abstract or lemma in _VAGUE_HEADS)


def _is_owned(head: "Token", names: set[int]) -> bool:
    """Whether a noun is somebody's, takes part in what they do, or is "the" subject."""
    for each in head.lefts:
        if each.dep_ == "poss":
            return each.lower_ in ("my", "our", "his", "her") or each.i in names
    if head.tag_ == "NNS" and head.head.lemma_ not in _LIKING:
        return False
    if head.dep_.startswith("nsubj"):
        is_told = head.head.dep_ == "ROOT" and is_verbal(head.head)
        is_short = len(head.doc) < 40
        return is_told and is_short and not any(each.lower_ in ("a", "an") for each in head.lefts)
    token = head
    for _ in range(4):
        token = token.head
        for subject in token.lefts:
            if subject.dep_.startswith("nsubj"):
                return subject.lower_ in ("i", "we", "he", "she") or subject.i in names
        if token.dep_ == "ROOT":
            return token.tag_ in ("VBD", "VBN")
    return False


def mentions_in(utterance: Utterance) -> list[Mention]:
    """Names, identifiers, the speaker and YOU in the text's order, then noun phrases. Each once."""
    referents = (referent(token, utterance) for token in utterance.doc)
    first: dict[str, Mention] = {}
    for mention in (*referents, *(each.mention for each in concepts_in(utterance))):
        if mention:
            first.setdefault(mention.key, mention)
    return list(first.values())
