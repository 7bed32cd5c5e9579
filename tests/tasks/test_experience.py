from concurrent.futures import ThreadPoolExecutor

import pytest

from graph.knowledge import facts
from tests.support.procedures import save, used

LEARNED = "lessonsLearned proceduresLearned"


def episode(task, outcome="SUCCESS", actions=(), **fields):
    return {"task": task, "outcome": outcome, "actions": [{"name": a} for a in actions], **fields}


def record(api, *episodes, fields="id"):
    document = f"mutation ($e: [EpisodeInput!]!) {{ recordEpisodes(episodes: $e) {{ memories {{ {fields} }} }} }}"
    return [each.get(fields, each) for each in api(document, e=episodes)["memories"]]


def test_episodes_are_kept_found_and_summarised(api):
    call = {"name": "fetch_order", "arguments": {"big": 2**70}}
    refund = episode("Refund an order", "FAILURE", taskType="billing", tokens=10) | {
        "actions": [call]
    }
    ids = record(
        api, refund, refund | {"at": "2026-01-01T00:00:00Z", "tokens": 30}, episode("Bake bread")
    )
    assert not api.entities(name="fetch_order")
    api.remember({"text": "Refund something", "kind": "EPISODE"})
    assert api.memory(ids[0], "type episode { actions { name arguments } }") == {
        "type": "OBSERVATION",
        "episode": {"actions": [call]},
    }
    assert [e["id"] for e in api("{ episodes { nodes { id } } }")["nodes"]] == [ids[2], *ids[:2]]
    hits = api('{ searchEpisodes(query: "give the money back") { episode { task } } }')
    assert [hit["episode"]["task"] for hit in hits] == ["Refund an order"] * 2 + ["Bake bread"]
    summary = api(
        "{ episodeSummary(filter: {outcomes: [FAILURE]}) { tokens { mean } actions { name } } }"
    )
    assert summary == {"tokens": {"mean": 20}, "actions": [{"name": "fetch_order"}]}


@pytest.mark.parametrize(
    "bad",
    [
        {"task": " "},
        {"tokens": -1},
        {"durationSeconds": 1e300},
        {"lessons": ["\ud83e"]},
        {"actions": [{"name": ""}]},
    ],
)
def test_a_bad_episode_is_named_and_nothing_is_stored(api, refused, bad):
    with refused("INVALID_INPUT", r"episodes\[1\]"):
        record(api, episode("Fine"), episode("Bad") | bad)
    assert api.texts() == []


def test_procedures_rank_by_fit_and_by_a_cautious_rate(api):
    lucky, proven = (save(api, name, "The disk is full")["id"] for name in ("Plan A", "Plan B"))
    other = save(api, "Greeting", "A customer says hello")["id"]
    used(api, lucky, "SUCCESS")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: used(api, proven, "SUCCESS", f"run {n // 2}"), range(18)))
    assert used(api, proven, "FAILURE") == (9, 0, 1)
    used(api, other, "SUCCESS")
    found = api('{ searchProcedures(query: "no space left on the disk") { procedure { id } } }')
    assert [each["procedure"]["id"] for each in found] == [proven, lucky, other]
    revised = save(api, "Plan B", "The disk is full", ["Delete the logs"])
    assert (revised["outcomes"]["successes"], revised["memory"]["revision"]) == (9, 2)


def test_a_good_record_promotes_no_procedure_for_something_else(api):
    untried = save(api, "Free the disk", "A disk is nearly full", ["Rotate logs"])["id"]
    proven = save(api, "Reset password", "A user forgot their password", ["Send a link"])["id"]
    for _ in range(12):
        used(api, proven, "SUCCESS")
    found = api('{ searchProcedures(query: "No space left on device") { procedure { id } } }')
    assert [each["procedure"]["id"] for each in found] == [untried, proven]


def test_an_inherited_procedure_keeps_each_scopes_outcomes_apart(api, server, refused):
    id = save(api, "Restart", "It hangs", scope="team")["id"]
    assert used(api, id, "SUCCESS") == (1, 0, 0)
    assert used(api.mint(pin="team/ana"), id, "FAILURE") == (1, 0, 1)
    assert used(api.mint(pin="team/bo"), id, "PARTIAL") == (1, 1, 0)
    with refused("NOT_FOUND"):
        used(api.mint(pin="other"), id, "SUCCESS")
    api.erase(scope="team/ana", everything=True)
    assert used(api.mint(pin="team/ana"), id, "SUCCESS") == (2, 0, 0)
    api.erase(scope="team", ids=[id])
    assert "trackrecord" not in server.everything_of(api)


