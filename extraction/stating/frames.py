"""The verbs that state a known predicate, each with the objects and tenses that it takes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from domain.claims import FactType
from extraction.stating.clauses import Clause, Tense
from extraction.stating.phrases import Phrase, is_identifier
from extraction.stating.words import (
    BELONGINGS,
    DIVISIONS,
    FIELDS,
    GROUPS,
    LANGUAGES,
    OWNED,
    PASTIMES,
    PEOPLE,
    PETS,
    SOFTWARE,
    VAGUE,
    VENTURES,
    WORKPLACES,
    words,
)

Test = Callable[[Phrase], bool]

_NOW = Tense.PRESENT | Tense.LASTING
_BUSY = Tense.ONGOING | Tense.LASTING
_DONE = Tense.PAST | Tense.PERFECT
_PLACES = words("GPE LOC FAC")
_NOT_NAMES = words("DATE TIME MONEY CARDINAL ORDINAL PERCENT QUANTITY")
_LIKED_AT_LARGE = words("""
    beach sea ocean mountain outdoor outdoors countryside forest wood rain snow sun theater theatre
    opera cinema gym piano guitar violin series genre
""")
_COMPANY_NAME = re.compile(
    r"(?:bank|soft|tech|corp|labs?|works|ify|trix|ics|systems|inc|ltd|gmbh)\.?$", re.IGNORECASE
)
_LONG_TIME = re.compile(
    r"\d{4}|year|month|spring|summer|autumn|fall|winter|\w+(?:uary|ber)|march|april|may|ju..|august"
)
_NOWHERE = (VAGUE | FIELDS | WORKPLACES | BELONGINGS) | words("""
    fear hope denial peace poverty luxury sin pain chaos harmony silence exile isolation town dawn
    noon midnight cache code disk storage bed squalor comfort shame debt free scale random
""")
_PLIGHTS = words("shape fight argument accident position character gear town port mischief")
_OCCASION = words("at for with on in a the alone behind to")
_INTRANSITIVE = words("move relocate live work settle")


class Finding(NamedTuple):
    predicate: str
    object: Phrase
    negated: bool = False
    ended: bool = False
    type: FactType | None = None
    """For a predicate that isn't built in."""
    verbatim: bool = False
    """The object needs no trimming or vetting."""
    wording: str = ""
    """The object's name, where it isn't the words that were said."""


def is_name(phrase: Phrase) -> bool:
    is_named = phrase.is_name or _is_uncased_name(phrase) or phrase.head.ent_type_ in ("GPE", "ORG")
    return is_named and phrase.head.ent_type_ not in _NOT_NAMES and not _is_division(phrase)


def _is_uncased_name(phrase: Phrase) -> bool:
    """In a note without capitals, a bare noun may be a name: "bruno lives in ghent"."""
    doc, word = phrase.head.doc, phrase.head
    if len(doc) > 5 or len(phrase.span) > 1 or word.i < 3 or not doc.text.islower():
        return False
    is_common = word.is_stop or word.lemma_ in _NOWHERE or word.tag_ in ("NNS", "VBG")
    return word.is_alpha and doc[word.i - 2].lemma_ in ("live", "work") and not is_common


def is_place(phrase: Phrase) -> bool:
    if phrase.head.lower_ in SOFTWARE or is_identifier(phrase.head):
        return False
    return is_name(phrase) and phrase.determiner in ("", "the")


def is_employer(phrase: Phrase) -> bool:
    return is_name(phrase) or (phrase.noun in WORKPLACES and phrase.determiner in ("a", "an"))


def _is_division(phrase: Phrase) -> bool:
    return any(token.lower_ in DIVISIONS for token in phrase.span)


