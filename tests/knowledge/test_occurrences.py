import pytest

from domain.knowledge.dates import TemporalFactType
from domain.knowledge.entities import YOU
from domain.recall.questions import DatedAnswer, answer_scores

WEDNESDAY = "2024-03-13T12:00:00+00:00"


@pytest.fixture
def events(read):
    return lambda text, speaker="Tove": read(text, speaker, WEDNESDAY).occurrences


@pytest.mark.parametrize(
    ("text", "kind", "start", "dated"),
    [
        ("I renewed my passport yesterday.", "occurred", "2024-03-12", True),
        ("Bruno graduated in 2015.", "historical", "2015-01-01", True),
        ("I've worked at Fernbank for three years.", "historical", "2021-01-01", True),
        ("The launch is on Friday.", "planned", "2024-03-15", True),
        ("I'm flying to Lima next month.", "planned", "2024-04-01", True),
        ("Went hiking at Mount Si on Saturday with Max", "occurred", "2024-03-09", True),
        ("deployed v2 on thursday", "occurred", "2024-03-07", True),
        ("I have a test on Monday", "planned", "2024-03-18", True),
        ("Renew the passport by 3 May", "planned", "2024-05-03", True),
        ("I adopted a cat.", "occurred", "2024-03-13", False),
        ("The deploy failed.", "occurred", "2024-03-13", False),
        ("I'm moving to Porto.", "planned", "2024-03-13", False),
        ("I plan to run a marathon.", "planned", "2024-03-13", False),
        ("I swim every Tuesday.", "recurring", "2024-03-13", False),
        ("We have a standup on Mondays.", "recurring", "2024-03-13", False),
    ],
)
def test_an_event_has_a_type_and_a_time(events, text, kind, start, dated):
    (event,) = events(text)
    assert (event.type.value, event.when.start.isoformat(), event.dated) == (kind, start, dated)
    assert event.text == text


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("My dentist appointment is on April 8 at 3pm", "15:00:00"),
        ("The interview is on Friday at half past two", "14:30:00"),
        ("I fly to Oslo tomorrow at 06:15", "06:15:00"),
        ("We moved Friday's call from 2pm to 4pm", "16:00:00"),
        ("I preached on John 3:16", "None"),
    ],
)
def test_an_event_has_the_time_of_day_that_was_told(events, text, time):
    assert [str(event.time) for event in events(text)] == [time]


def test_new_years_eve_is_not_history_the_day_after(read):
    (event,) = read("I baked a cake yesterday.", at="2024-01-01T09:00:00+00:00").occurrences
    assert event.type is TemporalFactType.OCCURRED


def test_each_clause_has_its_own_date(events):
    found = events("I flew to Oslo on Monday, and I will sail to Bergen on Friday.")
    assert [(each.when.start.day, each.type.value) for each in found] == [
        (11, "occurred"),
        (15, "planned"),
    ]
    assert found[0].text == "I flew to Oslo on Monday"


def test_a_date_reaches_the_next_sentence_only_from_an_opener(events):
    assert events("Yesterday was wild. I sold my bike.")[-1].when.start.day == 12
    assert not events("I saw a play yesterday. I sold my bike.")[-1].dated


def test_participants(events):
    def names(text):
        return {mention.name for mention in events(text)[0].participants}

    assert names("Bruno and I painted the shed.") == {"Bruno", "Tove"}
    assert names("We painted the shed.") == {"Tove"}
    assert names("Hey Ana, I got a puppy!") == {"Tove"}
    assert YOU in events("I met you in Ghent last year.")[0].participants


def test_a_statement_before_a_question_counts(events):
    (event,) = events("I saw Ana on Monday, so what should I send her?")
    assert event.text == "I saw Ana on Monday"


@pytest.mark.parametrize(
    "text",
    [
        "I like tea.",
        "I'm tired today.",
        "The restaurant is nice.",
        "I used to live in Ghent.",
        "Did Bruno move to Rome last week?",
        "can you book a table for tomorrow",
        "Bruno might move to Rome next year.",
        "If Bruno moved to Rome in May, we would visit.",
        "I wish I had gone last week.",
        "I want to see Japan next year.",
        "I didn't go to the gym yesterday.",
        "You should rest tomorrow.",
        "Good to see you today.",
        "Thanks for your help today!",
        "Happy New Year's Eve!",
        "```\nI deleted the database yesterday.\n```",
    ],
)
def test_what_is_no_event(events, text):
    assert events(text) == ()


def test_an_assistant_reports_but_its_advice_is_no_event(events):
    advice = "Here is a plan:\n\n- **March 4:** Schema defined.\n- **March 18:** Write the tests.\n\nYou will ship on Friday."
    assert events(advice, "assistant") == ()
    assert len(events("I deployed the fix yesterday.", "assistant")) == 1


def answer(words, kind=TemporalFactType.OCCURRED, dated=True, score=1.0):
    return DatedAnswer(score, set(words.split()), set(words.split()), kind, dated, 1)


@pytest.mark.parametrize(
    ("question", "better", "worse"),
    [
        ("When did Tove sail?", answer("tove sail"), answer("tove bake")),
        ("When did Tove sail?", answer("tove sail", score=0.9), answer("tove sail", dated=False)),
        ("When did Tove sail?", answer("tove sail"), answer("tove sail", TemporalFactType.PLANNED)),
        (
            "When will Tove sail?",
            answer("tove sail", TemporalFactType.PLANNED),
            answer("tove sail"),
        ),
        ("When did Tove sail?", answer("tove sail", dated=False), answer("tove", score=0.5)),
    ],
)
def test_the_better_answer_scores_higher(question, better, worse):
    first, second = answer_scores(question, {"tove": 1.0, "sail": 1.0}, [better, worse])
    assert first > second


def test_scoring_needs_neither_answers_nor_terms():
    assert answer_scores("When?", {"sail": 1.0}, []) == []
    assert len(answer_scores("", {}, [answer("sail")])) == 1
