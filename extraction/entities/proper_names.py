"""Gathers a passage's names and code identifiers, each with one spelling."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import regex

from domain.knowledge.aliases import is_first_name
from domain.knowledge.entities import Mention
from extraction.entities import cues
from extraction.entities.candidates import NameCandidate, is_junk, is_name, type_of, type_of_label
from extraction.entities.common_words import FUNCTION_WORDS, INTERJECTIONS, is_common
from extraction.entities.cues import PRODUCTS
from extraction.entities.runs import Word, runs_in, words_in
from extraction.entities.spans import NameSpan, named
from extraction.entities.zones import TextZone, is_english, zones_of
from extraction.text.names import key_of
from extraction.text.utterance import Utterance, cached
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Token


_EXTENSIONS = (
    "py|pyi|js|jsx|ts|tsx|java|kt|go|rs|rb|php|cs|cpp|hpp|sh|sql|html|css|scss|json|yaml|yml|toml"
    "|ini|cfg|conf|env|xml|md|txt|csv|log|lock|db|pdf|docx|xlsx|ipynb|proto|tf|vue|cypher|graphql"
)
_FILE = rf"(?:[\w.-]{{1,40}}/){{0,6}}\w[\w.-]{{0,60}}\.(?:{_EXTENSIONS})"
_SNAKE = r"_{0,2}[A-Za-z][A-Za-z0-9]+(?:_[A-Za-z0-9]+)+"
_CAMEL = r"[a-z]{2,}(?:[A-Z][a-z0-9]+)+"
_PASCAL = r"[A-Z]+[a-z0-9]+(?:[A-Z]+[a-z0-9]+)+"
_TICKET = r"[A-Z]{2,10}-\d{2,6}"
_CODE_NOUNS = (
    "Service|Controller|Manager|Handler|Error|Exception|Factory|Repository|Client|Provider|Config"
    "|Model|View|Form|Component|Test|Request|Response|Worker|Builder|Parser|Store|Queue|Adapter"
)
_IN_PROSE = regex.compile(
    rf"(?<![\w./\\@-])(?:{_FILE}|(?:\w{{2,40}}\.){{0,3}}(?:{_SNAKE}|{_CAMEL})|{_TICKET}"
    rf"|(?:[A-Z][A-Za-z0-9]{{1,60}})(?:{_CODE_NOUNS}))(?![\w@]|\.\w)"
)
_IN_BACKTICKS = regex.compile(
    r"(?<!`)`(?P<name>[@/.]?[A-Za-z_][\w./:-]{1,90})(?:\(\))?`(?!`)|`[^`\n]{1,200}`"
)
_DEFINED = regex.compile(
    rf"\b(?:class|interface|struct|enum)[ ](?!Test|My)(?P<name>{_PASCAL})\b"
    rf"|\b(?:def|function|func|fn)[ ](?!test|setUp|tearDown|_)(?P<name>{_SNAKE}|{_CAMEL})\("
)
_HAS_PARTS = regex.compile(r"\w\w[_./:-]+\w\w|[a-z][A-Z]|^[/.@]\w{3}")
_CALLED_CODE = regex.compile(r" (?:class|model|function|method|module|package|library|table)")
_KEYWORDS = words("true false none null self this string __init__ __main__ __name__")
_PLACEHOLDER = regex.compile(r"://|^your|^example\.")
_FRAMEWORK = regex.compile(r"[A-Z][a-z]+\.js")

_Range = tuple[int, int, str]
"""Characters, and a type. An empty type leaves it to the rest of the passage to confirm."""

_TITLE = r"\p{Lu}[^\"“”*\n]{1,90}?"
_QUOTED = regex.compile(
    rf"(?<!\w)[\"“](?P<title>{_TITLE})[,.!?]?[\"”]|(?<![\w*])\*(?P<title>{_TITLE})\*(?![\w*])"
    rf"|(?<!\w)['‘](?P<title>{_TITLE})[,.!?]?['’](?!\w)"
)
_WORK_CUE = regex.compile(
    r"\b(?:read|reading|watch\w*|play\w*|books?|novel|movie|film|song|album|series|game|titled)\b"
    r"|[\"”*'] (?:by|series|trilogy)\b"
)


def identifiers_in(text: str, zones: bytearray) -> Iterator[tuple[int, int, str]]:
    """Yields the range and type of each identifier. A block of code gives only what it defines."""
    for match in _IN_BACKTICKS.finditer(text):
        name = match["name"]
        if not name or zones[match.start()] == TextZone.CODE or name.lower() in _KEYWORDS:
            continue
        is_code = _HAS_PARTS.search(name) or _CALLED_CODE.match(text, match.end())
        if name.lower() in PRODUCTS:
            yield *match.span("name"), "PRODUCT"
        elif is_code and not _PLACEHOLDER.search(name):
            yield *match.span("name"), "CODE"
    for match in _IN_PROSE.finditer(text):
        if zones[match.start()] <= TextZone.LABEL:
            yield *match.span(), "PRODUCT" if _FRAMEWORK.fullmatch(match[0]) else "CODE"
    for match in _DEFINED.finditer(text):
        if zones[match.start()] == TextZone.CODE:
            yield *match.span("name"), "CODE"


def find_names(utterance: Utterance) -> list[NameSpan]:
    """Finds a text's names, in order and without overlaps."""
    text, zones = utterance.doc.text, cached(zones_of, utterance)
    tokens = [token for token in utterance.doc for _ in token.text_with_ws]
    ranges = list(identifiers_in(text, zones))
    if cached(is_english, utterance):
        words = words_in(text, tokens, zones)
        ranges += [*_titles(text, zones), *_proper_names(text, words), *_uncapitalised(words)]
    else:
        ranges += _model_names(utterance, zones)
    taken, found = bytearray(len(utterance.doc)), []
    for start, end, kind in ranges:
        first, last = tokens[start].i, tokens[end - 1].i + 1
        if not any(taken[first:last]) and (each := named(first, last, text[start:end], kind)):
            taken[first:last] = b"\1" * (last - first)
            found.append(each)
    return _agreed(sorted(found, key=lambda each: each.start), utterance.speaker)


