"""The verbs that state a known predicate, each with the objects and tenses that it takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from extraction.claims.clauses import Clause
from extraction.claims.findings import ClaimPart
from extraction.claims.object_kinds import (
    PLACES,
    is_company,
    is_employer,
    is_group,
    is_hobby,
    is_language,
    is_likeable,
    is_name,
    is_party,
    is_pastime,
    is_person,
    is_place,
    is_tool,
)
from extraction.claims.phrases import Phrase
from extraction.claims.verb_forms import VerbForm
from extraction.claims.words import (
    BELONGINGS,
    FIELDS,
    LANGUAGES,
    OWNED,
    PETS,
    SOFTWARE,
    VENTURES,
)
from extraction.text.words import words

PhraseTest = Callable[[Phrase], bool]

_NOW = VerbForm.PRESENT | VerbForm.LASTING
_BUSY = VerbForm.ONGOING | VerbForm.LASTING
_DONE = VerbForm.PAST | VerbForm.PERFECT
_ACQUIRED = PETS | words("""
    house apartment flat cabin car truck van bike motorcycle boat guitar piano violin camera laptop
    computer console tattoo degree diploma licence license certification subscription membership
""")
_NEVER = VerbForm(0)
_ONCE = VerbForm.FORMER | VerbForm.PAST
_STILL = _NOW | VerbForm.ONGOING
_INTRANSITIVE = words("move relocate live work settle")


def _among(nouns: frozenset[str]) -> PhraseTest:
    return lambda phrase: phrase.noun in nouns


def _anything(_: Phrase) -> bool:
    return True


@dataclass(frozen=True)
class Frame:
    """Holds in the tenses of `holds`, and once held in those of `ended`."""

    verbs: str
    links: str
    predicate: str
    accepts: PhraseTest = _anything
    holds: VerbForm = _NOW
    ended: VerbForm = VerbForm.FORMER
    opposite: bool = False


_FRAMES = (
    Frame("live|reside|be based|be located", "in", "lives_in", is_place, _STILL, _ONCE),
    Frame("move|relocate|emigrate|move back|move over", "to", "lives_in", is_place, _DONE, _NEVER),
    Frame("settle|settle down", "in", "lives_in", is_place, _DONE, _NEVER),
    Frame("move|relocate|move away|move out", "from|of", "lives_in", is_place, _NEVER, _DONE),
    Frame("work|be employed", "at|for|by", "works_at", is_employer, _STILL, _ONCE),
    Frame("be hired|start", "by|at", "works_at", is_name, _DONE, _NEVER),
    Frame("join", "", "works_at", is_company, _DONE, _NEVER),
    Frame("leave|quit", "", "works_at", is_company, _NEVER, _DONE),
    Frame("resign|retire|be fired|be laid", "from|by", "works_at", is_name, _NEVER, _DONE),
    Frame("join|sign up", "|for", "member_of", is_group, _DONE, _NEVER),
    Frame("leave|quit", "", "member_of", is_group, _NEVER, _DONE),
    Frame("belong", "to", "member_of", is_group),
    Frame("work|be employed", "as", "is_a", _anything, _STILL, _ONCE),
    Frame("work", "in", "works_in", _among(FIELDS), _STILL, _ONCE),
    Frame("work", "on", "works_on", _anything, _STILL),
    Frame("build|develop|write", "", "works_on", _anything, _BUSY, _NEVER),
    Frame("work|collaborate|team up|partner", "with", "works_with", is_party, _STILL),
    Frame("volunteer", "at|for|with", "volunteers_at", _anything, _STILL),
    Frame("be married", "to", "married_to", is_person, _NOW | VerbForm.PERFECT, _ONCE),
    Frame("marry", "", "married_to", is_person, _DONE, _NEVER),
    Frame("divorce", "", "married_to", is_person, _NEVER, _DONE),
    Frame("be born", "in", "born_in", is_place, VerbForm.PAST),
    Frame("be|come", "from", "comes_from", is_place, VerbForm.PRESENT),
    Frame("grow up|be raised", "in", "comes_from", is_place, VerbForm.PAST),
    Frame("graduate|study", "from|at", "studied_at", is_name, _DONE),
    Frame("study|learn", "", "studies", _anything, _BUSY),
    Frame("study|major", "|in", "studies"),
    Frame("like|love|enjoy|adore", "|doing|to do", "likes", is_likeable, _STILL | VerbForm.PERFECT),
    Frame("be passionate|be keen|be fond|be crazy|be big|be enthusiastic", "about|on|of", "likes"),
    Frame("be|be obsessed|be hooked", "into", "likes"),
    Frame("be obsessed|be hooked", "with|on", "likes"),
    Frame("get|get back", "into", "likes", is_hobby, _DONE | _BUSY),
    Frame("hate|dislike|detest|loathe", "|doing|to do", "likes", is_likeable, opposite=True),
    Frame("be", "about", "likes", lambda p: p.head.head.left_edge.lower_ == "all"),
    Frame("admire|look up", "|to", "admires", is_name),
    Frame("be drawn|be addicted|be devoted", "to", "likes", is_pastime, _NOW | VerbForm.PERFECT),
    Frame("be committed|be dedicated|be devoted", "to|to do|doing", "values"),
    Frame("find", "in|through", "likes", is_pastime, _NOW | VerbForm.PERFECT),
    Frame("fall", "with", "likes", is_pastime, _DONE),
    Frame("prefer", "|doing|to do", "prefers"),
    Frame("be interested|be fascinated", "in|by", "interested_in"),
    Frame("look|delve|dive|dig", "into", "interested_in", _anything, VerbForm.LASTING),
    Frame("be thankful|be grateful", "for", "values", lambda p: p.determiner == "my"),
    Frame("value|cherish|treasure", "", "values"),
    Frame("care|believe", "about|in", "values"),
    Frame("be afraid|be scared|be terrified", "of", "fears"),
    Frame("be allergic", "to", "allergic_to"),
    Frame("speak", "", "speaks", is_language, _NOW | VerbForm.ABLE),
    Frame("know", "", "speaks", lambda phrase: phrase.head.lower_ in LANGUAGES),
    Frame("know", "", "skilled_at", lambda phrase: phrase.head.lower_ in SOFTWARE),
    Frame("be fluent", "in", "speaks"),
    Frame("be good|be skilled|be proficient|be experienced", "at|in", "skilled_at"),
    Frame("specialize|specialise|excel", "in|at", "skilled_at"),
    Frame("play", "", "plays", lambda p: p.determiner != "my", _STILL | VerbForm.ABLE),
    Frame("play", "for", "member_of", is_name, _STILL),
    Frame("do|practice|practise|take|go", "|doing", "practices", is_pastime, _STILL),
    Frame("take up|start|begin|pick up", "", "practices", is_pastime, _DONE),
    Frame("practice|practise", "|doing", "practices", _anything, _NOW),
    Frame("read", "", "reads", is_name, _BUSY),
    Frame("use", "", "uses", is_tool, _STILL),
    Frame("adopt|stick", "|with", "uses", lambda p: p.head.lower_ in SOFTWARE, _STILL | _DONE),
    Frame("switch|migrate", "to", "uses", is_name, _DONE, _NEVER),
    Frame("switch|migrate", "from", "uses", is_name, _NEVER, _DONE),
    Frame("subscribe", "to", "subscribes_to", is_tool, _NOW | _DONE),
    Frame("be involved|be active", "in|with", "involved_in", _anything, _NOW | VerbForm.PERFECT),
    Frame("lose|quit", "", "has", _among(words("job")), _NEVER, _DONE),
    Frame("earn", "", "earns", lambda p: p.head.like_num, _STILL),
    Frame("run", "", "has", _among(VENTURES), _STILL),
    Frame("run", "for", "runs_for", _among(words("office mayor council president")), _BUSY),
    Frame("sign", "with", "member_of", is_name, _DONE),
    Frame("depend|rely", "on", "depends_on"),
    Frame("have", "", "has", _among(BELONGINGS)),
    Frame("have", "", "has", _among(PETS | OWNED), VerbForm.PERFECT, _NEVER),
    Frame("own", "", "has"),
    Frame("date|go out", "|with", "has_partner", is_person, _BUSY),
    Frame("be engaged", "to", "engaged_to", is_person, _NOW | _DONE),
    Frame("be diagnosed", "with", "has", _anything, _DONE),
    Frame("suffer", "from", "has", _anything, _STILL),
    Frame("enroll|enrol|be enrolled", "in", "member_of", is_group, _NOW | _DONE),
    Frame("take|attend", "", "attends", _among(words("course class lesson school college")), _BUSY),
    Frame("save|save up", "for", "saves_for", _anything, _BUSY),
    Frame("get", "", "has", _among(BELONGINGS), VerbForm.PERFECT),
    Frame("get|land|sign", "", "has", _among(words("endorsement sponsorship")), _DONE),
    Frame("go", "to", "attends", _anything, VerbForm.LASTING),
    Frame("get|adopt|buy|purchase|inherit|rescue", "", "has", _among(_ACQUIRED), _DONE),
    Frame("open|start|launch|found", "", "has", _among(VENTURES), _DONE),
    Frame("meet", "", "knows", is_person, _DONE),
    Frame("know", "", "knows", is_person, _NOW | VerbForm.PERFECT),
    Frame("be", "to", "has_visited", is_place, VerbForm.PERFECT),
    Frame("visit", "", "has_visited", lambda p: p.head.ent_type_ in PLACES, _DONE),
    Frame("be inspired|be motivated", "by", "motivated_by"),
    Frame("stand|be short", "for", "means", _anything, VerbForm.PRESENT),
    Frame("refer", "to", "means", _anything, VerbForm.PRESENT),
)
_BY_VERB = {
    verb: [frame for frame in _FRAMES if verb in frame.verbs.split("|")]
    for verb in {verb for frame in _FRAMES for verb in frame.verbs.split("|")}
}


def framed_by(clause: Clause) -> Iterator[ClaimPart]:
    if clause.lemma in _INTRANSITIVE and any(not link for link, _ in clause.slots):
        return  # "Moved the sofa to Rome"
    never = clause.negated and clause.tense is VerbForm.PERFECT
    for frame in _BY_VERB.get(clause.lemma, ()):
        ended = clause.tense in frame.ended
        if not (
            ended or clause.tense in frame.holds or (never and VerbForm.PRESENT in frame.holds)
        ):
            continue
        # "Didn't move to Rome" and "doesn't hate jazz" leave the matter open.
        if clause.negated and (ended or frame.opposite or clause.tense is VerbForm.PAST):
            continue
        for link, phrase in clause.slots:
            if link in frame.links.split("|") and frame.accepts(phrase):
                negated = clause.negated or frame.opposite or phrase.determiner == "no"
                yield ClaimPart(frame.predicate, phrase, negated, ended)
