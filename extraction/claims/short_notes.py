"""Reads a short note, "Name verbs something", by its words alone.

A small parser takes "Tove cycles to work" for a noun phrase, and an unusual name for anything.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from domain.knowledge.entities import Mention
from extraction.claims.clauses import Clause, Complement, is_habitual
from extraction.claims.phrases import Phrase, Phrases, is_identifier, mention_of
from extraction.claims.verb_forms import VerbForm
from extraction.claims.words import (
    ATTITUDES,
    CALENDAR,
    DOING_VERBS,
    HABITUAL,
    HEDGES,
    PASTIMES,
    PRAISE,
    PROFESSIONS,
    TIME_WORDS,
    VAGUE,
)
from extraction.entities.references import referent
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_LONGEST = 16
_ADVERBS = HABITUAL | words("also still now really just recently currently actually finally")
_LINKS = words("in at to for on with from as by about of into")
_NAME_PARTICLES = words("van von de der da di del la le bin al -")
_CLAUSAL = words("""
    if unless when while because that which who but or so than not n't will would might may could
    should can is are was were has have had i we you he she they
""")
_PAST = {
    "moved": "move",
    "relocated": "relocate",
    "joined": "join",
    "left": "leave",
    "quit": "quit",
    "lived": "live",
    "worked": "work",
    "married": "marry",
}
_IRREGULAR = {"has": "have", "is": "be", "am": "be", "'m": "be", "’m": "be"}
_NOT_NAMES = (VAGUE | PASTIMES | CALENDAR | PRAISE) | words("""
    hey hi hello thanks yes yeah wow congrats happy sounds looks key new nice cool sweet
