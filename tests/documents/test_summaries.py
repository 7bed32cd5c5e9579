import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.documents.summaries import SummarySettings, SummaryTurn, runs_to_summarise
from tests.support.summaries import FIELDS, say, summaries, summarise


@pytest.fixture(autouse=True)
def _short_runs(server, monkeypatch):
    settings = SummarySettings(messages=3, keep_latest=1, tokens=40)
    monkeypatch.setitem(vars(server.resources.tuning), "summaries", settings)


def numbered(*numbers):
    return [f"Item {n}" for n in numbers]


def sources(api):
    return [[m["text"] for m in s["memory"]["sources"]["nodes"]] for s in summaries(api)]


def store(api, **summary):
    document = f"mutation ($s: SummaryInput!) {{ saveSummary(summary: $s) {{ {FIELDS} }} }}"
    return api(document, s={"session": "s", **summary})


def written(api, **arguments):
    return api.maintain("summariesWritten", **arguments)


def close(api):
    api('mutation { closeSession(name: "s") { state } }')


def test_the_oldest_messages_are_summarised_once_enough_have_gathered(api):
    say(api, *numbered(1, 2, 3))
    assert written(api) == 0
    say(api, "A tool's output", indexed=False)
    say(api, *numbered(4, 5, 6, 7))
    assert (written(api, dryRun=True), summaries(api)) == (2, [])
    assert (written(api), written(api)) == (2, 0)
    assert sources(api) == [numbered(1, 2, 3), numbered(4, 5, 6)]
    assert summaries(api)[0]["text"] == "Tove: Item 1\nTove: Item 2\nTove: Item 3"
    assert api.memories()["totalCount"] == 8

    say(api, "Told late", at="2020-01-01T00:00:00Z")
    assert written(api) == 1
    assert sources(api)[0] == ["Told late"]


def test_erasing_a_message_withdraws_its_summaries_which_are_made_anew(api, server):
    secret, _ = say(api, "Tove's gate word is marzipan77", "Tove lives in Porto")
    (rolling,) = summarise(api)
    assert "Tove lives in Porto" in rolling["keyFacts"]
    close(api)
    assert ["marzipan77" in each["text"] for each in summaries(api)] == [True, True]

    assert api.erase(ids=[secret]) == 1
    assert "marzipan77" not in server.everything_of(api)
    assert written(api) == 2
    assert [each["text"] for each in summaries(api)] == ["Tove: Tove lives in Porto"] * 2


def test_a_revised_moved_or_expired_message_leaves_its_summary(api, clock):
    api('mutation { openSession(name: "s", idleSeconds: 0) { id } }')
    first, second, _ = say(api, *numbered(1, 2, 3))
    say(api, "Item 4", expiresAt="2026-01-15T13:00:00Z")
    summarise(api)
    api.update(first, tags=["kept"])
    assert len(summaries(api)) == 2
    api.update(first, text="Item 9")
    assert sources(api) == [["Item 4"]]
    clock.advance(hours=2)
    assert summaries(api) == []
    written(api)
    assert sources(api) == [numbered(9, 2, 3)]
    api.update(second, session="other")
    written(api)
    assert sources(api) == [numbered(9, 3)]


def test_closing_summarises_the_whole_and_closing_again_replaces_that(api, server):
    say(api, *numbered(1, 2, 3, 4))
    close(api)
    rolling, closing = summaries(api)
    assert (rolling["messageCount"], closing["messageCount"], closing["closing"]) == (3, 4, True)
    assert written(api) == 0

    say(api, "I live in Porto")
    close(api)
    _, again = summaries(api)
    assert (again["id"], again["messageCount"]) == (closing["id"], 5)
    assert again["keyFacts"] == ["Tove lives in Porto"]


def test_a_long_backlog_is_summarised_in_rounds(api, server):
    say(api, *numbered(*range(35)))
    close(api)
    written(api)
    found = summaries(api)
    assert [each["messageCount"] for each in found] == [3] * 11 + [35]
    assert server.resources.analyser.embedder.tokens.count(found[-1]["text"]) <= 400


def test_a_callers_summary_covers_messages_and_outlives_them(api):
    ids = say(api, *numbered(1, 2, 3, 4, 5))
    own = {"text": "Counting", "keyFacts": ["It goes up"], "covers": ids[:3], "externalId": "mine"}
    stored = store(api, **own)
    assert store(api, **own) == stored
    assert (stored["author"], stored["messageCount"]) == ("CALLER", 3)
    assert stored["keyFacts"] == ["It goes up"]
    assert written(api) == 0
    api.erase(ids=ids[:1])
    assert summaries(api) == [stored]
    api.erase(ids=[stored["id"]])
    assert written(api) == 1
    assert sources(api) == [numbered(2, 3, 4)]


def test_search_leaves_out_the_current_session(api):
    for session, text in {"a": "The kiln is cracked", "b": "We fired the kiln"}.items():
        say(api, text, session=session)
        summarise(api, session)
    store(api, session="c", text="Taxes are due")
    found = api(
        '{ searchSummaries(query: "kiln", exceptSession: "b") { hits { summary { session } } } }'
    )
    assert [hit["summary"]["session"] for hit in found["hits"]] == ["a", "c"]
    assert "Tove: The kiln is cracked" not in api.recalled("kiln")


def test_bad_requests_are_refused(api, refused):
    (other,) = api.remember({"text": "Elsewhere", "session": "t", "externalId": "taken"})
    with refused("NOT_FOUND"):
        summarise(api)
    with refused("FORBIDDEN"):
        summarise(api.mint(name="reader", readOnly=True), "t")
    with refused("INVALID_INPUT", "no message of this session"):
        store(api, text="Gist", covers=[other["id"]])
    with refused("INVALID_INPUT", r"keyFacts\[0\]"):
        store(api, text="Gist", keyFacts=["\ud83e"])
    with refused("CONFLICT"):
        store(api, text="Gist", externalId="taken")
    assert summaries(api) == []


@given(st.lists(st.booleans(), max_size=25), st.integers(0, 25), st.booleans())
def test_runs_are_the_oldest_turns_in_bounded_stretches(breaks, overdue, force):
    turns = [SummaryTurn(n < overdue, follows, False) for n, follows in enumerate(breaks)]
    runs = runs_to_summarise(turns, SummarySettings(messages=3, keep_latest=2), force)
    taken = [n for run in runs for n in range(len(turns))[run]]
    assert taken == list(range(len(taken)))
    assert all(len(turns[run]) <= 3 and not any(breaks[run][1:]) for run in runs)
    least = len(turns) if force else max(min(overdue, len(turns)), len(turns) - 4)
    assert least <= len(taken) <= max(least, len(turns) - 2)
