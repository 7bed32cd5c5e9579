"""The code identifiers and file names in a text."""

from collections.abc import Iterator

import regex

from extraction.entities.cues import PRODUCTS
from extraction.entities.zones import Zone
from extraction.word_sets import words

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


def identifiers_in(text: str, zones: bytearray) -> Iterator[tuple[int, int, str]]:
    """Ranges of characters, with a type. A block of code gives only what it defines."""
    for match in _IN_BACKTICKS.finditer(text):
        name = match["name"]
        if not name or zones[match.start()] == Zone.CODE or name.lower() in _KEYWORDS:
            continue
        is_code = _HAS_PARTS.search(name) or _CALLED_CODE.match(text, match.end())
        if name.lower() in PRODUCTS:
            yield *match.span("name"), "PRODUCT"
        elif is_code and not _PLACEHOLDER.search(name):
            yield *match.span("name"), "CODE"
    for match in _IN_PROSE.finditer(text):
        if zones[match.start()] <= Zone.LABEL:
            yield *match.span(), "PRODUCT" if _FRAMEWORK.fullmatch(match[0]) else "CODE"
    for match in _DEFINED.finditer(text):
        if zones[match.start()] == Zone.CODE:
            yield *match.span("name"), "CODE"
