"""Finds the parts of a text that aren't the speaker's own words, or aren't meant."""

import re
from collections.abc import Iterator

from domain.knowledge.aliases import is_first_name
from domain.memories.messages import MACHINES, USERS
from extraction.entities.common_words import is_common
from extraction.text.words import words

Range = tuple[int, int]

_FENCE = re.compile(r"```.*?(?:```|\Z)|^~~~.*?(?:^~~~|\Z)", re.DOTALL | re.MULTILINE)
_BLOCK_QUOTE = re.compile(r"^ {0,3}>.*", re.MULTILINE)
# Every repeat is bounded and stops at the next mark, so unclosed marks cost little.
_QUOTATION = re.compile(
    r'(?<!\w)"[^"\s][^"]{0,2000}"|“[^“”]{1,2000}”|„[^„“”]{1,2000}[“”]|«[^«»]{1,2000}»'
    r"|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,400}['’](?!\w)"
)
_MAIL = re.compile(
    r"^(?:-{2,20} ?(?:Original|Forwarded) message|Begin forwarded message"
    r"|On .{5,120} wrote:[ \t]*$(?!\s{1,4}>)"
    r"|(?:From|Subject): .{1,200}\n(?:To|Sent|Date|Cc|From|Subject): "
    r"|Dear \w.{0,40},[ \t]*$|(?<=\n)(?:Hi|Hello|Hey)\b[\w .]{0,40},[ \t\r]*$)",
    re.MULTILINE | re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"\b(?:wrote|writes|said|says|reads|replied|texted|posted|(?:sent|forwarded|pasted)"
    r"|(?:this|the following|an?|the|his|her|their) (?:e-?mail|message|letter|excerpt|transcript))"
    r"\b[^:.!?\n]{0,40}:(?=\s)",
    re.IGNORECASE,
)
_HANDED_OVER = re.compile(
    r"\b(?:proofread|translate|summari[sz]e|rewrite|rephrase|reword|paraphrase|polish|shorten"
    r"|(?:reply|respond) to|(?:fix|check|correct) (?:the |my )?(?:grammar|spelling|typos|wording))"
    r"\b(?=[^\n]{0,60}\b(?:this|these|following|below|\w+['’]s)\b)[^\n:]{0,100}(?::\s|\n)",
    re.IGNORECASE,
)
_MAKE_BELIEVE = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:ok|okay|now|so|please|hey),? ){0,2}(?:"
    r"(?:let['’]?s|can we|shall we|we(?:['’]re| are) going to) (?:do a |play a |start a )?"
    r"(?:role[- ]?play|pretend|imagine|say I|play a game)|role[- ]?play\b|pretend\b"
    r"|(?:imagine|suppose) (?:that |for a \w+ )?(?:I|we|you)\b"
    r"|(?:in|for) (?:this|our|the following) (?:game|story|scenario|role[- ]?play|scene|campaign)"
    r"|(?:speaking )?in character\b|(?:write|continue|tell me) (?:me )?(?:an?|this|the) "
    r"(?:\w+ )?(?:story|poem|monologue|scene|song))",
    re.IGNORECASE | re.MULTILINE,
)
_JEST = re.compile(r"\b(?:(?:just|only|I['’]m) (?:kidding|joking)|j/?k)\b|(?<=\s)/s\b", re.I)
_SENTENCE_START = re.compile(r"(?s:.*)(?:[.!?]\s+|\n)(?=\W*\w)")
_LONGEST_JEST = 300
_TURN = re.compile(
    r"^(?:[\[(]?[\d:/., -]{4,20}(?:[AP]M)?[\])]? ?(?:- )?)?\**(?P<name>[^\W\d_][\w'’-]{1,20}"
    r"(?: [A-Z][\w'’-]{0,20}){0,2})\**(?: [\[(][^\n\])]{1,20}[\])])?:\** (?P<said>.*)",
    re.MULTILINE,
)
_ONESELF = re.compile(r"\b(?:I|my|me|we|our|you|your)\b", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_VISIBLE = re.compile(r"\S")
_WORD = re.compile(r"[^\W\d_]+")
_PERSONAL = words("i my we our you he she")
_TITLE_WORDS = words("a an and at for in of on s the to")


def own_ranges(text: str, speaker: str | None = None) -> list[Range]:
    edges = [0, *(edge for span in borrowed_ranges(text, speaker) for edge in span), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def borrowed_ranges(text: str, speaker: str | None = None) -> list[Range]:
    """The sorted, disjoint ranges of a memory that are quoted or pasted. Takes linear time."""
    fences = [match.span() for match in _FENCE.finditer(text)]
    # A mark inside a fence must not pair with one outside.
    prose = _FENCE.sub(lambda match: "`" * len(match[0]), text)
    ranges = [
        *fences,
        *(match.span() for match in _BLOCK_QUOTE.finditer(prose)),
        *(match.span() for match in _QUOTATION.finditer(prose) if _is_clause(match[0])),
        *_introduced(prose),
        *_others_turns(prose, speaker),
        *map(_jest, _JEST.finditer(prose)),
    ]
    # Each of these runs to the end of the text.
    openings = filter(None, (_MAIL.search(prose), _MAKE_BELIEVE.search(prose)))
    ranges += [(opening.start(), len(text)) for opening in openings]
    if request := _HANDED_OVER.search(prose):
        ranges.append((request.end(), len(text)))
    return _merged(ranges)


def _others_turns(text: str, speaker: str | None) -> list[Range]:
    """The lines of a pasted chat, but for the speaker's. "Note:" and "Staging:" are no names."""
    own = {"me", (speaker or "").casefold()} | USERS
    turns = [each for each in _TURN.finditer(text) if each["name"].casefold() not in own]
    named = [each for each in turns if _is_a_name(each["name"])]
    personal = [each for each in named if _ONESELF.search(each["said"])]
    is_chat = len({each["name"] for each in named}) > 1 or any(
        is_first_name(name := each["name"].split()[0].lower()) or name in MACHINES
        for each in personal
    )
    return [each.span("said") for each in personal if is_chat]


def _is_a_name(label: str) -> bool:
    first = label.split()[0]
    return first.lower() in MACHINES or (first.istitle() and not is_common(first))


def _jest(marker: re.Match[str]) -> Range:
    """The sentence that "just kidding" ends, or the one before it."""
    low = max(0, marker.start() - _LONGEST_JEST)
    before = _SENTENCE_START.match(marker.string, low, marker.start())
    return before.end() if before else low, marker.end()


def _is_clause(quotation: str) -> bool:
    """Whether a quotation is a clause, and not a title or a term that the speaker is using."""
    words = _WORD.findall(quotation)
    plain = [word for word in words if word.islower() and word not in _TITLE_WORDS]
    if not plain:
        return len(words) > 10
    personal = any(word.lower() in _PERSONAL for word in words)
    return len(words) >= 4 or personal or (len(words) == 3 and words[0][0].isupper())


def _introduced(text: str) -> Iterator[Range]:
    """What follows "Ana wrote:": its paragraph, or all the rest if it starts on a new line."""
    position = 0
    while match := _INTRODUCTION.search(text, position):
        position = match.end()
        first = _VISIBLE.search(text, position)
        if first is None or first[0] in '>"“„«`':
            continue  # It has marks of its own, which say where it ends.
        is_block = "\n" in text[position : first.start()]
        blank = None if is_block else _BLANK_LINE.search(text, position)
        position = blank.start() if blank else len(text)
        yield first.start(), position


def _merged(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
