import math

import pytest

from tests.support.harness import said

SET = """mutation ($scope: String, $kind: MemoryKind, $rules: RetentionRulesInput) {
    setRetentionPolicy(scope: $scope, kind: $kind, rules: $rules) { scope kind archiveBelow eraseBelow } }"""
PRUNE = """mutation ($scope: String, $rules: RetentionRulesInput, $dryRun: Boolean! = false, $kinds: [MemoryKind!]) {
    prune(scope: $scope, rules: $rules, dryRun: $dryRun, kinds: $kinds) { archived erased } }"""


def note(id, **fields):
    return {"id": id, "text": f"The note called {id}", "importance": 0.5, **fields}


def change(api, name, ids, fields="id"):
    return api(f"mutation ($ids: [ID!]!) {{ {name}(ids: $ids) {{ {fields} }} }}", ids=ids)


def ids(api, **arguments):
    return [node["id"] for node in api.memories("id", **arguments)["nodes"]]


def nightly(api):
    report = api.maintain("memoriesArchived memoriesErased", cycle="HEAVY", reach="SUBTREE")
    return tuple(report.values())


def test_importance_is_scored_and_the_rest_defaults_by_kind(api):
    chat, rule, given = api.remember(
        {"text": "ok thanks", "speaker": "Ana"},
        "Remember: we decided that Postgres 16 must never be upgraded on a Friday",
        {"text": "ok", "importance": 0, "salience": 1, "decayRate": 0},
        fields="importance salience decayRate strength tier",
    )
    assert chat["importance"] < 0.3 < 0.7 < rule["importance"]
    assert (chat["salience"], chat["decayRate"], rule["decayRate"]) == (0.3, 0.02, 0.005)
    assert given == {
        "importance": 0,
        "salience": 1,
        "decayRate": 0,
        "strength": 1,
        "tier": "WORKING",
    }


def test_importance_breaks_a_tie_and_a_new_one_stands_as_given(api):
    api.remember(
        note("high", text="The gate code", importance=0.9), note("low", text="The gate code")
    )
    assert [hit["memory"]["id"] for hit in api.recall("gate code")["hits"]] == ["high"]
    api.feedback("HELPFUL", ["low"])
    assert api.update("low", "importance", tags=["kept"]) == {"importance": 0.55}
    assert api.update("low", "importance", importance=0.2) == {"importance": 0.2}


def test_strength_runs_from_when_it_was_stored_or_last_helped(api, clock):
    api.remember(
        note("imported", at="2001-01-01T00:00:00Z"), note("used"), note("fleeting", decayRate=0.1)
    )
    assert api.memory("imported", "strength") == {"strength": 1}
    clock.advance(days=100)
    api.feedback("HELPFUL", ["used"])
    assert api.memory("imported", "strength")["strength"] == pytest.approx(math.exp(-0.5))
    assert ids(api, order="STRONGEST_FIRST") == ["used", "imported", "fleeting"]
    page = api.memories("id", order="WEAKEST_FIRST", first=1)
    clock.advance(days=100)
    rest = ids(api, order="WEAKEST_FIRST", after=page["pageInfo"]["endCursor"])
    assert (page["nodes"], rest) == ([{"id": "fleeting"}], ["imported", "used"])


def test_age_buries_no_right_answer(api, clock):
    api.remember(said("The boiler's service code is 4471", "2015-01-01", decayRate=1))
    clock.advance(days=3000)
    api.remember("The boiler is in the cellar", "The service lift is broken")
    assert nightly(api) == (0, 0)
    assert api.recalled("boiler service code")[0].endswith("4471")


def test_memories_move_up_through_the_tiers(api, clock):
    api.remember(note("major"), note("minor", importance=0.1), note("used", importance=0.1))
    api.feedback("HELPFUL", ["used"])
    clock.advance(hours=1)
    assert api.maintain("memoriesPromoted") == 3
    clock.advance(days=1)
    api.remember(note("new"))
    api.maintain()
    tiers = [ids(api, filter={"tiers": [tier]}) for tier in ("WORKING", "SESSION", "LONG_TERM")]
    assert tiers == [["new"], ["minor"], ["major", "used"]]


