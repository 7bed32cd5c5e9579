"""The facts that a clause's verb states."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from domain.claims import FactType
from extraction.claim_clauses import Clause, Tense
from extraction.claim_phrases import Phrase, children, is_identifier
from extraction.claim_words import (
    BELONGINGS,
    DIVISIONS,
    DOING_VERBS,
    GROUPS,
    LANGUAGES,
    PASSING_VERBS,
    PASTIMES,
    PETS,
    SOFTWARE,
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
_REMARKED_ON = words("color colour design style energy enthusiasm passion positivity atmosphere")


class Finding(NamedTuple):
    predicate: str
    object: Phrase
    negated: bool = False
    ended: bool = False
    type: FactType | None = None
    """For a predicate that isn't built in."""


def is_name(phrase: Phrase) -> bool:
    is_named = phrase.is_name or phrase.head.ent_type_ in ("GPE", "ORG")
    return is_named and phrase.head.ent_type_ not in _NOT_NAMES and not _is_division(phrase)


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
    after = [token.lower_ for token in phrase.span.doc[phrase.span.end : phrase.span.end + 2]]
    if after[:1] in (["at"], ["for"], ["with"], ["a"], ["the"], ["alone"], ["behind"]):
        return False
    if after in (["on", "a"], ["on", "the"], ["in", "the"]):
        return False
    return phrase.head.ent_type_ not in _PLACES | {"PERSON"} or after[:1] == ["as"]


def _is_group(phrase: Phrase) -> bool:
    return phrase.noun in GROUPS


def _is_language(phrase: Phrase) -> bool:
    return phrase.is_name or phrase.head.lower_ in LANGUAGES or phrase.noun == "language"


def _is_person(phrase: Phrase) -> bool:
    return is_name(phrase) and phrase.head.ent_type_ not in _PLACES and phrase.determiner != "the"


def _is_pastime(phrase: Phrase) -> bool:
    return phrase.head.lower_ in PASTIMES or phrase.noun in PASTIMES


def _is_likeable(phrase: Phrase) -> bool:
    """ "I love the colours" is a compliment."""
    is_remark = phrase.noun in _REMARKED_ON or any(children(phrase.head, "relcl", "prep"))
    return phrase.is_name or not (phrase.determiner == "the" and is_remark)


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
    Frame("work", "on", "works_on", _anything, _STILL),
    Frame("build|develop|write", "", "works_on", _anything, _BUSY, _NEVER),
    Frame("work|collaborate|team up|partner", "with", "works_with", _anything, _STILL),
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
    Frame("like|love|enjoy|adore", "|doing|to do", "likes", _is_likeable, _STILL),
    Frame("be passionate|be keen|be fond|be crazy", "about|on|of", "likes"),
    Frame("be|be obsessed|be hooked", "into", "likes"),
    Frame("be obsessed|be hooked", "with|on", "likes"),
    Frame("get", "into", "likes", _is_pastime, _DONE | _BUSY),
    Frame("hate|dislike|detest|loathe", "|doing|to do", "likes", _is_likeable, opposite=True),
    Frame("prefer", "|doing|to do", "prefers"),
    Frame("be interested|be fascinated", "in|by", "interested_in"),
    Frame("value|cherish|treasure", "", "values"),
    Frame("care|believe", "about|in", "values"),
    Frame("be afraid|be scared|be terrified", "of", "fears"),
    Frame("be allergic", "to", "allergic_to"),
    Frame("speak", "", "speaks", _is_language, _NOW | Tense.ABLE),
    Frame("be fluent", "in", "speaks"),
    Frame("be good|be skilled|be proficient|be experienced", "at|in", "skilled_at"),
    Frame("specialize|specialise|excel", "in|at", "skilled_at"),
    Frame("play", "", "plays", _anything, _STILL | Tense.ABLE),
    Frame("play", "for", "member_of", is_name, _STILL),
    Frame("do|practice|practise|take|go", "|doing", "practices", _is_pastime, _STILL),
    Frame("take up|start|pick up", "", "practices", _is_pastime, _DONE),
    Frame("practice|practise", "|doing", "practices", _anything, _NOW),
    Frame("read", "", "reads", is_name, _BUSY),
    Frame("use", "", "uses", _is_tool, _STILL),
    Frame("switch|migrate", "to", "uses", is_name, _DONE, _NEVER),
    Frame("switch|migrate", "from", "uses", is_name, _NEVER, _DONE),
    Frame("depend|rely", "on", "depends_on"),
    Frame("have", "", "has", _among(BELONGINGS)),
    Frame("own", "", "has"),
    Frame("get", "", "has", _among(BELONGINGS), Tense.PERFECT),
    Frame("get|adopt|buy|rescue", "", "has", _among(PETS | words("house car tattoo")), _DONE),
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

