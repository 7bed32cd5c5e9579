"""Whether the speaker stands behind a clause, or only asks, supposes, wishes or reports it."""

from typing import TYPE_CHECKING

from extraction.claims.words import ATTITUDES, FACTIVES, HEDGES
from extraction.text.words import ancestry, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_BREAKS = frozenset({",", ";", ":", "-", "–", "—", "--", "(", "but", "so", "and"})
_AUXILIARIES = words("do does did is are am was were have has can could should would will may")
_QUESTION_WORDS = words("what how why which where who when")
_SUBJECT_TAGS = words("PRP PRP$ DT NNP EX")
_SUPPOSING = words("if unless suppose supposing imagine assuming pretend hypothetically provided")
_UNREAL_MARKS = words("if unless whether when whenever once until before after so like lest")
_GIVEN_MARKS = words("since because although though as cause")
_REASONS = words("since because given considering")
_GROUNDS = words("given now great glad wonderful fantastic hear")
_ASKING = words("wonder sure unsure know see curious ask check out decide verify")


class Stance:
    """The parts of one sentence that are asserted. Goes by words first: parses of run-ons fail."""

    def __init__(self, sentence: "Span") -> None:
        self._asserted: set[int] = set()
        question = _start_of_question(sentence)
        start = sentence.start
        if question == start:  # "Which tram, given that I live in Ghent?"
            start = next((token.i for token in sentence[1:] if _gives_reason(token)), sentence.end)
        end = next((token.i for token in sentence if _supposes(token)), sentence.end)
        self._presupposed = range(start, end)
        doubted = False
        for token in sentence.doc[start : max(start, end)]:
            if token.lower_ in _REASONS or (token.i < question and _starts_afresh(token)):
                doubted = False
            doubted = doubted or token.i == question
            if not doubted:
                self._asserted.add(token.i)
            doubted = doubted or _casts_doubt(token)

    def presupposes(self, token: "Token") -> bool:
        """What is taken for granted, like the sister in "I hope my sister calls"."""
        return token.i in self._presupposed

    def covers(self, token: "Token") -> bool:
        return token.i in self._asserted

    def asserts(self, verb: "Token") -> bool:
        if not self.covers(verb) or any(map(_qualifies, verb.children)):
            return False
        for clause in ancestry(verb):
            marks = {child.lower_ for child in clause.children if child.dep_ in ("mark", "advmod")}
            if marks & _GIVEN_MARKS or is_given(clause):
                return True
            if clause.dep_ != "ROOT" and _is_subordinate(clause):
                return False
            if clause.dep_ == "conj" and any(c.lower_ == "but" for c in clause.head.children):
                return True
        return True


def is_given(verb: "Token") -> bool:
    """Put as common ground: "since you use Vim", "it's great that you use Vim"."""
    lead = [token.lower_ for token in verb.doc[max(0, verb.left_edge.i - 3) : verb.left_edge.i + 2]]
    return (
        "since" in lead[-2:]
        or "considering" in lead[-3:]
        or ("that" in lead and not _GROUNDS.isdisjoint(lead))
    )


def _gives_reason(token: "Token") -> bool:
    is_set_off = token.nbor(-1).lower_ in (",", "especially")
    return is_set_off and token.lower_ in _REASONS - {"because"}


def _supposes(token: "Token") -> bool:
    if token.lower_ not in _SUPPOSING or token.tag_ == "VBD":
        return False
    return token.i == 0 or token.nbor(-1).lemma_ not in _ASKING


def _starts_afresh(token: "Token") -> bool:
    if token.lower_ in ("and", "so") and 0 < token.i < len(token.doc) - 1:
        return token.nbor(-1).text == "," and token.nbor().lower_ in ("i", "my")
    return token.lower_ in ("but", ";") or (token.text in "-–—" and bool(token.whitespace_))


