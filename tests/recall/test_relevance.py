"""A context holds what bears on its query and little else, and scores say the same."""

import pytest

from tests.support.documents import write
from tests.support.harness import said
from tests.support.mcp_clients import over_http

NOTES = [
    "Backups are kept for thirty days.",
    "The staging cluster runs in Frankfurt.",
    "We lint with ruff, and format with it too.",
    "Deploys are frozen for the last five days of each quarter.",
    "The search index is rebuilt every night at two.",
    "Sessions expire after fourteen days.",
    "Mirela owns the billing service.",
    "Feature flags live in the settings table.",
    "Logs are shipped to Loki.",
    "Fix the retry loop of the uploader (#3363)",
    "Drop the old thumbnails (#3371)",
]
PERSON = [
    "I'm allergic to walnuts, and carry an injector.",
    "Will do.",
    "My daughter Isaura started school in September.",
    "I play the cello in a small orchestra.",
    "I took up the banjo last winter.",
    "My blood pressure was fine at the check-up.",
    "We rent a flat by the harbour.",
    "I drive an old Skoda.",
    "Stretch well!",
    "I still practise the clarinet on Sundays.",
]
GUIDE = """# Running the bakery

## Ovens

### Cleaning

Scrape the deck oven every evening, while it is still warm.

### Faults

If the deck oven shows E4, its thermostat has failed. Ring the engineer.

## Deliveries

Flour comes on Tuesdays. The van is insured until March.

## The proofing cabinet

If the proofing cabinet shows E4, its water tank is empty.
"""


def context(api, query, **arguments):
    document = """query ($query: String!, $scope: String) {
        context(query: $query, scope: $scope) { text sources { text } } }"""
    return api(document, query=query, **arguments)


def shown(api, query):
    return [source["text"] for source in context(api, query)["sources"]]


def hits(api, query, fields):
    return api(f"query ($q: String!) {{ recall(query: $q) {{ hits {{ {fields} }} }} }}", q=query)[
        "hits"
    ]


@pytest.mark.parametrize(
    ("stored", "query"),
    [
        (NOTES, "How many days do tulips keep?"),
        (PERSON, "What is my blood type?"),
        (PERSON, "What is my son called?"),
    ],
)
def test_a_near_miss_scores_low_and_gives_no_context(api, stored, query):
    api.remember(*stored)
    assert context(api, query)["text"] == ""
    assert api.recall(query)["hits"][0]["score"] < 0.2
    assert api.recalled(query, minScore=0.2) == []


@pytest.mark.parametrize(
    ("stored", "query", "needed"),
    [
        (NOTES, "How long do we keep backups?", [0]),
        (NOTES, "What changed in #3363?", [9]),
        (NOTES, "I read the whole runbook and got lost. " * 15 + "Where do the logs go?", [8]),
        (PERSON, "Suggest a dessert", [0]),
        (PERSON, "List all the instruments that I play", [3, 4, 9]),
    ],
    ids=["fact", "identifier", "long prompt", "request", "list"],
)
def test_a_context_has_what_is_needed_and_little_else(api, stored, query, needed):
    api.remember(*stored)
    found = shown(api, query)
    assert {stored[number] for number in needed} <= set(found)
    assert len(found) <= len(needed) + 2


def test_an_answer_scores_high_on_every_page(api):
    api.remember(*NOTES)
    whole = api.recall("How long do we keep backups?", limit=4)["hits"]
    first = api.recall("How long do we keep backups?", limit=2)
    second = api.recall(
        "How long do we keep backups?", limit=2, after=first["pageInfo"]["endCursor"]
    )
    assert whole[0]["score"] > 0.5
    assert first["hits"] + second["hits"] == whole


def test_another_language_is_not_emptied_by_the_judge(api):
    api.remember("Der Schlüssel für die Werkstatt liegt unter dem blauen Topf.", *NOTES)
    assert "blauen Topf" in context(api, "Wo ist der Schlüssel für die Werkstatt?")["text"]


