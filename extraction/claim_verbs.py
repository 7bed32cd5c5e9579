"""The facts that a clause's verb states."""

import re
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
    PEOPLE,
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
_BRIEFLY = re.compile(
    r"\b(?:today|tonight|tomorrow|soon|next \w+day|(?:this|next) (?:week|morning|evening)"
    r"|next (?:month|year|spring|summer|autumn|fall|winter)|on \w{3,6}day\b)",
    re.IGNORECASE,
)
_OCCASION = words("at for with on in a the alone behind to")
_NO_LIMIT = words("before since because due")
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
    kind = "ORG" if _COMPANY_NAME.search(phrase.span.text) else phrase.head.ent_type_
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
    Frame("like|love|enjoy|adore", "|doing|to do", "likes", _is_likeable, _STILL),
    Frame("be passionate|be keen|be fond|be crazy", "about|on|of", "likes"),
    Frame("be|be obsessed|be hooked", "into", "likes"),
    Frame("be obsessed|be hooked", "with|on", "likes"),
    Frame("get", "into", "likes", _is_pastime, _DONE | _BUSY),
    Frame("hate|dislike|detest|loathe", "|doing|to do", "likes", _is_likeable, opposite=True),
    Frame("be", "about", "likes", lambda p: p.head.head.left_edge.lower_ == "all"),
    Frame("fall", "with", "likes", _is_pastime, _DONE),
    Frame("prefer", "|doing|to do", "prefers"),
    Frame("be interested|be fascinated", "in|by", "interested_in"),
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
    Frame("take up|start|pick up", "", "practices", _is_pastime, _DONE),
    Frame("practice|practise", "|doing", "practices", _anything, _NOW),
    Frame("read", "", "reads", is_name, _BUSY),
    Frame("use", "", "uses", _is_tool, _STILL),
    Frame("switch|migrate", "to", "uses", is_name, _DONE, _NEVER),
    Frame("switch|migrate", "from", "uses", is_name, _NEVER, _DONE),
    Frame("subscribe", "to", "subscribes_to", is_name, _NOW | _DONE),
    Frame("be involved|be active", "in|with", "involved_in", _anything, _NOW | Tense.PERFECT),
    Frame("lose|quit", "", "has", _among(words("job")), _NEVER, _DONE),
    Frame("earn", "", "earns", lambda p: p.head.like_num, _STILL),
    Frame("run", "", "has", _among(VENTURES), _STILL),
    Frame("run", "for", "runs_for", _among(words("office mayor council president")), _BUSY),
    Frame("sign", "with", "member_of", is_name, _DONE),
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
    if _is_passing(clause):
        return []
    framed = list(_framed(clause)) or list(_ability(clause))
    findings = framed or list(_open(clause)) or list(_habit(clause))
    if not clause.negated or not findings:
        return findings
    # "Never met Ana at the club" denies less than "never met Ana".
    first, last = findings[0].object, findings[-1].object
    end = _end_of_limits(last, clause)
    if end == last.span.end:
        return findings
    whole = Phrase(first.span.doc[first.span.start : end], first.head)
    unframed = list(_open(clause)) if framed else findings
    return [finding._replace(object=whole) for finding in unframed[:1]]


def _is_passing(clause: Clause) -> bool:
    """A present tense that tells of today or of a plan: "Bruno flies to Rome tomorrow"."""
    if clause.tense not in Tense.PRESENT | Tense.ONGOING | Tense.ABLE:
        return False
    start = max(clause.verb.sent.start, min(clause.subject_word.i, clause.verb.i) - 3)
    return bool(_BRIEFLY.search(clause.verb.doc[start : clause.end].text))


def _end_of_limits(last: Phrase, clause: Clause) -> int:
    rest = last.span.doc[last.span.end : max(last.span.end, clause.end)]
    if not rest or rest[0].pos_ not in ("ADP", "VERB") or rest[0].lower_ in _NO_LIMIT:
        return last.span.end
    return next((t.i for t in rest if t.is_punct or t.lower_ in ("but", "so")), rest.end)


def third_person(lemma: str) -> str:
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        return f"{lemma[:-1]}ies"
    if lemma == "have":
        return "has"
    return f"{lemma}es" if lemma.endswith(("s", "sh", "ch", "x", "z", "o")) else f"{lemma}s"


def _framed(clause: Clause) -> Iterator[Finding]:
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


def _habit(clause: Clause) -> Iterator[Finding]:
    """A verb that needs no object: "I've been running", "I swim every morning"."""
    verb = clause.verb
    if any(not link for link, _ in clause.slots):
        return
    if verb.lower_ in PASTIMES and verb.tag_ == "VBG" and clause.tense is Tense.LASTING:
        yield Finding("practices", Phrase(verb.doc[verb.i : verb.i + 1], verb), clause.negated)
    elif clause.tense is Tense.PRESENT and clause.lemma in _SKILLS | _ROUTINES:
        when = verb.doc[verb.i + 1 : clause.end]
        when = when[:-1] if when and when[-1].is_punct else when
        if when and len(when) <= 4 and when[0].lower_ in ("every", "daily", "weekly", "twice"):
            phrase, name = Phrase(when, when[0]), third_person(clause.lemma)
            yield Finding(name, phrase, clause.negated, type=FactType.PATTERN, verbatim=True)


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


_ROUTINES = words("cycle commute walk bike swim jog meditate exercise eat drink wear")


_SAID_OF_ONESELF = (DOING_VERBS | _ROUTINES) - PASSING_VERBS | words("""
    compete perform prioritize prioritise avoid smoke earn pay donate subscribe translate program
    code deploy track organize organise moderate represent advise consult sponsor raise struggle
""")


def _is_lasting(clause: Clause, verb: str) -> bool:
    if verb == "be" or clause.subject_word == clause.verb:
        return False
    if clause.tense is Tense.PERFECT:
        return any(child.lower_ == "never" for child in clause.verb.lefts) and (
            verb not in words("see feel think hear have know")
        )
    if clause.tense is Tense.LASTING:
        return verb in _SAID_OF_ONESELF or (
            verb == "do" and clause.slots[0].phrase.head.tag_ == "NNS"
        )
    if clause.tense not in Tense.PRESENT | Tense.FORMER:
        return False
    if verb == "have":
        return (clause.habitual or not clause.is_conversational) and clause.slots[0].link == ""
    if clause.habitual and verb in words("go take do make keep work play get share"):
        return True
    if clause.is_conversational and not clause.habitual:
        # Said of oneself, most verbs tell of the moment; and a past tense may be mistagged.
        return verb in _SAID_OF_ONESELF
    return verb not in PASSING_VERBS