def test_the_archive_is_compact_out_of_recall_and_comes_back_whole(api, server):
    text = "Odile works at Fernbank. " + "It was a long and busy spring. " * 60
    api.remember({"id": "m", "text": text, "tags": ["a"], "metadata": {"k": [1]}, "session": "s"})
    server.await_judge(api)
    fields = "text tags metadata session revision pending importance facts { nodes { id } }"
    before = api.memory("m", fields), api.recall("Who is her employer?")
    (hit,) = before[1]["hits"]
    hit["score"] = pytest.approx(hit["score"], rel=1e-4)  # Passages come back in any order.
    vectors = "MATCH (p:Passage) WHERE p.scope STARTS WITH $t RETURN count(p.embedding) AS count"

    assert change(api, "archive", ["m"], "archivedAt")[0]["archivedAt"]
    assert server.cypher(vectors, t=api.tenant) == [{"count": 0}]
    assert api.recalled("Fernbank") == []
    assert api.recalled("Fernbank", filter={"archived": True})
    assert api(
        '{ recall(query: "Fernbank", options: {includeArchived: true}) { hits { score } } }'
    )["hits"]
    assert ids(api) == ["m"] and ids(api, filter={"archived": False}) == []

    assert change(api, "unarchive", ["m"], "archivedAt") == [{"archivedAt": None}]
    assert (api.memory("m", fields), api.recall("Who is her employer?")) == before
    change(api, "archive", ["m"])
    api.update("m", tags=["b"])
    assert api.recalled("Who is her employer?")


def test_the_preset_archives_then_deletes_and_spares_the_pinned(api, clock):
    api.remember(
        note("weak", decayRate=0.1), note("pinned", decayRate=0.1, pinned=True), note("slow")
    )
    assert api(SET, rules={"preset": True}) == [
        {"scope": "", "kind": None, "archiveBelow": 0.1, "eraseBelow": 0.02}
    ]
    outcomes = []
    for days in (22, 2, 0, 14, 2):
        clock.advance(days=days)
        outcomes.append(nightly(api))
    assert outcomes == [(0, 0), (1, 0), (0, 0), (0, 0), (0, 1)]
    assert ids(api) == ["pinned", "slow"]
    api('mutation { pin(ids: ["pinned"], pinned: false) { id } }')
    assert [nightly(api), nightly(api)] == [(1, 0), (0, 0)], "a week passes before it is deleted"


def test_policies_are_inherited_and_the_nearest_wins(api, clock):
    for scope in ("a", "a/kept", "b"):
        api.remember(note(f"{scope} note"), note(f"{scope} chat", kind="MESSAGE"), scope=scope)
    nightly(api)
    api(SET, rules={"maxAgeDays": 10})
    api(SET, scope="a", kind="NOTE", rules={})
    api(SET, scope="a/kept", rules={})
    clock.advance(days=11)
    assert nightly(api) == (3, 0)
    assert set(ids(api, reach="SUBTREE", filter={"archived": True})) == {
        "a chat",
        "b note",
        "b chat",
    }
    assert [policy["scope"] for policy in api(SET, scope="a", kind="NOTE")] == [""]
    assert nightly(api) == (1, 0)


def test_an_unarchived_memory_is_left_alone_for_a_while(api, clock):
    api.remember(note("faint", salience=0.1))
    api(SET, rules={"salienceFloor": 0.2})
    assert nightly(api) == (1, 0)
    change(api, "unarchive", ["faint"])
    assert nightly(api) == (0, 0)
    clock.advance(days=8)
    assert nightly(api) == (1, 0)


def test_prune_does_it_on_request(api, clock, refused):
    api.remember(*(note(f"n{n}", decayRate=n / 100) for n in range(5)), note("faint", salience=0))
    clock.advance(days=1)
    assert api(PRUNE) == {"archived": 0, "erased": 0}
    rules = {"maxCount": 2, "salienceFloor": 0.1}
    assert api(PRUNE, rules=rules, kinds=["MESSAGE"])["archived"] == 0
    assert (
        api(PRUNE, rules=rules, dryRun=True)
        == api(PRUNE, rules=rules)
        == {"archived": 4, "erased": 0}
    )
    assert ids(api, filter={"archived": False}) == ["n0", "n1"]
    for wrong in ({"maxCount": 0}, {"archiveBelow": 2}, {"maxAgeDays": -1}, {}):
        with refused("INVALID_INPUT"):
            api(PRUNE, rules=wrong)
    with refused("NOT_FOUND", "nowhere"):
        change(api, "archive", ["n0", "nowhere"])
    with refused("FORBIDDEN"):
        api.mint(pin="inner")(SET, scope="", rules={"preset": True})