def _is_company(phrase: Phrase) -> bool:
    """What one joins or leaves as a job: not a club, a town, or a friend for lunch."""
    if not is_place(phrase) or phrase.determiner or _is_group(phrase):
        return False
    kind = "ORG" if _COMPANY_NAME.search(phrase.span.text) else phrase.head.ent_type_
    if kind in _PLACES and phrase.head.head.lemma_ == "join":
        kind = "ORG"  # Nobody joins a town.
    following = phrase.span.doc[phrase.span.end : phrase.span.end + 2]
    first, second = [*(token.lower_ for token in following), "", ""][:2]
    # One joins a person for an hour, and a company in a month or a year.
    if first == "as" or (first in ("in", "last", "this") and _LONG_TIME.fullmatch(second)):
        return kind not in _PLACES
    is_dated = first == "on" and following[-1].ent_type_ == "DATE"
    return kind not in _PLACES | {"PERSON"} and (is_dated or first not in _OCCASION)


def _is_group(phrase: Phrase) -> bool:
    return phrase.noun in GROUPS


def _is_language(phrase: Phrase) -> bool:
    return phrase.is_name or phrase.head.lower_ in LANGUAGES or phrase.noun == "language"


def _is_person(phrase: Phrase) -> bool:
    is_other = phrase.head.ent_type_ in _PLACES or phrase.head.lower_ in LANGUAGES | SOFTWARE
    return is_name(phrase) and not is_other and phrase.determiner != "the"


def _is_party(phrase: Phrase) -> bool:
    return is_name(phrase) or phrase.noun in PEOPLE | GROUPS | WORKPLACES


def _is_pastime(phrase: Phrase) -> bool:
    return phrase.head.lower_ in PASTIMES or phrase.noun in PASTIMES


def _is_hobby(phrase: Phrase) -> bool:
    """One gets into "politics" or "vinyl", but also into "trouble" or "a fight"."""
    is_bare = not phrase.determiner and not phrase.is_name and phrase.noun not in _PLIGHTS
    return _is_pastime(phrase) or (is_bare and phrase.noun not in _NOWHERE - FIELDS)


def _is_likeable(phrase: Phrase) -> bool:
    """ "I love the colours" is a compliment."""
    is_general = all(token.text[0].isupper() for token in phrase.span[1:2])
    is_general = is_general or phrase.noun in _LIKED_AT_LARGE or phrase.head.pos_ == "VERB"
    return is_general or phrase.determiner != "the" or phrase.head.head.tag_ == "VBZ"


def _is_tool(phrase: Phrase) -> bool:
    return any(token.text[0].isupper() or is_identifier(token) for token in phrase.span) or (
        phrase.determiner != "the" and phrase.head.pos_ == "NOUN"
    )


def _among(nouns: frozenset[str]) -> Test:
    return lambda phrase: phrase.noun in nouns


def _anything(_: Phrase) -> bool:
    return True


@dataclass(frozen=True)
class Frame:
    """Holds in the tenses of `holds`, and once held in those of `ended`."""

    verbs: str
    links: str
    predicate: str
    accepts: Test = _anything
    holds: Tense = _NOW
    ended: Tense = Tense.FORMER
    opposite: bool = False


