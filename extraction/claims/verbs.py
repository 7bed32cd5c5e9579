"""The facts that a clause's verb states."""

import re
from collections.abc import Iterator

from domain.knowledge.claims import FactType
from extraction.claims.clauses import Clause
from extraction.claims.findings import ClaimPart
from extraction.claims.frames import framed_by
from extraction.claims.phrases import Phrase, one_word
from extraction.claims.verb_forms import VerbForm
from extraction.claims.words import DOING_VERBS, PASSING_VERBS, PASTIMES
from extraction.text.words import children, words

_BRIEFLY = re.compile(
    r"\b(?:today|tonight|tomorrow|soon|next \w+day|(?:this|next) (?:week|morning|evening)"
    r"|next (?:month|year|spring|summer|autumn|fall|winter)|on \w{3,6}day\b)",
    re.IGNORECASE,
)
_NO_LIMIT = words("before since because due")
_SKILLS = DOING_VERBS - words("like love hate use enjoy work live support review handle visit")
_OPEN_LINKS = words("to on in at for with from by about")
_ROUTINES = words("cycle commute walk bike swim jog meditate exercise eat drink wear")
_SAID_OF_ONESELF = (DOING_VERBS | _ROUTINES) - PASSING_VERBS | words("""
    compete perform prioritize prioritise avoid smoke earn pay donate subscribe translate program
    code deploy track organize organise moderate represent advise consult sponsor raise struggle
""")
_PASSING_ACTIVITIES = words("deal experience run debug encounter juggle mull chat talk wonder")
_OCCUPATIONS = words("track teach coach mentor tutor train raise research foster rent manage lead")
# Their past is spelt as their present.
_TIMELESS = words("read cut quit hurt shut split spread beat cost upset")


def findings_of(clause: Clause) -> list[ClaimPart]:
    if _is_passing(clause):
        return []
    framed = list(framed_by(clause)) or list(_ability(clause))
    findings = framed or list(_open(clause)) or list(_habit(clause))
    if not clause.negated or not findings or not findings[0].negated:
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
    if clause.tense not in VerbForm.PRESENT | VerbForm.ONGOING | VerbForm.ABLE:
        return False
    start = max(clause.verb.sent.start, min(clause.subject_word.i, clause.verb.i) - 3)
    return bool(_BRIEFLY.search(clause.verb.doc[start : clause.end].text))


def _end_of_limits(last: Phrase, clause: Clause) -> int:
    rest = last.span.doc[last.span.end : max(last.span.end, clause.end)]
    if not rest or rest[0].pos_ not in ("ADP", "VERB") or rest[0].lower_ in _NO_LIMIT:
        return last.span.end
    return next((t.i for t in rest if t.is_punct or t.lower_ in ("but", "so")), rest.end)


def _third_person(lemma: str) -> str:
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        return f"{lemma[:-1]}ies"
    if lemma == "have":
        return "has"
    return f"{lemma}es" if lemma.endswith(("s", "sh", "ch", "x", "z", "o")) else f"{lemma}s"


def _ability(clause: Clause) -> Iterator[ClaimPart]:
    verb = clause.verb
    if clause.tense is VerbForm.ABLE and clause.negated and clause.lemma == "stand":
        yield from (ClaimPart("likes", phrase, True) for link, phrase in clause.slots[:1])
    elif (
        clause.tense is VerbForm.ABLE and clause.negated and clause.lemma in ("live", "have", "eat")
    ):
        for link, phrase in clause.slots:
            if link == "without":
                yield ClaimPart("values", phrase)
            elif not link and not phrase.determiner and phrase.head.pos_ == "NOUN":
                yield ClaimPart("can", Phrase(verb.doc[verb.i : phrase.span.end], verb), True)
    elif clause.tense is VerbForm.ABLE and clause.lemma in _SKILLS:
        # Longer ones, "I can drive you there on Monday", are offers.
        direct = [phrase for link, phrase in clause.slots if not link]
        end = direct[0].span.end if direct else verb.i + 1
        is_whole = end == len(verb.doc) or verb.doc[end].is_punct or verb.doc[end].lower_ == "and"
        if is_whole and not (direct and direct[0].determiner in ("the", "my", "some")):
            yield ClaimPart("can", Phrase(verb.doc[verb.i : end], verb), clause.negated)
    elif clause.lemma == "know" and clause.tense is VerbForm.PRESENT:
        for skill in children(verb, "xcomp"):
            if skill.left_edge.lower_ == "how" and skill.lemma_ in _SKILLS | {"code", "play"}:
                yield ClaimPart(
                    "can", Phrase(verb.doc[skill.i : clause.end], skill), clause.negated
                )