_SKILLS = DOING_VERBS - words("like love hate use enjoy work live support review handle visit")
_OPEN_LINKS = words("to on in at for with from by about")


def findings_of(clause: Clause) -> list[Finding]:
    return list(_framed(clause)) or list(_ability(clause)) or list(_open(clause))


def third_person(lemma: str) -> str:
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        return f"{lemma[:-1]}ies"
    if lemma == "have":
        return "has"
    return f"{lemma}es" if lemma.endswith(("s", "sh", "ch", "x", "z", "o")) else f"{lemma}s"


def _framed(clause: Clause) -> Iterator[Finding]:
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


def _ability(clause: Clause) -> Iterator[Finding]:
    verb = clause.verb
    if clause.tense is Tense.ABLE and clause.negated and clause.lemma == "stand":
        yield from (Finding("likes", phrase, True) for link, phrase in clause.slots[:1])
    elif clause.tense is Tense.ABLE and clause.lemma in _SKILLS:
        # Longer ones, "I can drive you there on Monday", are offers.
        direct = [phrase for link, phrase in clause.slots if not link]
        end = direct[0].span.end if direct else verb.i + 1
        is_whole = end == len(verb.doc) or verb.doc[end].is_punct or verb.doc[end].lower_ == "and"
        if is_whole and not (direct and direct[0].determiner in ("the", "my", "some")):
            yield Finding("can", Phrase(verb.doc[verb.i : end], verb), clause.negated)
    elif clause.lemma == "know" and clause.tense is Tense.PRESENT:
        for skill in children(verb, "xcomp"):
            if skill.left_edge.lower_ == "how" and skill.lemma_ in _SKILLS | {"code", "play"}:
                yield Finding("can", Phrase(verb.doc[skill.i : clause.end], skill), clause.negated)


def _open(clause: Clause) -> Iterator[Finding]:
    """A verb without a frame is its own predicate."""
    verb, *particles = clause.lemma.split()
    if not verb.isalpha() or not clause.slots or not _is_lasting(clause, verb):
        return
    link = clause.slots[0].link
    kind = FactType.PATTERN if clause.habitual or verb in _ROUTINES else FactType.RELATIONSHIP
    name = [third_person(verb), *particles]
    if clause.tense is Tense.PERFECT:
        name = ["has", clause.verb.lower_, *particles]
    if link and link not in _OPEN_LINKS:
        return
    for each, phrase in clause.slots:
        if each == link:
            is_method = link == "by" and phrase.head.tag_ == "VBG"
            yield Finding(
                "_".join([*name, link] if link else name),
                phrase,
                clause.negated or phrase.determiner == "no",
                clause.tense is Tense.FORMER,
                FactType.PROCEDURE if is_method else kind,
            )


_ROUTINES = words("cycle commute walk bike swim jog eat drink wear")


def _is_lasting(clause: Clause, verb: str) -> bool:
    if verb == "be":
        return False
    if clause.tense is Tense.PERFECT:
        return any(child.lower_ == "never" for child in clause.verb.lefts) and (
            verb not in words("see feel think hear have know")
        )
    if clause.tense is Tense.LASTING:
        return verb in DOING_VERBS - PASSING_VERBS
    if clause.tense not in Tense.PRESENT | Tense.FORMER:
        return False
    if verb == "have":
        return not clause.is_conversational and clause.slots[0].link == ""
    if clause.habitual and verb in words("go take do make keep work play get"):
        return True
    return verb not in PASSING_VERBS
