"""What a noun phrase takes for granted: "my sister Eva", "my love of jazz", "Ana, 41,"."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.knowledge.entities import YOU
from extraction.claims.findings import ClaimPart, SubjectAndPart
from extraction.claims.nouns import attached_to, relationship
from extraction.claims.object_kinds import is_name
from extraction.claims.phrases import Phrase, Phrases, one_word, with_compounds
from extraction.claims.verb_forms import VerbForm, is_negated, subject_word_of, tense_of
from extraction.claims.words import (
    ATTITUDES,
    GROUPS,
    HABITUAL,
    OWNED,
    PASTIMES,
    PEOPLE,
    PETS,
    PROFESSIONS,
    UNREAL_TIES,
)
from extraction.entities.references import referent
from extraction.text.words import children, is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Token

    from domain.knowledge.entities import Mention

_PREDICATES = {
    ("love", "for"): "likes",
    ("love", "of"): "likes",
    ("passion", "for"): "likes",
    ("interest", "in"): "interested_in",
    ("preference", "for"): "prefers",
    ("fear", "of"): "fears",
    ("allergy", "to"): "allergic_to",
    ("job", "as"): "is_a",
    ("career", "as"): "is_a",
    ("profession", "as"): "is_a",
    ("background", "as"): "is_a",
    ("work", "as"): "is_a",
    ("role", "as"): "is_a",
    ("experience", "as"): "is_a",
    ("journey", "as"): "is_a",
    ("life", "as"): "is_a",
    ("job", "at"): "works_at",
    ("background", "in"): "skilled_at",
    ("expertise", "in"): "skilled_at",
    ("career", "in"): "works_in",
    ("dedication", "to"): "values",
    ("enthusiasm", "for"): "likes",
    ("home", "in"): "has_home_in",
}
# That somebody has one of these is no news.
_HAD_BY_EVERYONE = words("""
    friend buddy mother mom mum father dad parent grandmother grandma grandfather grandpa neighbor
    grandparent neighbour colleague coworker teammate classmate teacher doctor baby company boss
