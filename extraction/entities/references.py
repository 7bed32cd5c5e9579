"""What a word stands for, a pronoun included."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from domain.knowledge.entities import YOU, Mention
from domain.memories.messages import DEFAULT_SPEAKER
from extraction.entities.cues import BEINGS, MEN, WOMEN
from extraction.entities.proper_names import find_names
from extraction.entities.zones import is_english
from extraction.text.names import key_of
from extraction.text.utterance import Utterance, cached
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Token


_HE = words("he him his himself")
_SHE = words("she her hers herself")
_REACH = 30
"""How many tokens may lie between a pronoun and the last mention of its antecedent."""
_SAYINGS = ("know", "never know", "only live", "ca n't beat", "ca n't go wrong", "bet", "name it")
_CAUSING = words("makes gives teaches lets reminds helps")

_FIRST_PERSON = words("i me my mine myself")
_SECOND_PERSON = words("you your yours yourself")


def is_generic_you(token: "Token") -> bool:
    """Whether "you" means anybody, as in "you never know" or "running makes you strong"."""
    doc = token.doc
    before = doc[token.i - 1].lower_ if token.i else ""
    if token.lower_ != "you" or before in ("do", "did", "if", "let", "as"):
        return False
    after = [each.lower_.replace("’", "'") for each in doc[token.i + 1 : token.i + 5]]
    if after[:1] == ["know"] and len(after) > 1 and after[1].isalpha():
        return after[1] in ("what", "how")
    following = " ".join(after) + " "
    return before in _CAUSING or any(following.startswith(f"{each} ") for each in _SAYINGS)


def antecedents(utterance: Utterance, names: Mapping[int, Mention]) -> dict[int, Mention]:
    """The one person that each "he" or "she" can stand for, by token."""
    found: dict[int, Mention] = {}
    last_seen: dict[Mention | str, Token] = {}
    genders: dict[Mention | str, frozenset[str]] = {}
    for token in utterance.doc:
        gender = _HE if token.lower_ in _HE else _SHE if token.lower_ in _SHE else None
        being = None if gender else _being(token, names)
        if not (gender or being) or utterance.is_quoted(token):
            continue
        last_seen = {who: at for who, at in last_seen.items() if token.i - at.i <= _REACH}
        if being:
            last_seen[being] = token
            if known := _gender_of(token):
                genders[being] = known
        elif gender and token.i not in names:
            fitting = [who for who in last_seen if genders.get(who, gender) is gender]
            if len(fitting) == 1 and not _is_acted_on_by(token, last_seen[fitting[0]]):
                last_seen[who := fitting[0]], genders[who] = token, gender
                if isinstance(who, Mention):
                    found[token.i] = who
    return found


def _being(token: "Token", names: Mapping[int, Mention]) -> Mention | str | None:
    """A name, or a noun such as "sister" that a pronoun could stand for instead."""
    if mention := names.get(token.i):
        if names.get(token.i + 1) == mention or _is_addressed(token, names):
            return None
        # The model leaves unusual first names untyped, and takes some for places or firms.
        return mention if mention.type in ("PERSON", "THING") else None
    if token.lower_ not in BEINGS or token.dep_ in ("attr", "appos", "compound", "oprd"):
        return None
    following = token.doc[token.i + 1 : token.i + 3]
    if any(each.i in names for each in following) and (
        following[0].i in names or following[0].lower_ in (",", "named", "called")
    ):
        return None
    return token.lower_


def _is_addressed(last: "Token", names: Mapping[int, Mention]) -> bool:
    """Whether the name that ends at `last` is called out, as in "Thanks, Mel!"."""
    doc, first = last.doc, last.i
    while names.get(first - 1) == names[last.i]:
        first -= 1
    before = doc[first - 1].lower_ if first else "."
    after = doc[last.i + 1].text if last.i + 1 < len(doc) else "."
    if before in ("hey", "hi", "hello", "dear", "thanks", "bye", "congrats", "wow", "oh", "yeah"):
        return True
    if first > 1 and doc[first - 2].lower_ in BEINGS:
        return False
    if before == ",":
        return after in (".", "!", "?", ",") and last.dep_ != "conj"
    return before in (".", "!", "?") and after in (",", "!") and not last.dep_.startswith("nsubj")


def _gender_of(token: "Token") -> frozenset[str] | None:
    """A person's gender, from the word itself or from the role before a name: "my sister Ana"."""
    near = [token, token.head] if token.dep_ == "appos" else [token]
    if token.i and token.nbor(-1).dep_ in ("compound", ""):
        near.append(token.nbor(-1))
    for each in near:
        if each.lower_.rstrip(".") in MEN | WOMEN:
            return _HE if each.lower_.rstrip(".") in MEN else _SHE
    return None


def _is_acted_on_by(pronoun: "Token", other: "Token") -> bool:
    """Whether the other acts on the pronoun. In "Bruno called him", "him" is not Bruno."""
    if pronoun.lower_ not in ("him", "her") or pronoun.dep_ == "poss":
        return False
    verb = pronoun.head.head if pronoun.dep_ == "pobj" else pronoun.head
    while verb.dep_ == "xcomp":
        verb = verb.head
    return other.dep_.startswith("nsubj") and other.head == verb


def speaker_of(utterance: Utterance) -> Mention:
    return speaker_named(utterance.speaker)


def speaker_named(speaker: str | None) -> Mention:
    """The mention of a speaker. A memory without a speaker is the user's."""
    name = (speaker or "").strip() or DEFAULT_SPEAKER
    return Mention(key_of(name), name, "PERSON")


def referent(token: "Token", utterance: Utterance) -> Mention | None:
    """The person or named thing that `token` is, or is part of. None for a common noun or a doubt.

    "I" and "my" are the speaker, "you" is YOU, and "he" or "she" is the obvious antecedent.
    """
    return cached(_referents, utterance).get(token.i)


def _referents(utterance: Utterance) -> dict[int, Mention]:
    names = {
        index: each.mention
        for each in cached(find_names, utterance)
        for index in range(each.start, each.end)
    }
    if not cached(is_english, utterance):
        return names
    speaker = speaker_of(utterance)
    people = antecedents(utterance, names)
    for token in utterance.doc:
        if token.lower_ in _FIRST_PERSON:
            if _is_pronoun(token) and not utterance.is_quoted(token):
                people[token.i] = speaker
        elif token.lower_ in _SECOND_PERSON and not (
            utterance.is_quoted(token) or is_generic_you(token)
        ):
            people[token.i] = YOU
    return people | names


def _is_pronoun(token: "Token") -> bool:
    """Whether it is a pronoun, and not the "i" of "i = 0" or "I/O", or a coal mine."""
    doc = token.doc
    before = doc[token.i - 1].lower_ if token.i else ""
    after = doc[token.i + 1].text if token.i + 1 < len(doc) else ""
    if token.lower_ == "mine":
        return token.pos_ == "PRON" or before in ("of", "is", "'s", "are")
    if token.lower_ == "i":
        return after not in ("=", "/", ")", "]", "+", "<", "`") and token.pos_ in ("PRON", "")
    return True
