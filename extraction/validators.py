"""What vetoes a reading: the voice that spoke it, and plug-ins."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import entry_points

from domain.core.errors import SetupError
from domain.knowledge.claims import Claim
from domain.knowledge.dates import DateMention, Occurrence
from domain.knowledge.entities import YOU, Mention
from domain.knowledge.readings import Extraction
from domain.memories.messages import USERS, Voice
from extraction.entities.references import speaker_named

ENTRY_POINT_GROUP = "synaptome.validators"

Extracted = Mention | DateMention | Claim | Occurrence
Validator = Callable[[Extracted, str], bool]
"""Given an item and the passage that it came from, says whether to keep it."""


def in_voice(reading: Extraction, speaker: str | None, voice: Voice) -> Extraction:
    """Drops what the voice can't tell: an assistant has no life, and a document's "I" is nobody."""
    if voice is Voice.PERSON:
        return reading
    present = {speaker_named(speaker).key, YOU.key, *USERS}
    claims = tuple(
        replace(claim, hearsay=True)
        for claim in reading.claims
        if present.isdisjoint((claim.subject.key, claim.object.key))
    )
    if voice is Voice.MACHINE:
        present = {YOU.key, *USERS}
    occurrences = tuple(
        replace(each, participants=tuple(p for p in each.participants if p.key not in present))
        for each in reading.occurrences
    )
    mentions = tuple(m for m in reading.mentions if voice is Voice.MACHINE or m.key not in present)
    return replace(reading, mentions=mentions, claims=claims, occurrences=occurrences)


def installed_validators() -> list[Validator]:
    validators = []
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            validators.append(entry.load())
        except Exception as error:
            raise SetupError(
                f"The validator {entry.name} doesn't load: {error}. Mend or uninstall it."
            ) from error
    return validators


def vetted(reading: Extraction, text: str, validators: Sequence[Validator]) -> Extraction:
    """What speaks of a vetoed entity goes with it."""
    if not validators:
        return reading

    def kept(item: Extracted) -> bool:
        return all(validator(item, text) for validator in validators)

    vetoed = {mention.key for mention in reading.named if not kept(mention)}
    return Extraction(
        mentions=tuple(mention for mention in reading.mentions if mention.key not in vetoed),
        dates=tuple(filter(kept, reading.dates)),
        claims=tuple(
            claim
            for claim in reading.claims
            if vetoed.isdisjoint([claim.subject.key, claim.object.key]) and kept(claim)
        ),
        occurrences=tuple(
            each
            for each in reading.occurrences
            if vetoed.isdisjoint(mention.key for mention in each.participants) and kept(each)
        ),
    )
