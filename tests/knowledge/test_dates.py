import time
from datetime import date, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.hostile import examples

WEDNESDAY = "2024-03-13T12:00:00+00:00"
WORDS = """
    the this last next past of in on from to between and before after ago since until early mid
    end first second 3rd 31st 0th twenty one a few couple 0 1 2 12 29 31 9999 1999 2024 '99 2/29
    0/0 13/13/13 2024-02-30 9999-12-31 20240101 may March Feb winter Friday sat day days night
    week weeks weekend workweek business fortnight month quarter year years decade century half Q4
    today tomorrow yesterday now easter christmas I we went will have been for every if - , . ? : (
"""
PHRASES = st.lists(st.sampled_from([*WORDS.split(), "\n", "\n\n- "]), max_size=14).map(" ".join)
ZONES = st.sampled_from([timezone(timedelta(hours=hours)) for hours in (-12, 0, 14)])
EDGES = ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "9999-12-30T00:00:00+00:00"]
TIMES = st.sampled_from(EDGES) | st.datetimes(timezones=ZONES).map(lambda at: at.isoformat())


def spans(reading):
    return [(each.span.start.isoformat(), each.span.days) for each in reading.dates]


@pytest.mark.parametrize(
    ("text", "start", "days"),
    [
        ("The lease began on 3 June 2021.", "2021-06-03", 1),
        ("The lease began on June 3rd, 2021.", "2021-06-03", 1),
        ("She was born on the twelfth of May nineteen ninety four.", "1994-05-12", 1),
        ("The backup ran at 2023-11-05T04:30:00Z.", "2023-11-05", 1),
        ("The invoice is dated 25/4/2023.", "2023-04-25", 1),
        ("The invoice is dated 4.5.2023.", "2023-05-04", 1),
        ("We have the cabin for 4 nights from 2 May.", "2024-05-02", 4),
        ("Sales fell in the week ending 3 March.", "2024-02-26", 7),
        ("The pool is shut for the rest of March.", "2024-03-13", 19),
        ("The vote is on the Monday after Easter.", "2024-04-01", 1),
        ("The parcel came two Fridays ago.", "2024-03-01", 1),
        ("This time last week I was ill.", "2024-03-06", 1),
        ("c u 2moro", "2024-03-14", 1),
        ("The parcel came last night.", "2024-03-12", 1),
        ("The parcel came the day before yesterday.", "2024-03-11", 1),
        ("The parcel came two weeks ago.", "2024-02-28", 1),
        ("The parcel came a few days ago.", "2024-03-09", 3),
        ("The parcel came two months ago.", "2024-01-01", 31),
        ("The parcel came about three years ago.", "2021-01-01", 365),
        ("We sailed last Monday.", "2024-03-11", 1),
        ("We sailed last weekend.", "2024-03-09", 2),
        ("We sailed last week.", "2024-03-04", 7),
        ("We sailed last summer.", "2023-06-01", 92),
        ("We sailed in the winter of 2019.", "2019-12-01", 91),
        ("We sailed in the 1990s.", "1990-01-01", 3652),
        ("We sail next Friday.", "2024-03-22", 1),
        ("We sail next week on Tuesday.", "2024-03-19", 1),
        ("We sail three business days from tomorrow.", "2024-03-19", 1),
        ("We sail in the first week of June.", "2024-06-03", 7),
        ("We sail on the second Sunday of next month.", "2024-04-14", 1),
        ("We sail on 12 August (Monday).", "2024-08-12", 1),
        ("We sail at the end of April.", "2024-04-21", 10),
        ("We sail in Q3 2025.", "2025-07-01", 92),
        ("We sail on Good Friday.", "2024-03-29", 1),
        ("The shop is shut May 3-7.", "2024-05-03", 5),
        ("The shop is shut between 3 and 7 May.", "2024-05-03", 5),
        ("The shop was shut from November to February 2021.", "2020-11-01", 120),
        ("The shop will be shut from Friday to Monday.", "2024-03-15", 4),
    ],
)
def test_an_expression_has_its_own_width(read, text, start, days):
    assert spans(read(text, at=WEDNESDAY)) == [(start, days)]


@pytest.mark.parametrize(
    ("words", "past", "future"),
    [
        ("on Friday", "2024-03-08", "2024-03-15"),
        ("in May", "2023-05-01", "2024-05-01"),
        ("on the 20th", "2024-02-20", "2024-03-20"),
        ("on January 9", "2024-01-09", "2025-01-09"),
        ("over the weekend", "2024-03-09", "2024-03-16"),
    ],
)
def test_the_tense_chooses_between_readings(read, words, past, future):
    assert spans(read(f"I visited Oslo {words}.", at=WEDNESDAY))[0][0] == past
    assert spans(read(f"I will visit Oslo {words}.", at=WEDNESDAY))[0][0] == future


def test_a_booking_looks_ahead(read):
    assert spans(read("I booked a table for Friday.", at=WEDNESDAY)) == [("2024-03-15", 1)]


def test_a_rescheduling_is_two_dates(read):
    reading = read("We moved the review from March 15 to March 20.", at=WEDNESDAY)
    assert spans(reading) == [("2024-03-15", 1), ("2024-03-20", 1)]


@pytest.mark.parametrize("at", ["2024-03-01T00:10:00+13:00", "2024-03-01T23:50:00-11:00"])
def test_yesterday_is_the_speakers_own(read, at):
    assert spans(read("I renewed my passport yesterday", at=at)) == [("2024-02-29", 1)]


def test_a_mention_keeps_its_words_and_place(read):
    text = "İpek left Last Friday and returns tomorrow."
    found = [(each.text, each.offset) for each in read(text).dates]
    assert found == [(words, text.index(words)) for words in ("Last Friday", "tomorrow")]


@pytest.mark.parametrize(
    "text",
    [
        "The SSH tunnel uses port 2022",
        "May we reuse port 2022?",
        "Upgrade to version 1.2.2020.",
        "The service runs on 3.11.",
        "See CVE-2021-1234.",
        "Order 20240105 has shipped.",
        "The buffer is read in 2048 bytes.",
        "Add 1/2 cup of flour.",
        "The share fell from 3/4 to 1/2.",
        "Support is open 24/7.",
        "These 2 may fail.",
        "We march 10 miles a day.",
        "I talked to June.",
        "I sat in the sun.",
        "We wrote it in Spring Boot.",
        "I live on the 4th floor.",
        "I wrote it in two weeks.",
        "We bought a Christmas tree.",
        "I swim every Monday and Thursday.",
        "It is due on 2023-02-30.",
        "Run this:\n```\nbackup --since 2023-11-05 # yesterday\n```",
    ],
)
def test_lookalikes_are_not_dates(read, text):
    assert spans(read(text)) == []


@examples(150)
@given(text=PHRASES | st.text(max_size=40), at=TIMES)
def test_no_text_or_time_raises(read, text, at):
    reading = read(text, at=at)
    assert all(date.min <= each.span.start < each.span.end for each in reading.dates)
    assert all(each.when.days > 0 and each.text for each in reading.occurrences)


@pytest.mark.parametrize("piece", ["the end of ", "1/", "May to ", "twenty "])
def test_repetition_does_not_blow_up(read, piece):
    started = time.process_time()
    read(piece * 500)
    assert time.process_time() - started < 10
