"""Holds the history against the store. A write that wasn't acknowledged may or may not be there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum

from benchmarks.faults.history import Action, Write
from benchmarks.faults.survey import Stored, Survey

WAYS_IN = ("id", "keyword", "vector")


class Violation(Enum):
    LOST = "lost"
    DOUBLED = "doubled"
    TORN = "torn"
    BACK = "back after erasure"
    UNFINDABLE = "unfindable"
    UNWRITTEN = "never written"


Finding = tuple[Violation, str]


def check(writes: Sequence[Write], survey: Survey) -> list[Finding]:
    notes = {note.text: note for write in writes for note in write.notes}
    lives: dict[int, list[Write]] = defaultdict(list)
    copies: dict[int, list[Stored]] = defaultdict(list)
    findings: list[Finding] = []
    for write in writes:
        for note in write.notes:
            lives[note.number].append(write)
    for memory in survey.listed:
        if memory.text not in notes:
            findings.append((Violation.UNWRITTEN, str(memory)))
            continue
        note = notes[memory.text]
        copies[note.number].append(memory)
        if memory.revision != note.revision:
            wrong = Violation.DOUBLED if memory.revision > note.revision else Violation.TORN
            findings.append((wrong, f"{memory} should be at revision {note.revision}"))
        # A write without an id that was sent again leaves copies, which are one hit of a search.
        same = {each.id for each in survey.listed if each.text == memory.text}
        wanted = {way: {memory.id} if way == "id" else same for way in WAYS_IN}
        missed = [way for way in WAYS_IN if wanted[way].isdisjoint(survey.found[way])]
        findings += [(Violation.UNFINDABLE, f"{memory} by {way}") for way in missed]
    for number, life in lives.items():
        for violation in _of_memory(number, life, copies[number], survey):
            findings.append((violation, f"note {number}: {copies[number]} after {life}"))
    erased = {number for number, life in lives.items() if life[-1].action is Action.ERASE}
    for write in writes:
        numbers = {note.number for note in write.notes}
        together = numbers if write.action is Action.ERASE else numbers - erased
        if len({len(copies[number]) for number in together}) > 1:
            findings.append((Violation.TORN, str(write)))
    return findings


def _of_memory(
    number: int, life: Sequence[Write], copies: Sequence[Stored], survey: Survey
) -> Iterator[Violation]:
    """Only the last write of a life can be in doubt, since its client then lets it be."""
    birth, last = life[0], life[-1]
    id = dict(zip((note.number for note in birth.notes), birth.ids, strict=False)).get(number)
    if len(copies) > (1 if birth.repeatable else birth.tries):
        yield Violation.DOUBLED
    if last.action is Action.ERASE and last.acknowledged:
        if copies or any(id in found for found in survey.found.values()):
            yield Violation.BACK
    elif birth.acknowledged and (copies or last.action is not Action.ERASE):
        promised = 1 + sum(each.acknowledged for each in life if each.action is Action.UPDATE)
        if not any(copy.id == id and copy.revision >= promised for copy in copies):
            yield Violation.LOST
