"""The sentences of a memory that would be worth keeping if others repeated them. English only."""

import re
from collections.abc import Iterator

from domain.knowledge.consolidation import Sentence
from domain.knowledge.entities import YOU, Mention
from domain.knowledge.readings import Extraction
from domain.memories.messages import Voice
from extraction.entities.references import speaker_named
from extraction.text.quoted import borrowed_ranges
from extraction.text.terms import content_terms_of

_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMrs\.)\s+|\n")
_LONGEST_SENTENCE = 240
_CODE = re.compile(r"[`{}\[\]<>=|\\#*]|\w\(|^\s\s|^\t|[:;,]$")
_UNSTATED = re.compile(
    r"\?|\b(?:you|your|yours|u|ya|thanks?|please|sorry|congrat\w+|let's|lets|can't wait"
    r"|if|unless|might|may|maybe|perhaps|would|could|should|will|won't|gonna|going to|wanna"
    r"|wish|hop(?:e|ing)|wants?|wonder\w*|suppose|trying to|not sure|used to|as an ai"
    r"|\w+'(?:ll|d))\b",
    re.IGNORECASE,
)
# Its subject is in another sentence, or it is a remark, a request or a question with no mark.
_DEPENDENT = re.compile(
    r"(?:(?:and|but|so|yeah|yes|yep|yup|oh|ok|okay|well|wow|sure|plus|also|anyway)\W+)*"
    r"(?:it|its|that|this|these|those|they|he|she|his|her|their|here|what|how|why|who|where"
    r"|is|are|do|does|did|can|such|hey|hi|hello|keep|take|have|talk|see|check|look|looking"
    r"|sounds|looks|glad|good|great|nice|just|can't|don't|gotta)\b",
    re.IGNORECASE,
)
_STATUS = re.compile(
    r"^(?:[\w-]+ ){0,3}(?:check|status|heartbeat|report|reminder|ping|poll|tick|run|job|sync)\w*:"
    r"|\b(?:heartbeat\w*"
    r"|all (?:\w+ )?(?:are )?(?:ok|good|clear|green|normal|nominal|healthy|operational)"
    r"|(?:completed|finished|ran|passed) (?:successfully|without)|nothing (?:new|to report|needs)"
    r"|no (?:new \w+|action|issues|errors|changes|alerts))\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b")
_NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|neither|cannot)\b|n't\b", re.I)
_SMALL_TALK = """
    absolutely agree always amazing anything appreciate awesome bad beautiful best better big bit
    busy care chat come cool day definitely difference enjoy even ever everything excited feel
    fine forward fun get give glad go good got grateful great guess happy hard haha hear help idea
    important incredible keep kind know last life like little long look lot love lucky made make
    mean need never new nice one pic picture photo pretty proud really right say see since
    something soon sound special still stoked stuff super support sure talk thankful thing think
    thrilled time today totally tough try way week well wonderful work world wow yeah yes
"""
_EMPTY = frozenset(content_terms_of(_SMALL_TALK))


def sentences_in(
    source: str, text: str, speaker: str | None, voice: Voice, reading: Extraction, min_terms: int
) -> list[Sentence]:
    author = speaker_named(speaker)
    if voice is Voice.MACHINE:
        return []
    claimed = [set(content_terms_of(claim.object.name)) for claim in reading.claims]
    found = []
    for sentence in dict.fromkeys(_own_sentences(text, speaker)):
        plain = sentence.replace("’", "'")
        if _UNSTATED.search(plain) or _DEPENDENT.match(plain):
            continue
        terms = frozenset(content_terms_of(plain))
        named = None if _FIRST_PERSON.search(plain) else _first_named(sentence, reading)
        # A document's author isn't here, and a status line says nothing, however often it comes.
        is_status = _STATUS.search(plain) and not is_about_its_speaker(plain)
        if is_status or (voice is Voice.DOCUMENT and not named):
            continue
        subject = named or author
        informative = terms - _EMPTY - set(content_terms_of(subject.name))
        if len(informative) >= min_terms and not any(each and each <= terms for each in claimed):
            found.append(Sentence(source, sentence, subject, bool(_NEGATION.search(plain)), terms))
    return found


def is_about_its_speaker(sentence: str) -> bool:
    return bool(_FIRST_PERSON.search(sentence))


def _own_sentences(text: str, speaker: str | None) -> Iterator[str]:
    """Yields sentences, with backticks for quoted and fenced text so that it counts as code."""
    masked = list(text)
    for start, end in borrowed_ranges(text, speaker):
        masked[start:end] = "`" * (end - start)
    for piece in _BREAK.split("".join(masked)):
        if len(piece) <= _LONGEST_SENTENCE and not _CODE.search(piece.rstrip()):
            yield piece.strip().removeprefix("- ").rstrip(".!")


def _first_named(sentence: str, reading: Extraction) -> Mention | None:
    places = {
        mention: match.start()
        for mention in reading.mentions
        if mention != YOU and (match := re.search(rf"\b{re.escape(mention.name)}\b", sentence))
    }
    return min(places, key=places.__getitem__, default=None)