def _agreed(found: Sequence[NameSpan], speaker: str | None) -> list[NameSpan]:
    best: dict[str, Mention] = {}
    for _, _, mention in found:
        known = best.get(mention.key)
        if mention.type and (known is None or known.type == "THING" != mention.type):
            best[mention.key] = mention
    if speaker and (key := key_of(speaker)) and (key in best or not is_common(key)):
        best[key] = Mention(key, speaker.strip(), "PERSON")
    return [
        each._replace(mention=best[each.mention.key]) for each in found if each.mention.key in best
    ]


def _titles(text: str, zones: bytearray) -> Iterator[_Range]:
    """Yields quoted or italic words in title case. Such a title is whole, or no name at all."""
    for match in _QUOTED.finditer(text):
        start, end = match.span("title")
        parts = match["title"].split()
        major = [part for part in parts if part.lower() not in FUNCTION_WORDS]
        if zones[start] > TextZone.LABEL or not major or any(part[0].islower() for part in major):
            continue
        if parts[0].lower().strip(",!") in INTERJECTIONS:
            continue
        is_cued = _WORK_CUE.search(text, max(start - 40, 0), end + 12)
        if is_cued or (parts[0] in ("The", "A") and len(parts) > 1):
            yield start, end, "WORK"
        elif len(parts) > 1 and parts[-1].lower() not in cues.HEAD_TYPES:
            is_plain = 2 * sum(not part.isalpha() or is_common(part) for part in major) >= len(
                major
            )
            yield start, end, "" if is_plain else "THING"


def _proper_names(text: str, words: Sequence[Word]) -> Iterator[_Range]:
    in_lower_case = {
        word.text for word in words if word.zone == TextZone.PROSE and word.text.islower()
    }
    for start, end in runs_in(text, words):
        run = NameCandidate(
            words[start:end], words[max(start - 2, 0) : start], words[end : end + 3]
        )
        if is_junk(run):
            continue
        first, last = run.words[0], run.words[-1]
        # "Mr Silva" and "Mrs Silva" differ only by the title, but a full name does without.
        if first.lower in cues.TITLES and len(run.words) > 2:
            first = run.words[1]
        owned = run.after[1] if len(run.after) > 1 and run.after[0].text == "s" else None
        if owned and owned.gap == " " and cues.HEAD_TYPES.get(owned.lower) == "CONCEPT":
            yield first.start, owned.end, "CONCEPT"
        else:
            is_plain = end - start == 1 and first.opens and first.lower in in_lower_case
            is_sure = is_name(run) and (run.has_first_name or not is_plain)
            yield first.start, last.end, type_of(run) if is_sure else ""


def _uncapitalised(words: Sequence[Word]) -> Iterator[_Range]:
    """Names typed in lower case, where the model and a word list agree."""
    for word in words:
        token = word.token
        if word.zone != TextZone.PROSE or not word.text.islower() or token.pos_ != "PROPN":
            continue
        if is_common(word.text) or len(word.text) < 3 or word.text != token.text:
            continue
        if word.text in cues.PRODUCTS:
            yield word.start, word.end, "PRODUCT"
        elif _is_whole_entity(token, "GPE") and token.head.lower_ in ("in", "to", "from"):
            yield word.start, word.end, "PLACE"
        elif is_first_name(word.text) and _is_whole_entity(token, "PERSON"):
            yield word.start, word.end, "PERSON"


def _is_whole_entity(token: "Token", label: str) -> bool:
    goes_on = token.i + 1 < len(token.doc) and token.nbor().ent_iob_ == "I"
    return token.ent_type_ == label and token.ent_iob_ == "B" and not goes_on


def _model_names(utterance: Utterance, zones: bytearray) -> Iterator[_Range]:
    """Yields the model's names. Outside English, only a pipeline for the language is believed."""
    doc = utterance.doc
    if doc.lang_ == "en":
        return
    for entity in doc.ents:
        kind = type_of_label(entity.label_)
        is_plain = entity.text.islower() or all(token.is_stop for token in entity)
        if kind and not is_plain and zones[entity.start_char] == TextZone.PROSE:
            yield entity.start_char, entity.end_char, kind
