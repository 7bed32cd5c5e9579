"""The fault harness's checker catches each kind of violation, and allows what is in doubt."""

from dataclasses import replace

import pytest

from benchmarks.faults.checker import WAYS_IN, Violation, check
from benchmarks.faults.clients import DISCONNECTED
from benchmarks.faults.history import Action, Call, History, Note, Write
from benchmarks.faults.injection import KINDS, Fault, schedule
from benchmarks.faults.survey import Stored, Survey
from benchmarks.faults.trial import Trial

A, B, REVISED = Note(1), Note(2), Note(1, revision=2)
BATCH = Write(Action.REMEMBER, "s", [A, B], tries=2, acknowledged=True, ids=["1", "2"])
UPDATE = Write(Action.UPDATE, "s", [REVISED], tries=1, acknowledged=True)
ERASE = Write(Action.ERASE, "s", [A, B], tries=1, acknowledged=True)
WITHOUT_IDS = replace(BATCH, repeatable=False)


def in_doubt(write):
    return replace(write, acknowledged=False, ids=[])


def stored(note, **changes):
    return replace(Stored(str(note.number), note.text, note.revision), **changes)


def violations(writes, memories, **found):
    listed = [stored(each) if isinstance(each, Note) else each for each in memories]
    everywhere = {way: {memory.id for memory in listed} for way in WAYS_IN}
    return {violation.name for violation, _ in check(writes, Survey(listed, everywhere | found))}


AGAIN = [stored(A, id="3"), stored(B, id="4")]
CASES = [
    ([BATCH], [A, B], ""),
    ([BATCH], [], "LOST"),
    ([BATCH], [A], "LOST TORN"),
    ([BATCH], AGAIN, "LOST"),
    ([BATCH], [A, B, *AGAIN], "DOUBLED"),
    ([BATCH], [A, B, Note(3)], "UNWRITTEN"),
    ([WITHOUT_IDS], [A, B, *AGAIN], ""),
    ([WITHOUT_IDS], [A, B, AGAIN[0]], "TORN"),
    ([replace(WITHOUT_IDS, tries=1)], [A, B, *AGAIN], "DOUBLED"),
    ([in_doubt(BATCH)], [], ""),
    ([in_doubt(BATCH)], [A, B], ""),
    ([in_doubt(BATCH)], [B], "TORN"),
    ([BATCH, UPDATE], [REVISED, B], ""),
    ([BATCH, UPDATE], [A, B], "LOST"),
    ([BATCH, UPDATE], [stored(REVISED, revision=3), B], "DOUBLED"),
    ([BATCH, UPDATE], [stored(REVISED, revision=1), B], "LOST TORN"),
    ([BATCH, in_doubt(UPDATE)], [A, B], ""),
    ([BATCH, in_doubt(UPDATE)], [REVISED, B], ""),
    ([BATCH, in_doubt(UPDATE)], [B], "LOST TORN"),
    ([BATCH, ERASE], [], ""),
    ([BATCH, ERASE], [A, B], "BACK"),
    ([BATCH, replace(ERASE, notes=[A])], [B], ""),
    ([BATCH, in_doubt(ERASE)], [], ""),
    ([BATCH, in_doubt(ERASE)], [A, B], ""),
    ([BATCH, in_doubt(ERASE)], [A], "TORN"),
    ([BATCH, UPDATE, in_doubt(ERASE)], [A, B], "LOST"),
]


@pytest.mark.parametrize(("writes", "memories", "expected"), CASES)
def test_the_store_against_the_history(writes, memories, expected):
    assert violations(writes, memories) == set(expected.split())


@pytest.mark.parametrize("way", WAYS_IN)
def test_each_way_in_counts(way):
    assert violations([BATCH], [A, B], **{way: {"1"}}) == {Violation.UNFINDABLE.name}
    assert violations([BATCH, ERASE], [], **{way: {"1"}}) == {Violation.BACK.name}


def test_only_a_fault_excuses_an_error():
    history = History()
    excused = [Call(9, 11, "UNAVAILABLE"), Call(31, 32, DISCONNECTED), Call(1, 2, None)]
    wrong = [Call(1, 2, "UNAVAILABLE"), Call(11, 12, "INTERNAL"), Call(11, 12, DISCONNECTED)]
    history.calls = excused + wrong
    faults = [Fault("kill_neo4j", 10, 11, 20, 0), Fault("kill_owner", 30, 31, 40, 0)]
    assert Trial(history, faults, []).wrong_errors == wrong


def test_a_schedule_follows_its_seed_and_has_every_kind():
    assert schedule(50, seed=1) == schedule(50, seed=1) != schedule(50, seed=2)
    assert sorted(schedule(len(KINDS), seed=1)) == sorted(KINDS)
