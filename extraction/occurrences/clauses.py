"""Splits a sentence into the clauses that could each tell of an event."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from extraction.text.words import ancestry, auxiliaries_of, ends_block, is_verbal, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_SIDE_BY_SIDE = ("conj", "ccomp", "parataxis", "advcl", "dep")
_SUBORDINATING = words("while after before since until than as like")
_SUPPOSING = words("if unless whether suppose supposing assuming imagine")
DOUBTING = words("wish hope want wonder doubt dream pretend suppose imagine suggest recommend bet")


@dataclass(frozen=True)
class EventClause:
    verb: "Token"
    tokens: list["Token"]
    """In order, without those of the clauses inside it."""

    @property
    def subject(self) -> "Token | None":
        """The clause's subject. In "I went and saw it", that of "went" serves both."""
        for verb in ancestry(self.verb):
            if (subject := _own_subject(verb)) is not None or verb.dep_ != "conj":
                return subject
        return None

    @property
    def text(self) -> str:
        """The clause as written, without the words that join it to its neighbours."""
        first, last = self.tokens[0], self.tokens[-1]
        words = [token for token in self.tokens if not _only_joins(token)]
        if words:
            first = words[0]
            last = last if last.text in (".", "!", ")", "]", '"', "”") else words[-1]
        return self.verb.doc[first.i : last.i + 1].text.strip()


def _only_joins(token: "Token") -> bool:
    return token.is_space or token.dep_ == "cc" or token.text in (",", ";", ":", "-", "–", "—")


def _own_subject(verb: "Token") -> "Token | None":
    return next((child for child in verb.children if child.dep_ in SUBJECTS), None)


def asserted_clauses(sentence: "Span", dated: set[int]) -> list[EventClause]:
    """Leaves out what is asked, supposed or wished. `dated` has the first token of each date."""
    heads = {sentence.root.i} | {token.i for token in sentence if _heads_clause(token, dated)}
    members: dict[int, list[Token]] = defaultdict(list)
    for token in sentence:
        head = next((word.i for word in ancestry(token) if word.i in heads), sentence.root.i)
        members[head].append(token)
    clauses = [
        EventClause(sentence.doc[head], _run_around(head, members[head])) for head in members
    ]
    conditions = {token.head.head.i for token in sentence if _is_condition(token)}
    conditions |= {token.head.i for token in sentence if _is_condition(token)}
    questioned = any(token.text == "?" for token in sentence[-3:])
    return [
        clause
        for clause in clauses
        if not _is_supposed(clause.verb, conditions)
        and not _is_inverted(clause)
        and not (questioned and not _precedes_question(clause, clauses))
    ]


def _run_around(head: int, tokens: list["Token"]) -> list["Token"]:
    """The tokens in the head's own paragraph or list item."""
    breaks = [token.i for token in tokens if ends_block(token) and token.i != head]
    first = max((i for i in breaks if i < head), default=-1)
    last = min((i for i in breaks if i > head), default=tokens[-1].i + 1)
    tokens = [token for token in tokens if first < token.i < last]
    # A sentence's final stop belongs to its root, even where other clauses come between.
    while len(tokens) > 1 and tokens[-1].i > head and tokens[-1].i - tokens[-2].i > 1:
        if not (tokens[-1].is_punct or tokens[-1].is_space):
            break
        tokens = tokens[:-1]
    return tokens


def _heads_clause(token: "Token", dated: set[int]) -> bool:
    if not is_verbal(token) or token.dep_ not in _SIDE_BY_SIDE:
        return False
    if _own_subject(token) is None:
        # "I flew in on Monday and left on Friday" is two events.
        has_own_date = any(i in dated for i in range(token.i, token.i + 8))
        if token.is_sent_start:  # "Lost my keys yesterday, so I'll change the locks"
            return has_own_date and token.tag_ in ("VBD", "VBN")
        has_other_date = any(i in dated for i in range(max(0, token.i - 20), token.i))
        return token.dep_ == "conj" and has_own_date and has_other_date
    is_finite = token.tag_ in ("VBD", "VBP", "VBZ") or bool(auxiliaries_of(token))
    if not is_finite or any(helper.tag_ == "TO" for helper in auxiliaries_of(token)):
        return False
    if token.left_edge.lower_ in _SUBORDINATING or token.left_edge.tag_ in ("WP", "WRB"):
        return False
    return not _completes_action(token)


def _completes_action(verb: "Token") -> bool:
    """The second verb of "I found out that it leaks", but not of "I'm glad I went"."""
    if verb.dep_ != "ccomp" or verb.i < verb.head.i or verb.head.tag_ in ("VBP", "VBZ", "JJ"):
        return False
    return verb.head.lemma_ != "believe" and not verb.doc[verb.left_edge.i - 1].is_punct


def _is_condition(token: "Token") -> bool:
    return token.lower_ in _SUPPOSING and token.dep_ != "xcomp"


def _is_supposed(verb: "Token", conditions: set[int]) -> bool:
    if verb.i in conditions:
        return True
    for word in ancestry(verb):
        if word.dep_ == "conj" and word.head.i in conditions and word.head.dep_ == "advcl":
            return True
        is_object = word.dep_ == "ccomp" and word.i > word.head.i
        if is_object and (word.head.lemma_.lower() in DOUBTING or word.head.i in conditions):
            return True
    return False


def _is_inverted(clause: EventClause) -> bool:
    """A question, with or without its mark."""
    subject = _own_subject(clause.verb)
    if subject is None:
        return False
    if subject.tag_ == "WP" or any(word.tag_ == "WP" for word in clause.verb.lefts):
        return True
    return any(helper.i < subject.i for helper in auxiliaries_of(clause.verb))


def _precedes_question(clause: EventClause, clauses: list[EventClause]) -> bool:
    """Whether it is a statement before a question: "I saw Ana on Monday, so what now?"."""
    subject = clause.subject
    if subject is None or subject.i > clause.verb.i or subject.lower_ not in ("i", "we"):
        return False
    return any(other.verb.i > clause.verb.i and _is_inverted(other) for other in clauses[-3:])
