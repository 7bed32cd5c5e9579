"""Finds our own contexts and MCP replies where they come back inside a message.

An agent often stores its whole prompt. What we put there is stored already, and indexing it would
nest each context in the next.
"""

from collections.abc import Iterator

import regex

from domain.recall.context_layout import DATA_WARNING

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_DATE = r"\d{4}-\d\d-\d\d"
_TITLE = regex.compile(
    r'(?r)(?:Memory of scope \\*+"[^\n]{0,600}"\. |Best first; [^\n]{0,120}\. |\d[\d,]* \w+\. )?'
)
_WORDS = (
    "Standing instructions|Current facts|Correction|Planned for|Today is|except under|in scope"
    "|since|until|retracted|excerpt|superseded|now|said|times|in|under|to|by|tags|score|inherited"
    "|note|message|document|correction|instruction|episode|procedure|summary|abstract"
    "|planned|occurred|historical|recurring|[A-Z][a-z]{2,5}day"
)
_TOKEN = regex.compile(
    rf"[ \t]*+(?:\r?\n[ \t>]*+)?(?:(?P<ends>{_STRING}(?:\.\.\.)?|\)|from memory [\w.:-]+"
    rf"|{_DATE}(?: [A-Z][a-z]{{2,5}}day\.?)?)"
    rf"|[\w.:-]{{1,200}}+(?= {_DATE})|(?:{_WORDS}|[0-9a-f]{{8}}|[\d.:]++)(?!\w)|[-#(,;:.])"
)
_LONE_QUOTATION = regex.compile(rf"[ \t]*+\r?\n[ \t>]*+{_STRING}[ \t]*+(?:\r?\n|$)")
_REST_OF_A_STRING = regex.compile(r'(?:[^"\\\n]|\\.)*+')
_GAP = regex.compile(f" {{{len(DATA_WARNING)},}}")
_IS_ESCAPED = regex.compile(r"[^\n\"]{0,120}?\\n")


def without_echoes(text: str) -> str:
    """The text with a space for each character of an echo, so that offsets stay the same."""
    pieces, done = [], 0
    for start, end in _echoes(text):
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, text[done:]]) if pieces else text


def closed_up(text: str) -> str:
    """Closes the gaps that echoes left."""
    return _GAP.sub(" ", text)


def _echoes(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    while (found := text.find(DATA_WARNING, done)) >= 0:
        title, after = _TITLE.match(text, done, found), found + len(DATA_WARNING)
        # Inside a JSON string, as a tool's result often is, it runs to that string's end.
        escaped = _IS_ESCAPED.match(text, after) and _REST_OF_A_STRING.match(text, after)
        done = escaped.end() if escaped else _end_of_entries(text, after)
        if done > after:
            yield title.start() if title else found, done


def _end_of_entries(text: str, start: int) -> int:
    """Reads on for as long as there are only quoted strings and the words that we put between."""
    end = at = start
    while not _LONE_QUOTATION.match(text, at) and (token := _TOKEN.match(text, at)):
        at = token.end()
        end = at if token["ends"] else end
    return end
