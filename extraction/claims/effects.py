"""What something does for the speaker: "Painting calms me", "Chess is my way to unwind".

There are many ways to say it and the parser garbles most, so the words after the verb decide.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from extraction.claims.findings import ClaimPart, SubjectAndPart
from extraction.claims.phrases import Phrase, Phrases
from extraction.claims.pronouns import topic_of
from extraction.claims.verb_forms import VerbForm, is_negated, subject_word_of, tense_of
from extraction.claims.words import PASTIMES, PEOPLE, PETS
from extraction.entities.references import speaker_of
from extraction.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_GAP = r"(?: \S+){0,4}?"
_GLAD = (
    "joy|happy|happiness|peace|peaceful|fulfill?ment|fulfilled|pleasure|alive|calm|relaxed|free"
    "|smile|comfort|purpose|energy|satisfaction|good|great|content|serenity|tranquility|laugh"
    "|freedom|relief"
)
_COMFORTS = (
    r"escape|outlet|refuge|sanctuary|passion|therapy|happy place|stress.\w+|go-to|lifesaver"
    "|haven|solace|joy|comfort|release|fave?s?"
)
_CUES = {
    "motivated_by": (
        r"(?:motivate|inspire|drive|push|encourage) (?:me|us)\b(?! crazy| nuts| mad| to| home)",
        r"(?:motivate|inspire) me\b",
        r"keep me (?:going|motivated|inspired|focused)",
        rf"be(?: what)?{_GAP} (?:inspiration|motivation|motivator)s? (?:to|for) me",
        r"be what (?:keeps me going|(?:drives|motivates|inspires) me)",
        rf"(?:give me|be my){_GAP} (?:strength|motivation|inspiration|motivator)",
        r"(?:fuel|spark|fire up|boost) my (?:creativity|imagination)",
    ),
    "helped_by": (
        r"(?:help|calm|relax|support|ground|soothe|center|centre) (?:me|us)\b",
        r"(?:clear|calm|ease|quiet|help|help with|help clear) my\b",
        r"keep me (?:at peace|grounded|sane|calm|fit|centered|balanced|healthy|active|on track)",
        rf"be{_GAP} (?:there for me|my rock|my (?:\w+ )?support|supportive|help (?:to|for) me)",
        r"(?:have|get) my back",
        r"(?:get|carry|pull|see) me through|keep me (?:company|organi[sz]ed|in shape|busy)",
        rf"give me{_GAP} (?:courage|confidence|hope|clarity|perspective|balance|outlet|way to)",
        r"(?:allow|let) me (?!down|know)",
    ),
    "interested_in": (
        r"(?:fascinate|interest|intrigue) me\b",
        rf"be{_GAP} (?:interesting|fascinating) to me",
    ),
    "values": (
        rf"mean{_GAP} to me",
        rf"be{_GAP} (?:important|everything|essential|special|a must|vital){_GAP} (?:to|for) me",
        rf"(?:be|play){_GAP} (?:big|huge|major|key) (?:part|role|deal) (?:of|in|for|to) (?:me|my)",
        r"matter(?: \S+){0,2} to me",
        rf"be{_GAP} (?:part|role) (?:of|in) (?:my life|who i am|my identity)",
        rf"(?:be|hold|have){_GAP} (?:to|in) my heart",
        r"be my (?:\w+ )?(?:priority|world|life|everything)\b",
    ),
    "likes": (
        rf"(?:bring|give|make|fill) (?:me|us){_GAP} (?:{_GLAD})\b",
        rf"bring{_GAP} (?:{_GLAD}) (?:to|into) my",
        r"speak to me",
        r"(?:put|get) me in(?:to)? a (?:good|great|better|happy) mood",
        r"(?:cheer|lift|pump|perk) me up|(?:energize|energise|refresh|recharge|excite|amaze) me\b",
        r"(?:lift|brighten|boost|light up) my (?:day|mood|spirit|life)",
        r"take me (?:away|to (?:an)?other)",
        rf"be{_GAP} source of (?:{_GLAD})",
        r"be my (?:\w+ ){0,2}(?:chill|me|happy|quiet|down) ?time",
        rf"be{_GAP} (?:{_COMFORTS}|favou?rite|hobby|love) (?:of mine|for me)",
        rf"be(?: \S+){{0,2}} my(?: \S+){{0,2}} (?:{_COMFORTS}|way (?:to|of))\b",
        rf"be{_GAP}{_GAP} way (?:for me|(?:to|of){_GAP} (?:my|myself|me)\b)",
        r"be how i\b",
    ),
}
_PATTERNS = [(name, re.compile("|".join(cues))) for name, cues in _CUES.items()]
_ENJOYED = re.compile(
    r"be (?:so|really|super|very|such a) (?:relaxing|calming|therapeutic|rewarding|fulfilling)"
)
_LONGEST_CUE = 12
_DEAR = PASTIMES | PEOPLE | PETS | words("family community nature")
_FOUND = re.compile(r"I find \w+ (?:so |really |very )?(?:relax|calm|reward|fulfill|sooth)ing")
_UNDER_WAY = re.compile(r"(?:Learning|Studying) [A-Z]\w+ (?:has been|is going) ")
_FONDNESS = re.compile(r"(?:(?:really|just|absolutely|still) )?(?:love|enjoy|adore) $", re.I)


def effects_on_speaker(verb: "Token", phrases: Phrases) -> Iterator[SubjectAndPart]:
    cause, tense = subject_word_of(verb), tense_of(verb)
    if cause is None or tense is None or tense is VerbForm.ABLE or is_negated(verb):
        return
    if tense is VerbForm.PAST and (verb.lemma_ != "help" or cause.lower_ not in PASTIMES):
        return
    rest = verb.doc[verb.i + 1 : min(verb.sent.end, verb.i + _LONGEST_CUE)]
    lemma = "be" if verb.lemma_ == "become" else verb.lemma_
    said = re.split(r"[,;.!]| - | but | not | never ", f"{lemma} {rest.text}".lower())[0]
    predicate = predicate_of_effect(said)
    if predicate is None and _is_enjoyed(cause, said, verb.sent):
        predicate = "likes"
    if predicate is None or (verb.dep_ == "relcl" and cause.tag_ != "WDT"):
        return
    for phrase in phrases.around(verb.head if verb.dep_ == "relcl" else cause):
        is_theirs = "supportive" in said and phrase.determiner != "my"
        if _lasts(phrase, predicate) and not is_theirs:
            yield speaker_of(phrases.utterance), ClaimPart(predicate, phrase)


def predicate_of_effect(said: str) -> str | None:
    """`said` begins with a verb's lemma."""
    return next((name for name, pattern in _PATTERNS if pattern.match(said)), None)