""")
# Worth knowing of only with its kind: "my Vimeo account".
_KEPT = words(
    "account library insurance app budget policy income salary saving business project"
) | words("challenge course blog series site application documentary essay paper research card")
_CIRCLES = GROUPS - words("challenge party class course program programme board team")
_CRAFTS = PASTIMES - words(
    "reading lesson class training exercise workout travel sport coding programming"
)
_WORKS = words("painting drawing music dance")
_ROUTINES = words("walk run swim routine practice session ritual habit workout meeting call class")
_CAREERS = words("career job journey skill schedule goal style group buddy partner coach teacher")
_INTENDING = words("want need plan consider go look debate decide like love prefer have be")
_OUTPUT = words("paintings drawings poems recipes songs sculptures scripts investments savings")
_GAINING = words("start open launch build buy get find adopt")
_LOSING = words("lose sell cancel close quit leave pause miss shut delete")


def presupposed_by(noun: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    lemma = noun.lemma_.lower()
    if noun.like_num:
        yield from _age(noun, phrases)
    if noun.is_title and not noun.is_sent_start:
        return
    if any(token.lower_ in UNREAL_TIES for token in noun.doc[max(0, noun.i - 2) : noun.i]):
        return
    if lemma in PROFESSIONS and noun.head.head.lower_ != "power":
        yield from _profession(noun, phrases)
    is_specified = lemma in _KEPT and any(children(noun, "compound"))
    if is_specified or noun.lower_ in _OUTPUT or lemma in PEOPLE | PETS | OWNED | PROFESSIONS:
        yield from _possession(noun, phrases)
    if noun.pos_ == "NOUN" and (owner := phrases.owner_of(noun)) and not _is_lost(noun):
        if (owner.type == "PERSON" or owner == YOU) and not _is_notional(noun):
            yield from ((owner, finding) for finding in _pursuits(noun))
        for link, phrase in attached_to(phrases.of(noun), phrases):
            predicate = _PREDICATES.get((lemma, link))
            if predicate and (predicate not in ("has_home_in", "works_at") or is_name(phrase)):
                yield owner, ClaimPart(predicate, phrase)


def tools(verb: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """ "I track it with Trello", "I'm building a site using Hugo"."""
    word, tense = subject_word_of(verb), tense_of(verb)
    if word is None or word.lower_ != "i" or tense is None or is_negated(verb):
        return
    is_meant = verb.lemma_ in ATTITUDES | _INTENDING
    if is_meant or tense not in VerbForm.PRESENT | VerbForm.ONGOING | VerbForm.LASTING:
        return
    who = referent(word, phrases.utterance)
    for token in verb.doc[verb.i + 1 : verb.i + 14]:
        if token.is_punct or token.pos_ in ("SCONJ", "AUX") or token.lower_ in ("or", "not"):
            return
        if who and token.lower_ in ("using", "via") and token.i > verb.i + 1:
            used = (p for c in children(token, "dobj", "pobj") for p in phrases.around(c))
            yield from ((who, ClaimPart("uses", p)) for p in used if _is_product(p))


def _is_product(phrase: Phrase) -> bool:
    return phrase.span[0].text[0].isupper() and not phrase.span[0].text.isupper()


def _pursuits(noun: "Token") -> Iterator[ClaimPart]:
    """ "My daily walks", "my chess career", "my book club", "my painting"."""
    kinds = [child for child in noun.lefts if child.dep_ in ("compound", "amod")]
    whole = Phrase(noun.doc[kinds[0].left_edge.i if kinds else noun.i : noun.i + 1], noun)
    pastime = next((kind for kind in kinds if kind.lower_ in _CRAFTS), None)
    is_regular = any(kind.lower_ in HABITUAL | {"regular", "morning", "nightly"} for kind in kinds)
    if noun.lemma_ in _CIRCLES and any(kind.dep_ == "compound" for kind in kinds):
        yield ClaimPart("member_of", whole)
    elif (noun.lower_ in ("lessons", "classes") and kinds) or (
        is_regular and noun.lemma_ in _ROUTINES
    ):
        yield ClaimPart("practices", whole)
    elif pastime is not None and noun.lemma_ in _ROUTINES | _CAREERS:
        yield ClaimPart("practices", one_word(pastime))
    elif noun.lower_ in _CRAFTS - _WORKS and noun.dep_ not in ("compound", "nmod") and not kinds:
        yield ClaimPart("practices", whole)
    elif noun.lemma_ in ("career", "job") and kinds and kinds[-1].dep_ == "compound":
        yield ClaimPart("has", whole)


def _possession(noun: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    lemma = noun.lemma_.lower()
    names = _names_after(noun) if lemma in PEOPLE | PETS | PROFESSIONS - OWNED else []
    if lemma in PROFESSIONS - PEOPLE - OWNED and not names:
        return
    owner = phrases.owner_of(noun)
    if names:
        owner = owner or phrases.owner_of(names[0].head) or _holder(noun, phrases)
    if not owner or (not names and _is_notional(noun)):
        return
    if names:
        yield from ((owner, relationship(lemma, name)) for name in names)
    elif (
        lemma not in _HAD_BY_EVERYONE
        and noun.dep_ not in ("compound", "nmod")
        and not _is_lost(noun)
    ):
        yield owner, ClaimPart("has", with_compounds(noun))


def _is_notional(noun: "Token") -> bool:
    """Not yet had, as in "to open my shop", or not the speaker's alone, as in "our children"."""
    words_before = {token.lower_ for token in noun.lefts}
    if words_before & {"favorite", "favourite"} or noun.head.lower_ == "as":
        return True
    if "our" in words_before and noun.lemma_ in ("kid", "child", "student", "community"):
        return True
    return noun.dep_ == "dobj" and noun.head.lemma_ in _GAINING and noun.head.tag_ in ("VB", "VBG")