_ACQUIRED = PETS | words("""
    house apartment flat cabin car truck van bike motorcycle boat guitar piano violin camera laptop
    computer console tattoo degree diploma licence license certification subscription membership
""")
_NEVER = Tense(0)
_ONCE = Tense.FORMER | Tense.PAST
_STILL = _NOW | Tense.ONGOING
_FRAMES = (
    Frame("live|reside|be based|be located", "in", "lives_in", is_place, _STILL, _ONCE),
    Frame("move|relocate|emigrate|move back|move over", "to", "lives_in", is_place, _DONE, _NEVER),
    Frame("settle|settle down", "in", "lives_in", is_place, _DONE, _NEVER),
    Frame("move|relocate|move away|move out", "from|of", "lives_in", is_place, _NEVER, _DONE),
    Frame("work|be employed", "at|for|by", "works_at", is_employer, _STILL, _ONCE),
    Frame("be hired|start", "by|at", "works_at", is_name, _DONE, _NEVER),
    Frame("join", "", "works_at", _is_company, _DONE, _NEVER),
    Frame("leave|quit", "", "works_at", _is_company, _NEVER, _DONE),
    Frame("resign|retire|be fired|be laid", "from|by", "works_at", is_name, _NEVER, _DONE),
    Frame("join|sign up", "|for", "member_of", _is_group, _DONE, _NEVER),
    Frame("leave|quit", "", "member_of", _is_group, _NEVER, _DONE),
    Frame("belong", "to", "member_of", _is_group),
    Frame("work|be employed", "as", "is_a", _anything, _STILL, _ONCE),
    Frame("work", "in", "works_in", _among(FIELDS), _STILL, _ONCE),
    Frame("work", "on", "works_on", _anything, _STILL),
    Frame("build|develop|write", "", "works_on", _anything, _BUSY, _NEVER),
    Frame("work|collaborate|team up|partner", "with", "works_with", _is_party, _STILL),
    Frame("volunteer", "at|for|with", "volunteers_at", _anything, _STILL),
    Frame("be married", "to", "married_to", _is_person, _NOW | Tense.PERFECT, _ONCE),
    Frame("marry", "", "married_to", _is_person, _DONE, _NEVER),
    Frame("divorce", "", "married_to", _is_person, _NEVER, _DONE),
    Frame("be born", "in", "born_in", is_place, Tense.PAST),
    Frame("be|come", "from", "comes_from", is_place, Tense.PRESENT),
    Frame("grow up|be raised", "in", "comes_from", is_place, Tense.PAST),
    Frame("graduate|study", "from|at", "studied_at", is_name, _DONE),
    Frame("study|learn", "", "studies", _anything, _BUSY),
    Frame("study|major", "|in", "studies"),
    Frame("like|love|enjoy|adore", "|doing|to do", "likes", _is_likeable, _STILL | Tense.PERFECT),
    Frame("be passionate|be keen|be fond|be crazy|be big|be enthusiastic", "about|on|of", "likes"),
    Frame("be|be obsessed|be hooked", "into", "likes"),
    Frame("be obsessed|be hooked", "with|on", "likes"),
    Frame("get|get back", "into", "likes", _is_hobby, _DONE | _BUSY),
    Frame("hate|dislike|detest|loathe", "|doing|to do", "likes", _is_likeable, opposite=True),
    Frame("be", "about", "likes", lambda p: p.head.head.left_edge.lower_ == "all"),
    Frame("admire|look up", "|to", "admires", is_name),
    Frame("be drawn|be addicted|be devoted", "to", "likes", _is_pastime, _NOW | Tense.PERFECT),
    Frame("be committed|be dedicated|be devoted", "to|to do|doing", "values"),
    Frame("find", "in|through", "likes", _is_pastime, _NOW | Tense.PERFECT),
    Frame("fall", "with", "likes", _is_pastime, _DONE),
    Frame("prefer", "|doing|to do", "prefers"),
    Frame("be interested|be fascinated", "in|by", "interested_in"),
    Frame("look|delve|dive|dig", "into", "interested_in", _anything, Tense.LASTING),
    Frame("be thankful|be grateful", "for", "values", lambda p: p.determiner == "my"),
    Frame("value|cherish|treasure", "", "values"),
    Frame("care|believe", "about|in", "values"),
    Frame("be afraid|be scared|be terrified", "of", "fears"),
    Frame("be allergic", "to", "allergic_to"),
    Frame("speak", "", "speaks", _is_language, _NOW | Tense.ABLE),
    Frame("know", "", "speaks", lambda phrase: phrase.head.lower_ in LANGUAGES),
    Frame("know", "", "skilled_at", lambda phrase: phrase.head.lower_ in SOFTWARE),
    Frame("be fluent", "in", "speaks"),
    Frame("be good|be skilled|be proficient|be experienced", "at|in", "skilled_at"),
    Frame("specialize|specialise|excel", "in|at", "skilled_at"),
    Frame("play", "", "plays", lambda p: p.determiner != "my", _STILL | Tense.ABLE),
    Frame("play", "for", "member_of", is_name, _STILL),
    Frame("do|practice|practise|take|go", "|doing", "practices", _is_pastime, _STILL),
    Frame("take up|start|begin|pick up", "", "practices", _is_pastime, _DONE),
    Frame("practice|practise", "|doing", "practices", _anything, _NOW),
    Frame("read", "", "reads", is_name, _BUSY),
    Frame("use", "", "uses", _is_tool, _STILL),
    Frame("adopt|stick", "|with", "uses", lambda p: p.head.lower_ in SOFTWARE, _STILL | _DONE),
    Frame("switch|migrate", "to", "uses", is_name, _DONE, _NEVER),
    Frame("switch|migrate", "from", "uses", is_name, _NEVER, _DONE),
    Frame("subscribe", "to", "subscribes_to", _is_tool, _NOW | _DONE),
    Frame("be involved|be active", "in|with", "involved_in", _anything, _NOW | Tense.PERFECT),
    Frame("lose|quit", "", "has", _among(words("job")), _NEVER, _DONE),
    Frame("earn", "", "earns", lambda p: p.head.like_num, _STILL),
    Frame("run", "", "has", _among(VENTURES), _STILL),
    Frame("run", "for", "runs_for", _among(words("office mayor council president")), _BUSY),
    Frame("sign", "with", "member_of", is_name, _DONE),
    Frame("depend|rely", "on", "depends_on"),
    Frame("have", "", "has", _among(BELONGINGS)),
    Frame("have", "", "has", _among(PETS | OWNED), Tense.PERFECT, _NEVER),
    Frame("own", "", "has"),
    Frame("date|go out", "|with", "has_partner", _is_person, _BUSY),
    Frame("be engaged", "to", "engaged_to", _is_person, _NOW | _DONE),
    Frame("be diagnosed", "with", "has", _anything, _DONE),
    Frame("suffer", "from", "has", _anything, _STILL),
    Frame("enroll|enrol|be enrolled", "in", "member_of", _is_group, _NOW | _DONE),
    Frame("take|attend", "", "attends", _among(words("course class lesson school college")), _BUSY),
    Frame("save|save up", "for", "saves_for", _anything, _BUSY),
    Frame("get", "", "has", _among(BELONGINGS), Tense.PERFECT),
    Frame("get|land|sign", "", "has", _among(words("endorsement sponsorship")), _DONE),
    Frame("go", "to", "attends", _anything, Tense.LASTING),
    Frame("get|adopt|buy|purchase|inherit|rescue", "", "has", _among(_ACQUIRED), _DONE),
    Frame("open|start|launch|found", "", "has", _among(VENTURES), _DONE),
    Frame("meet", "", "knows", _is_person, _DONE),
    Frame("know", "", "knows", _is_person, _NOW | Tense.PERFECT),
    Frame("be", "to", "has_visited", is_place, Tense.PERFECT),
    Frame("visit", "", "has_visited", lambda p: p.head.ent_type_ in _PLACES, _DONE),
    Frame("be inspired|be motivated", "by", "motivated_by"),
    Frame("stand|be short", "for", "means", _anything, Tense.PRESENT),
    Frame("refer", "to", "means", _anything, Tense.PRESENT),
)
_BY_VERB: dict[str, list[Frame]] = {}
for _frame in _FRAMES:
    for _verb in _frame.verbs.split("|"):
        _BY_VERB.setdefault(_verb, []).append(_frame)


def framed_by(clause: Clause) -> Iterator[Finding]:
    if clause.lemma in _INTRANSITIVE and any(not link for link, _ in clause.slots):
        return  # "Moved the sofa to Rome"
    never = clause.negated and clause.tense is Tense.PERFECT
    for frame in _BY_VERB.get(clause.lemma, ()):
        ended = clause.tense in frame.ended
        if not (ended or clause.tense in frame.holds or (never and Tense.PRESENT in frame.holds)):
            continue
        # "Didn't move to Rome" and "doesn't hate jazz" leave the matter open.
        if clause.negated and (ended or frame.opposite or clause.tense is Tense.PAST):
            continue
        for link, phrase in clause.slots:
            if link in frame.links.split("|") and frame.accepts(phrase):
                negated = clause.negated or frame.opposite or phrase.determiner == "no"
                yield Finding(frame.predicate, phrase, negated, ended)
