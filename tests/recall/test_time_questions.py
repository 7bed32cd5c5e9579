"""Questions about time are answered from the calendar and the sessions.

The clock stands at Thursday, 15 January 2026.
"""

import pytest

from tests.support.harness import said

PLANS = [
    said("The conference is on 3 March", "2026-01-02"),
    said("My dentist appointment is on January 20 at 3pm", "2026-01-05"),
    said("I fly to Oslo on 22 January", "2026-01-06"),
    said("Dinner with Priya tomorrow at 7", "2026-01-15", at="2026-01-15T08:00:00Z"),
    said("Renew the passport by 9 February", "2026-01-07"),
]
OTHERS = [
    said("The piano tuner comes on 8 January", "2026-01-03"),
    said("Something is coming up through the drain", "2026-01-04"),
]


def context(api, query):
    return api("query ($q: String!) { context(query: $q) { text sources { text } } }", q=query)


def shown(api, query):
    return [source["text"] for source in context(api, query)["sources"]]


@pytest.mark.parametrize(
    ("query", "order"),
    [
        ("What is coming up?", [3, 1, 2, 4, 0]),
        ("What do I have next week?", [1, 2]),
        ("Anything planned for tomorrow?", [3]),
        ("What do I have on in April?", []),
    ],
)
def test_plans_come_from_the_calendar_the_nearest_first(api, query, order):
    api.remember(*PLANS, *OTHERS)
    expected = [PLANS[number]["text"] for number in order]
    assert shown(api, query) == expected
    assert api.recalled(query, minScore=0.2) == expected


def test_a_plan_shows_its_day_and_time(api):
    api.remember(PLANS[1])
    assert context(api, "What is coming up?")["text"].splitlines()[1] == (
        "# Planned for 2026-01-20 Tuesday 15:00 (said 2026-01-05)"
    )
    assert api("{ temporalFacts { nodes { time } } }")["nodes"] == [{"time": "15:00:00"}]


def test_what_was_said_on_a_day_is_that_days_turns(api):
    api.remember(
        said("Last Tuesday I said that the boiler was fine", "2025-06-05"),
        said("The plums are ripe", "2026-01-13"),
        said("My knee hurts on the stairs", "2026-01-13"),
        said("The bus was late", "2026-01-14"),
    )
    assert shown(api, "What did I say last Tuesday?") == [
        "The plums are ripe",
        "My knee hurts on the stairs",
    ]
    assert shown(api, "What did I say last Sunday?") == []


def test_last_time_is_the_session_before_the_one_that_asks(api):
    api.remember(
        said("We rewrote the importer's tests", "2026-01-02", session="a"),
        said("We moved the cache to Redis", "2026-01-12", session="b"),
        said("The eviction policy is still undecided", "2026-01-12", session="b"),
        {"text": "Good morning", "session": "c"},
    )
    assert shown(api, "What did we do last time?") == [
        "We moved the cache to Redis",
        "The eviction policy is still undecided",
    ]


def test_the_latest_on_a_subject_comes_first(api):
    api.remember(
        said("The roof repair was quoted at 4,000", "2025-09-01"),
        said("The roof repair has its scaffolding up", "2026-01-08"),
        said("The roof repair got its permit", "2025-11-01"),
        said("The cat had her jabs", "2026-01-12"),
    )
    assert "scaffolding" in api.recalled("What is the latest on the roof repair?")[0]


def test_when_falls_back_on_the_day_that_it_was_said(api):
    api.remember(said("omg my first ever croissants, so flaky", "2025-04-06"), *OTHERS)
    found = api("""{ temporalFacts(query: "When did I bake croissants?", first: 1) {
        nodes { dated when { start } } } }""")
    assert found["nodes"] == [{"dated": False, "when": {"start": "2025-04-06"}}]