""")
_UNCASED = re.compile(r"\w+ (?:lives in|moved to|works at|speaks) \w+(?: \w+)?")
_STATES = words("based married allergic employed fluent interested")


def note_clauses(sentence: "Span", phrases: Phrases) -> Iterator[Clause]:
    doc, end = sentence.doc, sentence.end
    while end > sentence.start and (doc[end - 1].is_space or doc[end - 1].text in ".!"):
        end -= 1
    note = doc[sentence.start : end]
    if not 2 < len(note) <= _LONGEST or not all(map(_is_plain, note)):
        return
    name = doc[note.start : note.start + _length_of_name(note)]
    if not name or not (subject := _subject(name, phrases)):
        return
    start = name.end
    while start < end and (clause := _clause(subject, name, doc[start:end], phrases)):
        yield replace(clause, habitual=is_habitual(clause))
        start = clause.end + 1


def _is_plain(token: "Token") -> bool:
    if token.is_space or token.lower_ in HEDGES or token.lower_ in ATTITUDES:
        return False
    return not token.is_punct or (token.text in ("-", "'", "’", "&") and not token.is_sent_start)


def _length_of_name(note: "Span") -> int:
    if note[0].lower_ in ("i", "he", "she") or is_identifier(note[0]):
        return 1
    if note.text.islower() and _UNCASED.fullmatch(note.text):
        return int(not _is_common(note[0]))
    if note[0].text in ("Will", "May") and not note[1].is_lower:
        return 0
    run = list(takewhile(lambda t: t.text[0].isupper() or t.text in _NAME_PARTICLES, note[:5]))
    is_common = any(token.lower_ in _NOT_NAMES or _is_function_word(token) for token in run)
    if len(run) > 1 and (run[0].lower_ in TIME_WORDS or _is_opener(run[0])):
        return 0
    return 0 if is_common or not run or not run[0].text[0].isupper() else len(run)


def _is_common(word: "Token") -> bool:
    return word.is_stop or word.lower_ in _NOT_NAMES or word.pos_ != "PROPN"


def _is_function_word(token: "Token") -> bool:
    return token.is_stop and token.is_title and token.text not in ("Will", "May")


def _is_opener(word: "Token") -> bool:
    """The "Sadly" of "Sadly Bruno lives in Ghent"."""
    return word.pos_ in ("INTJ", "ADP", "SCONJ") or (
        word.pos_ in ("ADV", "VERB") and word.lower_.endswith(("ly", "ing", "ed"))
    )


def _subject(name: "Span", phrases: Phrases) -> Mention | None:
    known = referent(name[-1], phrases.utterance)
    if name[0].lower_ in ("i", "he", "she") or (known and known.name == name.text):
        return known
    return mention_of(name, "THING" if is_identifier(name[0]) else "PERSON")


def _clause(subject: Mention, name: "Span", rest: "Span", phrases: Phrases) -> Clause | None:
    rest, negated, tense = _past_helpers(rest)
    if len(rest) < 2:
        return None
    verb, is_bare = rest[0], name[0].lower_ == "i" or tense is not None
    lemma = _lemma(verb, is_bare)
    if lemma is None or not _is_verb(verb, lemma, name):
        return None
    tail = rest[1:]
    if lemma == "be" and tail[0].lower_ in _STATES:
        lemma, tail = f"be {tail[0].lower_}", tail[1:]
    elif lemma == "be" and tail[0].lower_ not in ("a", "an", "from"):
        return None
    end = next((t.i for t in tail[:-1] if _starts_next_clause(t)), rest.end)
    tail = rest.doc[tail.start : end]
    if any(token.lower_ in _CLAUSAL or _is_other_verb(token) for token in tail):
        return None
    return Clause(
        subject=subject,
        subject_word=name[-1],
        verb=verb,
        lemma=lemma,
        tense=tense or (VerbForm.PAST if verb.lower_ in _PAST else VerbForm.PRESENT),
        slots=tuple(_slots(tail, phrases)),
        negated=negated,
        end=end,
    )


def _past_helpers(rest: "Span") -> tuple["Span", bool, VerbForm | None]:
    """Skips to the verb. The tense is None unless a helper has settled it."""
    negated, tense = False, None
    while len(rest) > 2:
        pair = (rest[0].lower_, rest[1].lower_.replace("’", "'"))
        if pair[0] in ("do", "does") and pair[1] in ("not", "n't"):
            rest, negated, tense = rest[2:], True, VerbForm.PRESENT
        elif pair[0] in ("has", "have") and pair[1] in _PAST:
            rest, tense = rest[1:], VerbForm.PERFECT
        elif pair == ("no", "longer"):
            rest, negated = rest[2:], True
        elif pair == ("used", "to"):
            rest, tense = rest[2:], VerbForm.FORMER
        elif pair[0] in _ADVERBS or pair[0] == "never":
            rest, negated = rest[1:], negated or pair[0] == "never"
        else:
            break
    return rest, negated, tense


def _lemma(verb: "Token", is_bare: bool) -> str | None:
    form = verb.text
    if known := _PAST.get(form) or _IRREGULAR.get(form):
        return known
    if not (form.isalpha() and form.islower()):
        return None
    if is_bare:
        return form if form in DOING_VERBS else None
    if not form.endswith("s") or form.endswith(("ss", "us")) or verb.is_stop:
        return None
    if form.endswith("ies") and len(form) > 4:
        return f"{form[:-3]}y"
    return form[:-2] if form.endswith(("ches", "shes", "sses", "xes", "oes")) else form[:-1]


def _is_verb(verb: "Token", lemma: str, name: "Span") -> bool:
    """Tells "Tove cycles to work" from "Budget tips for students"."""
    is_named = name[-1].pos_ in ("PROPN", "PRON") or is_identifier(name[-1])
    following = verb.nbor()
    if following.lower_ == "of":
        return False
    if lemma in DOING_VERBS or verb.lower_ in _PAST:
        return is_named or following.lower_ != "for" or lemma == "work"
    if lemma in ("be", "have"):
        is_personal = any(t.lower_ in PROFESSIONS | _STATES for t in verb.doc[verb.i : verb.i + 3])
        return is_named or is_personal
    takes_object = following.is_title or following.pos_ in ("DET", "NUM")
    return (
        (is_named and verb.tag_ == "VBZ")
        or (takes_object and name[-1].pos_ != "NOUN")
        or (is_named and takes_object)
    )


def _starts_next_clause(token: "Token") -> bool:
    following = token.nbor()
    known = _lemma(following, is_bare=False) in DOING_VERBS or following.text in _PAST
    has_more = following.i + 1 < len(token.doc) and not following.nbor().is_punct
    return token.lower_ == "and" and (known or following.tag_ in ("VBP", "VBZ")) and has_more


def _is_other_verb(token: "Token") -> bool:
    return token.tag_ in ("VBZ", "VBD", "MD") and token.is_lower and not token.is_sent_end


def _slots(tail: "Span", phrases: Phrases) -> Iterator[Complement]:
    doc, link, start = tail.doc, "", tail.start
    end = next((token.i for token in tail if phrases.is_time(token)), tail.end)
    for index in range(tail.start, end + 1):
        word = doc[index].lower_ if index < end else ""
        is_amount = index < end and index > start and _is_amount_after_name(doc[index], link)
        if index < end and not is_amount and word != "and" and word not in _LINKS - {"of"}:
            continue
        if index > start:
            yield Complement(link, _phrase(doc[start:index]))
        link, start = (word if word in _LINKS else link), index + (not is_amount)


def _is_amount_after_name(token: "Token", link: str) -> bool:
    """Two objects, as in "owes Zentrix 40 euros"."""
    counts = token.like_num and token.i + 1 < len(token.doc) and token.nbor().is_lower
    return not link and (counts or token.is_currency) and token.nbor(-1).is_title


def _phrase(span: "Span") -> Phrase:
    core = list(takewhile(lambda token: token.lower_ != "of", span)) or [span[0]]
    while len(core) > 1 and (core[-1].pos_ == "ADV" or core[-1].lower_ in ("a", "lot", "much")):
        if core[-1].is_title:
            break
        core.pop()
        span = span.doc[span.start : core[-1].i + 1]
    return Phrase(span, core[-1])