def _is_enjoyed(cause: "Token", said: str, sentence: "Span") -> bool:
    """ "Knitting is so calming" is said by who knits."""
    if not _ENJOYED.match(said) or any(t.lower_ in ("you", "your") for t in sentence):
        return False
    return (topic_of(cause) or cause).lower_ in PASTIMES


def _lasts(cause: Phrase, predicate: str) -> bool:
    """ "The call helped me" is about one call."""
    if cause.determiner in ("", "my", "our") or cause.noun in _DEAR:
        return True
    return predicate in ("values", "interested_in") and cause.determiner == "the"


def remarks(sentence: "Span", phrases: Phrases) -> Iterator[SubjectAndPart]:
    """Short remarks that the parser garbles: "Love hiking!", "Learning Dutch has been hard"."""
    speaker = speaker_of(phrases.utterance)
    if _UNDER_WAY.match(sentence.text) and len(sentence) > 3:
        yield speaker, ClaimPart("studies", Phrase(sentence[1:2], sentence[1]))
    if _FOUND.match(sentence.text) and sentence[2].lower_ in PASTIMES:
        yield speaker, ClaimPart("likes", Phrase(sentence[2:3], sentence[2]))
    for token in sentence[1:3]:
        lead = sentence.doc[sentence.start : token.i].text_with_ws
        is_wish = lead.lower() == "enjoy "
        if token.lower_ in PASTIMES and _FONDNESS.match(lead) and not is_wish:
            for phrase in phrases.around(token):
                whole = phrase.span.doc[max(token.i, phrase.span.start) : phrase.span.end]
                yield speaker, ClaimPart("likes", phrase._replace(span=whole))