def test_consolidation_learns_once_and_keeps_no_erased_word(api, server):
    steps, lesson = ["build", "ship"], "Warm the cache first"
    ids = record(
        api,
        episode("Deploy marzipan77 to staging", actions=steps, lessons=["Mind marzipan77"]),
        *(
            episode(f"Deploy {n} to staging", actions=steps, lessons=[lesson])
            for n in ("api", "web")
        ),
        *[episode("Guess", "FAILURE", ["poke", "hope"])] * 3,
    )
    expected = {"lessonsLearned": 2, "proceduresLearned": 1}
    assert api.maintain(LEARNED, cycle="HEAVY", dryRun=True) == expected
    assert api.maintain(LEARNED, cycle="HEAVY") == expected
    ids += record(api, episode("Deploy docs to staging", actions=steps))
    assert not any(api.maintain(LEARNED, cycle="HEAVY").values())
    api.erase(ids=ids[:1])
    assert "marzipan77" not in server.everything_of(api)
    assert api.facts("object sources { totalCount }") == [
        {"object": lesson, "sources": {"totalCount": 2}}
    ]
    (learned,) = api(
        "{ procedures { nodes { id trigger steps memory { sources { totalCount } } } } }"
    )["nodes"]
    assert (learned["trigger"], learned["steps"]) == ("Deploy to staging", steps)
    assert learned["memory"]["sources"]["totalCount"] == 3
    assert used(api, learned["id"], "FAILURE") == (3, 0, 1)
    api.erase(ids=ids[1:])
    assert "staging" not in server.everything_of(api)


def test_reflection_reports_factors_and_changes_with_their_evidence(api):
    assert api("{ reflect { insights { text } } }") == {"insights": []}
    old = episode("Ship", actions=["test"], at="2026-01-01T00:00:00Z", durationSeconds=10)
    record(api, *[old] * 15, *[episode("Ship", "FAILURE", ["skip"], durationSeconds=90)] * 15)
    found = api("""{ reflect { successFactors { name kind } anomalies { kind } insights { __typename }
        failureFactors { name effect evidence(limit: 1) { outcome } } } }""")
    assert found["successFactors"] == [{"name": "test", "kind": "ACTION"}]
    assert found["failureFactors"] == [
        {"name": "skip", "effect": -1, "evidence": [{"outcome": "FAILURE"}]}
    ]
    assert {each["kind"] for each in found["anomalies"]} == {
        "FAILURE_RATE",
        "DURATION",
        "ACTION_USE",
    }
    assert api('{ reflect(filter: {since: "0001-01-01T00:00:00Z"}) { anomalies { kind } } }') == {
        "anomalies": []
    }


@pytest.mark.parametrize("sorted_matches", [1, 3, 500])
def test_fact_pages_are_the_same_however_common_the_words(api, monkeypatch, sorted_matches):
    monkeypatch.setattr(facts, "SORTED_MATCHES", sorted_matches)
    things = ["red kite", "red van", "blue van", "old red van", "boat"]
    for thing in things:
        api.assert_fact("Ana", "owns", thing)
    api.assert_fact(
        "Ana", "owns", "red cart", validFrom="2020-01-01T00:00:00Z", validTo="2021-01-01T00:00:00Z"
    )
    document = """query ($q: String, $s: String, $after: String) { facts(query: $q, subject: $s, first: 2, after: $after) {
        totalCount nodes { object } pageInfo { endCursor } } }"""
    ranked = ["red van", "old red van", "red kite", "blue van"]
    for asked, expected in [({"q": "red van"}, ranked), ({"s": "Ana"}, things), ({}, things)]:
        found, after = [], None
        while (page := api(document, after=after, **asked))["nodes"]:
            assert page["totalCount"] == len(expected)
            found += [node["object"] for node in page["nodes"]]
            after = page["pageInfo"]["endCursor"]
        assert found == expected