def _is_lost(noun: "Token") -> bool:
    return noun.dep_ == "dobj" and noun.head.lemma_ in _LOSING


def _holder(noun: "Token", phrases: Phrases) -> "Mention | None":
    """The "I" of "I have a dog named Rex"."""
    verb = noun.head
    if noun.dep_ != "dobj" or verb.lemma_ not in ("have", "get", "adopt"):
        return None
    if (
        any(c.dep_ == "neg" or c.tag_ in ("MD", "TO") for c in verb.children)
        or verb.lower_ == "had"
    ):
        return None
    return next((phrases.as_subject(word) for word in children(verb, "nsubj")), None)


def _names_after(noun: "Token") -> list[Phrase]:
    doc, start = noun.doc, noun.i + 1
    link = doc[start : start + 1].text
    first = _name_at(noun, start + (link in (",", ":", "named", "called")))
    if first is None:
        return []
    if noun.tag_ == "NNS":
        return _list_from(first)
    # "Say hello to my sister, Ana!" addresses Ana.
    following = doc[first.span.end : first.span.end + 1].text
    is_addressed = link == "," and (following in ("!", "?") or first.head.dep_ != "appos")
    return [] if is_addressed else [first]


def _list_from(first: Phrase) -> list[Phrase]:
    """ "Ann, Bob, and Cleo". Nothing unless it ends with "and"."""
    names, doc = [first], first.span.doc
    while len(names) < 8:
        end = names[-1].span.end
        joint = [token.text for token in doc[end : end + 2]]
        step = 2 if joint == [",", "and"] else 1
        name = _name_at(first.head, end + step) if joint[:1] in ([","], ["and"]) else None
        if name is None:
            break
        names.append(name)
        if "and" in joint:
            return names
    return []


def _name_at(noun: "Token", start: int) -> Phrase | None:
    doc, end = noun.doc, start
    while end < min(len(doc), start + 3) and doc[end].is_title and doc[end].pos_ != "PRON":
        end += 1
    if end == start or doc[start].ent_type_ in ("DATE", "TIME"):
        return None
    return Phrase(doc[start:end], doc[end - 1])


def _profession(noun: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """ "Attorney Dana Whit", "Dana, an attorney," and "as an attorney, I"."""
    finding = ClaimPart("is_a", with_compounds(noun, "nmod"))
    name = _name_at(noun, noun.i + 1)
    bearer = None
    if name and is_name(name) and not phrases.owner_of(noun) and not phrases.owner_of(name.head):
        bearer = name.head
    elif noun.dep_ == "appos" and noun.head.is_title and not phrases.owner_of(noun):
        bearer = noun.head
    elif noun.head.lower_ == "as" and noun.left_edge.lower_ in ("a", "an"):
        verb = next((each for each in noun.ancestors if is_verbal(each)), noun)
        if verb.tag_ == "VBP" or (verb.lower_ in ("got", "living") and any(children(verb, "aux"))):
            is_denied = any(children(verb, "neg")) or verb.lemma_ in ("want", "dream", "see")
            bearer = next((c for c in verb.lefts if c.lower_ == "i" and not is_denied), None)
        if noun.head.is_sent_start and not any(c.tag_ == "MD" for c in verb.children):
            after = noun.doc[noun.i + 1 : noun.i + 3]
            bearer = next((t for t in after if t.lower_ in ("i", "my")), bearer)
            bearer = None if verb.tag_ == "VBD" else bearer
    if bearer is not None and (who := referent(bearer, phrases.utterance)):
        yield who, finding


def _age(number: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    doc, index = number.doc, number.i
    if index < 2 or not (number.text.isascii() and number.text.isdigit() and len(number) == 2):
        return
    if doc[index - 1].text == "," == doc[index + 1 : index + 2].text:
        who = referent(doc[index - 2], phrases.utterance)
        if who and who.type == "PERSON" and doc[index - 2].pos_ == "PROPN":
            yield who, ClaimPart("age", one_word(number), verbatim=True)
