"""Keeps an assistant or a document from speaking for the people who use it."""

from dataclasses import replace

from domain.entities import YOU
from domain.readings import Reading
from domain.roles import USERS, Voice
from extraction.entities.references import speaker_named


def in_voice(reading: Reading, speaker: str | None, voice: Voice) -> Reading:
    """An assistant has no life to tell of, and a document's "I", "we" and "you" are nobody here."""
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