def test_without_the_judge_a_context_is_still_given(api, server, monkeypatch):
    api.remember(*NOTES)
    scorer = server.resources.analyser.relevance.model.start().result()
    monkeypatch.setattr(scorer, "score", lambda *_: 1 / 0)
    assert NOTES[0] in shown(api, "How long do we keep backups?")


@pytest.mark.parametrize("times", [12, 90])
def test_copies_are_one_hit_and_all_stay_stored(api, times):
    others = ["The kiln takes six hours to cool", "The kiln's shelves are new"]
    api.remember(*["The kiln fires on Fridays"] * (times - 1), "the kiln  fires on fridays.")
    api.remember(*others)
    found = hits(api, "When does the kiln fire?", "timesSaid excerpt")
    assert [hit["timesSaid"] for hit in found] == [times, 1, 1]
    assert f"(said {times} times)" in context(api, "When does the kiln fire?")["text"]
    assert api.memories()["totalCount"] == times + 2


def test_the_same_words_are_no_copy_from_another_person_day_or_scope(api):
    api.remember(
        *({"text": "I am a vegetarian cook", "speaker": name} for name in ("Ana", "Bo")),
        said("Ran the loop today", "2025-05-01", id="a"),
        said("Ran the loop today", "2025-05-08", id="b"),
    )
    api.remember({"text": "I am a vegetarian cook", "speaker": "Ana"}, scope="other")
    assert len(api.recalled("vegetarian loop", reach="SUBTREE")) == 5


@pytest.mark.parametrize("wrap", ["{}\n\n{}", "<memory>\n{}\n</memory>\n{}", "{} {}"])
def test_a_context_that_comes_back_is_neither_indexed_nor_read(api, wrap):
    api.remember(said("Bruno lives in Ghent", "2024-01-01", id="b"))
    for number in range(3):
        echo = context(api, "Where does Bruno live?")["text"]
        assert echo.count("Memory of scope") == 1 and "\\" not in echo
        api.remember(wrap.format(echo, f"Is the ferry {number} running?"))
    assert api.recalled("Ghent", options={"mode": "KEYWORD"}) == ["Bruno lives in Ghent"]
    assert "Memory of" not in context(api, "Is the ferry 1 running?")["text"].partition("\n")[2]
    assert api.facts("support") == [{"support": 1}]
    assert sum("Ghent" in text for text in api.texts()) == 4


def test_a_message_that_is_only_an_echo_is_stored_and_not_found(api):
    api.remember("Bruno lives in Ghent")
    with over_http(api, "") as agent:
        reply = agent("recall", query="Bruno")
    assert api.remember(reply, fields="text") == [{"text": reply}]
    assert api.recalled("Bruno") == ["Bruno lives in Ghent"]


def test_a_document_says_where_and_gives_each_passage_that_bears(api):
    write(api, "resources/bakery.md", GUIDE)
    query = "What does the error E4 mean?"
    (hit,) = hits(api, query, "passages { uri heading }")
    headings = {
        "Running the bakery > Ovens > Faults",
        "Running the bakery > The proofing cabinet",
    }
    assert {each["heading"] for each in hit["passages"]} == headings
    assert {each["uri"] for each in hit["passages"]} == {"resources/bakery.md"}
    with over_http(api, "") as agent:
        for text in (context(api, query)["text"], agent("recall", query=query)):
            assert all(f'in "resources/bakery.md" under "{each}"' in text for each in headings)
            assert "Flour" not in text


def test_the_end_of_a_long_mixed_passage_is_found(api):
    minutes = (
        "The treasurer reported a small surplus, mostly from the spring raffle. The hall's roof "
        "will be patched in June, weather allowing. Two members asked for later opening hours, and "
        "this was put off until the autumn. The newsletter needs a new editor, as Pell is moving "
        "away. Parking on the verge has drawn a complaint from the council. The summer outing will "
        "go to the coast again, by coach. Subscriptions stay as they are for another year. The "
        "tea urn has been descaled and works. Spare keys are with the newsagent on the corner."
    )
    write(api, "resources/minutes.txt", minutes)
    api.remember(*NOTES)
    assert "newsagent" in context(api, "Who has the spare keys?")["text"]
    assert "raffle" not in api.recalled("Who can let me in if I am locked out?")[0]