def _start_of_question(sentence: "Span") -> int:
    """A question may follow a statement: "I use Vim, can you help?"."""
    is_filler = sentence[-4:].text.lower().rstrip().endswith((", you know?", ", ya know?"))
    asks = not is_filler and any("?" in token.text for token in sentence[-3:])
    for token in sentence:
        opens = token.i == sentence.start or token.nbor(-1).lower_ in _BREAKS
        if opens and _opens_question(token, asks):
            is_tag = sentence.end - token.i <= 5 and token.lower_ not in ("can", "could", "what")
            is_lead_in = token.i - sentence.start < 4
            return sentence.start if is_tag or is_lead_in else token.i
    if asks and not any(token.lemma_ in ("wonder", "curious") for token in sentence):
        return sentence.start
    return sentence.end


def _opens_question(token: "Token", asks: bool) -> bool:
    if token.lower_ not in _QUESTION_WORDS and token.lower_ not in _AUXILIARIES:
        return False
    following = token.doc[token.i + 1 : token.i + 3]
    if not following or token.doc[token.i : token.i + 4].text.lower() == "what can i say":
        return False
    if token.lower_ in _QUESTION_WORDS:
        relative = token.lower_ in ("which", "who", "where", "when") and not token.is_sent_start
        return (asks and not relative) or (
            not relative and following[0].lower_ in _AUXILIARIES | {"'s", "’s"}
        )
    inverted = following[0].tag_ in _SUBJECT_TAGS or following[0].is_title
    return (inverted and asks) or (
        inverted and bool(token.is_sent_start) and token.lower_ != "have"
    )


def _casts_doubt(token: "Token") -> bool:
    if token.lower_ in HEDGES or token.lower_ == "if":
        return True
    if token.lower_ in ("example", "instance", "theory"):
        return token.i > 0 and token.nbor(-1).lower_ in ("for", "in")
    if token.lower_ == "hear" and token.i > 0 and token.nbor(-1).lower_ == "to":
        return False  # "Glad to hear that"
    if _is_own_telling(token):
        return False
    takes_clause = token.pos_ != "NOUN" and token.tag_ != "VBG" and token.pos_ != "PROPN"
    return takes_clause and token.lemma_.lower() in ATTITUDES


def _is_own_telling(verb: "Token") -> bool:
    """ "I wanted to tell you" and "what can I say," bring in the speaker's own word."""
    if verb.lower_ not in ("tell", "say"):
        return False
    around = verb.doc[max(0, verb.i - 1) : verb.i + 2].text.lower()
    return around in ("to tell you", "to tell ya", "i say,", "must say,", "to say,")


def _qualifies(child: "Token") -> bool:
    """A hedge or a condition that comes after the verb."""
    if child.dep_ == "advcl":
        return any(_supposes(c) and c.dep_ == "mark" for c in child.children)
    if child.dep_ == "parataxis":
        return child.lemma_ in ATTITUDES
    return child.lower_ in HEDGES


def _is_subordinate(clause: "Token") -> bool:
    if any(c.lower_ in _UNREAL_MARKS and c.dep_ == "mark" for c in clause.lefts):
        return True
    if clause.dep_ == "advcl" and any(c.tag_ == "WRB" for c in clause.lefts):
        return True
    if clause.dep_ != "ccomp":
        return False
    head = clause.head
    if head.i > clause.i:  # Two sentences joined by a comma, unless the second is "I think".
        return head.lemma_ in ATTITUDES and not any(not c.is_punct for c in head.rights)
    between = clause.doc[head.i : clause.left_edge.i]
    if any(token.text in (",", "-", "–", "—") for token in between[-2:]):
        return False
    if head.lower_ in ("make", "makes") and clause.lemma_ in ("love", "value"):
        return False
    if _is_own_telling(head) or (head.lemma_ == "be" and clause.left_edge.lower_ == "why"):
        return False
    negated = any(child.dep_ == "neg" for child in head.children)
    opening = clause.doc[clause.left_edge.i : clause.left_edge.i + 3].text.lower()
    if opening.startswith(("why i", "how much i")) and not negated:
        return False
    return negated or not any(token.lemma_ in FACTIVES for token in between)