def _habit(clause: Clause) -> Iterator[ClaimPart]:
    """A verb that needs no object: "I've been running", "I swim every morning"."""
    verb = clause.verb
    if any(not link for link, _ in clause.slots):
        return
    is_kept_up = clause.tense is VerbForm.LASTING or (
        clause.habitual and clause.tense in VerbForm.ONGOING
    )
    if verb.lower_ in PASTIMES and verb.tag_ == "VBG" and is_kept_up:
        yield ClaimPart("practices", one_word(verb), clause.negated)
    elif clause.tense is VerbForm.PRESENT and clause.lemma in _SKILLS | _ROUTINES:
        when = verb.doc[verb.i + 1 : clause.end]
        when = when[:-1] if when and when[-1].is_punct else when
        if when and len(when) <= 4 and when[0].lower_ in ("every", "daily", "weekly", "twice"):
            phrase, name = Phrase(when, when[0]), _third_person(clause.lemma)
            yield ClaimPart(name, phrase, clause.negated, type=FactType.PATTERN, verbatim=True)


def _open(clause: Clause) -> Iterator[ClaimPart]:
    """A verb without a frame is its own predicate."""
    verb, *particles = clause.lemma.split()
    if not verb.isalpha() or not clause.slots or not _is_lasting(clause, verb):
        return
    if any(child.lower_ in ("me", "us") for child in children(clause.verb, "dobj")):
        return  # "Drives me crazy"
    link = clause.slots[0].link
    kind = FactType.PATTERN if clause.habitual or verb in _ROUTINES else FactType.RELATIONSHIP
    name = [_third_person(verb), *particles]
    if clause.tense is VerbForm.PERFECT:
        name = ["has", clause.verb.lower_, *particles]
    if link and link not in _OPEN_LINKS:
        return
    for each, phrase in clause.slots:
        if each == link:
            is_method = link == "by" and phrase.head.tag_ == "VBG"
            yield ClaimPart(
                "_".join([*name, link] if link else name),
                phrase,
                clause.negated or phrase.determiner == "no",
                clause.tense is VerbForm.FORMER,
                FactType.PROCEDURE if is_method else kind,
            )


def _is_lasting(clause: Clause, verb: str) -> bool:
    if verb == "be" or (
        clause.subject_word == clause.verb and clause.tense is not VerbForm.LASTING
    ):
        return False
    if clause.tense is VerbForm.PERFECT:
        return any(child.lower_ == "never" for child in clause.verb.lefts) and (
            verb not in words("see feel think hear have know")
        )
    if clause.tense is VerbForm.LASTING:
        is_repeated = verb in ("do", "take", "make") and clause.slots[0].phrase.head.tag_ == "NNS"
        return (
            is_repeated
            or verb in _SAID_OF_ONESELF
            or verb not in PASSING_VERBS | _PASSING_ACTIVITIES
        )
    if clause.tense is VerbForm.ONGOING:
        return verb in _OCCUPATIONS or (
            clause.habitual and verb not in PASSING_VERBS | _PASSING_ACTIVITIES
        )
    if clause.tense not in VerbForm.PRESENT | VerbForm.FORMER:
        return False
    if verb == "have":
        return (clause.habitual or not clause.is_conversational) and clause.slots[0].link == ""
    if clause.habitual and verb in words("go take do make keep work play get share meet try set"):
        return True
    if clause.is_conversational and not clause.habitual:
        is_general = verb not in PASSING_VERBS and clause.slots[0].phrase.determiner != "the"
        if verb in _TIMELESS and clause.tense is VerbForm.PRESENT:
            return clause.slots[0].phrase.head.tag_ == "NNS" and clause.verb.tag_ == "VBP"
        # A past tense may be mistagged as a present one.
        return verb in _SAID_OF_ONESELF or (is_general and clause.verb.lower_ == verb)
    return verb not in PASSING_VERBS
