"""Who can replace whose statements, and how the judge is told who said what."""

import re
from typing import Protocol

from domain.memories.messages import DEFAULT_SPEAKER, USERS, Voice
from extraction.text.names import key_of

ANOTHER_SPEAKER = "Someone else: "
_ONESELF = re.compile(r"\b(?:I|i(?= |['’])|[Ii]m|[Ii]ve|[Mm]y|[Mm]e|[Mm]ine|[Mm]yself)\b")
_ONES_GROUP = re.compile(r"\b(?:we|our|ours|us|(?:the )?user)\b", re.IGNORECASE)
_THE_LISTENER = re.compile(r"\b(?:you|your|yours)\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(
    r"\b(?:I|i(?= |['’]))(['’]m| am|['’]ve| have| don['’]t)?\b|\b([Mm]y|me)\b"
)
_THIRD_PERSON = {"m": " is", "am": " is", "ve": " has", "have": " has", "t": " doesn't"}


class SpokenSentence(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def speaker(self) -> str | None: ...
    @property
    def voice(self) -> Voice: ...
    @property
    def instructs(self) -> bool: ...


def may_replace(earlier: SpokenSentence, later: SpokenSentence) -> bool:
    """Whether the speakers allow it: one person's "I" says nothing of another's."""
    if later.voice is not Voice.PERSON:
        if earlier.instructs:
            return False
        if earlier.voice is later.voice:
            # A document is revised, and its date says little of when it was true.
            return later.voice is Voice.MACHINE
        personal = any(each.search(earlier.text) for each in (_ONESELF, _ONES_GROUP))
        if earlier.voice is Voice.PERSON and (personal or _is_about(later, earlier.speaker)):
            return False
        return not _THE_LISTENER.search(later.text)
    if earlier.voice is not Voice.PERSON or _same_speaker(earlier, later):
        return True
    return not _ONESELF.search(earlier.text) or _is_about(later, earlier.speaker)


def as_read(earlier: SpokenSentence, later: SpokenSentence) -> tuple[str, str]:
    """The two texts for the judge. Between two speakers, each "I" becomes a name."""
    if _same_speaker(earlier, later):
        return earlier.text, later.text
    return in_third_person(earlier), ANOTHER_SPEAKER + in_third_person(later)


def in_third_person(spoken: SpokenSentence) -> str:
    """Puts the speaker's name in place of "I". Most verbs keep their form."""
    name = "The author" if spoken.voice is Voice.DOCUMENT else _name(spoken.speaker)

    def reworded(found: re.Match[str]) -> str:
        if found[2]:
            return name if found[2] == "me" else f"{name}'s"
        return name + _THIRD_PERSON.get(re.split("['’ ]", found[1] or "")[-1], "")

    return _FIRST_PERSON.sub(reworded, spoken.text)


def _name(speaker: str | None) -> str:
    name = (speaker or "").strip()[:60]
    return DEFAULT_SPEAKER.title() if not name or name.lower() in USERS else name


def _same_speaker(one: SpokenSentence, other: SpokenSentence) -> bool:
    return one.voice is other.voice and key_of(_name(one.speaker)) == key_of(_name(other.speaker))


def _is_about(spoken: SpokenSentence, person: str | None) -> bool:
    """Whether it names the person, and not just to address them."""
    name = re.escape(_name(person).split()[0])
    addressed = rf"(?:^|\b(?:hey|hi|hello|thanks|wow|oh),? |, ){name}(?=[,!.?]|$| I\b| -)"
    text = re.sub(addressed, "", spoken.text, flags=re.IGNORECASE)
    return bool(re.search(rf"(?<!\w){name}(?!\w)", text, re.IGNORECASE))
