import pytest

from services.memories.pending import any_stale, reembed_all
from tests.support.harness import said, together

NOTES = {
    "rota": "The on-call rota for the payment service is kept in the wiki",
    "alerts": "Payment service alerts go to the on-call channel",
    "owner": "The payment service was written by the billing team",
    "pager": "Ring Ilse at any hour, she sleeps beside her phone",
    "lunch": "The canteen serves soup on Fridays",
    "plants": "Water the office plants twice a week",
}
QUESTION = "Who should I contact when the payment service is down at night?"
REWORDED = "Whom do I call if the payment service fails during the night?"


@pytest.fixture
def notes(api):
    api.remember(*({"id": id, "text": text} for id, text in NOTES.items()))


def order(api, query, **arguments):
    return [hit["memory"]["id"] for hit in api.recall(query, **arguments)["hits"]]


def test_it_helps_the_same_question_in_other_words_and_no_other(api, notes):
    others = ("What is for lunch in the canteen?", "Who wrote the payment service?")
    before = [order(api, other)[0] for other in others]
    assert order(api, QUESTION)[0] != "pager" != order(api, REWORDED)[0]
    assert api.feedback("HELPFUL", ["pager"], query=QUESTION)["weakened"] == 0
    assert order(api, QUESTION)[0] == "pager"
    assert "pager" in order(api, REWORDED)[:2]
    for _ in range(10):
        api.feedback("HELPFUL", ["pager"], query=QUESTION)
    assert [order(api, other)[0] for other in others] == before
    assert api.recall("How tall is Kilimanjaro?", minScore=0.3)["hits"] == []


def test_a_lesson_about_one_person_is_not_applied_to_another(api):
    api.remember(
        said("Ana Silva lives in Porto", "2024-01-01"), said("Bruno lives in Ghent", "2024-01-01")
    )
    for _ in range(5):
        api.feedback("HELPFUL", ["Ana Silva lives in Porto"], query="Where does Ana live?")
    assert api.recalled("Where does Bruno live?")[0] == "Bruno lives in Ghent"


def test_a_much_praised_fact_still_yields_to_what_replaced_it(api):
    api.remember(said("Bruno lives in Ghent", "2023-01-01"))
    for _ in range(20):
        api.feedback("HELPFUL", ["Bruno lives in Ghent"], query="Where does Bruno live?")
    api.remember(said("Bruno moved to Porto", "2025-01-01"))
    assert api.recalled("Where does Bruno live?")[0] == "Bruno moved to Porto"


def test_misleading_demotes_and_a_change_of_mind_undoes_it(api, notes):
    first = order(api, QUESTION)[0]
    result = api.feedback("MISLEADING", [first], query=QUESTION)
    assert result["strengthened"] == 0 < result["weakened"]
    assert order(api, QUESTION)[0] != first
    assert api.edges(memoryId=first) == {} != api.edges(memoryId=first, kinds=["WARNING"])
    api.feedback("HELPFUL", [first], query=QUESTION)
    assert order(api, QUESTION)[0] == first


def test_it_moves_edges_importance_momentum_and_posteriors(api, clock):
    api.remember(
        *(
            together("Ana", name, id=name, text=f"{name.lower()}!", importance=0.5)
            for name in ("Bo", "Cy")
        )
    )
    api.feedback("HELPFUL", ["Bo", "Cy"], query="what now")
    strong = api.edges()
    assert set(strong) == {
        "Ana - Bo",
        "Ana - Cy",
        "bo! - cy!",
        "bo! - what now",
        "cy! - what now",
    }
    assert list(strong.values()) == pytest.approx([0.61] * 5)
    fields = "importance reputation { helpful misleading accesses momentum velocity velocityBoost }"
    assert api.memory("Bo", fields) == {
        "importance": 0.55,
        "reputation": {
            "helpful": 1,
            "misleading": 0,
            "accesses": 1,
            "momentum": 0.3,
            "velocity": 1,
            "velocityBoost": 0.05,
        },
    }
    api.feedback("MISLEADING", ["Bo", "Cy"], query="What  now")
    assert list(api.edges().values()) == pytest.approx([0.61 * 0.7] * 5)
    clock.advance(days=14)
    after = api.memory("Bo", fields)
    assert after["importance"] == pytest.approx(0.55 * 0.85)
    assert after["reputation"]["momentum"] == pytest.approx(-0.09 / 2)
    posteriors = api("{ learningStats { posteriors { trait alpha beta } } }")["posteriors"]
    assert posteriors[0] == {"trait": "ANY", "alpha": 3, "beta": 3}


def test_posteriors_teach_a_scope_to_prefer_what_has_served_it(api):
    old = [said(f"Old note {n}", "2020-01-01") for n in range(30)]
    new = [said(f"New note {n}", "2026-01-14") for n in range(30)]
    twins = [said("The gate code", day, id=day) for day in ("2020-01-01", "2026-01-14")]
    api.remember(*old, *new, *twins)
    assert order(api, "gate code")[0] == "2026-01-14"
    api.feedback("HELPFUL", [each["id"] for each in old])
    api.feedback("MISLEADING", [each["id"] for each in new])
    assert order(api, "gate code")[0] == "2020-01-01"


def test_neutral_only_records_an_access(api, notes, clock):
    clock.advance(days=9)
    fields = "importance strength reputation { momentum velocity }"
    before = api.memory("pager", fields), api.recall(QUESTION)
    assert api.feedback("NEUTRAL", ["pager"], query=QUESTION) == {"strengthened": 0, "weakened": 0}
    assert (api.memory("pager", fields), api.recall(QUESTION)) == before
    assert api.memory("pager", "reputation { accesses }") == {"reputation": {"accesses": 1}}


def test_a_repeat_with_the_same_key_counts_once(api, notes, refused):
    def send(verdict="HELPFUL"):
        return api.feedback(
            verdict, ["pager"], "strengthened repeated", query=QUESTION, idempotencyKey="k"
        )

    first, edges = send(), api.edges()
    assert send() == first | {"repeated": True}
    assert api.edges() == edges
    with refused("CONFLICT", "idempotencyKey"):
        send("MISLEADING")


def test_a_tracked_recall_takes_feedback_until_it_expires(api, notes, clock, refused, server):
    tracked = "query ($q: String!) { recall(query: $q, limit: 2, track: true) { id } }"
    id = api(tracked, q=QUESTION)["id"]
    assert api('{ recall(query: "soup") { id } }') == {"id": None}
    assert api.feedback("NEUTRAL", recallId=id, fields="memories") == {"memories": 2}
    api.feedback("HELPFUL", ["pager"], recallId=id)
    assert order(api, QUESTION)[0] == "pager"
    with refused("NOT_FOUND"):
        server.new_tenant().feedback("HELPFUL", recallId=id)
    with refused("FORBIDDEN"):
        api.mint(readOnly=True)(tracked, q=QUESTION)
    clock.advance(days=8)
    with refused("NOT_FOUND", "tracked recall"):
        api.feedback("HELPFUL", recallId=id)
    api.maintain()
    assert "receipt" not in server.everything_of(api)


def test_facts_and_entities_take_feedback(api):
    api.remember(said("Odile works at Fernbank", "2024-01-01"))
    (fact,) = api.facts("id")
    assert api.feedback("HELPFUL", factIds=[fact["id"]], fields="memories") == {"memories": 1}
    assert api.edges() == {"Fernbank - Odile": pytest.approx(0.61)}
    (odile,) = api.entities("id", name="Odile")
    assert api.feedback("MISLEADING", entityIds=[odile["id"]])["weakened"] == 1
    assert api.edges() == {"Fernbank - Odile": pytest.approx(0.61 * 0.7)}


def test_feedback_on_an_inherited_memory_stays_in_the_callers_scope(api, notes, server):
    before = api.memory("pager", "importance reputation { accesses }")
    user = api.mint(pin="users/1")
    user.feedback("HELPFUL", ["pager", "rota"], query=QUESTION)
    assert "pager" in order(user, QUESTION)[:2]
    assert "pager" not in order(api, QUESTION, scope="users/2")[:2] + order(api, QUESTION)[:2]
    assert api.memory("pager", "importance reputation { accesses }") == before
    assert user.memory("pager", 'reputation(scope: "users/1") { helpful }')["reputation"]["helpful"]
    assert api.edges(kinds=["CUE", "MEMORIES"]) == {}
    api.erase(scope="users/1", everything=True)
    assert "contact" not in server.everything_of(api)
    assert "pager" not in order(api, QUESTION, scope="users/1")[:2]


def test_a_pinned_key_sees_no_edge_to_a_siblings_memory(api, refused):
    api.remember(said("A secret", "2024-01-01"), scope="users/2")
    api.feedback("HELPFUL", ["A secret"], query="secret")
    user = api.mint(pin="users/1")
    assert user.edges(reach="ALL") == {} != api.edges()
    assert user.recalled("secret") == []
    with refused("NOT_FOUND", "A secret"):
        user.feedback("HELPFUL", ["A secret"])


@pytest.mark.parametrize(
    "how", [{"ids": ["m"]}, {"everything": True}, {"pattern": "marzipan", "reach": "SUBTREE"}]
)
def test_erasure_takes_the_questions_too(api, server, how):
    api.remember({"id": "m", "text": "The gate word is written on the door"})
    for scope in ("", "inner"):
        api.feedback("HELPFUL", ["m"], query="Is it marzipan77?", scope=scope)
        api(
            'query ($s: String) { recall(scope: $s, query: "marzipan77", track: true) { id } }',
            s=scope,
        )
    api.erase(**how)
    left = server.everything_of(api)
    assert "marzipan" not in left
    assert ("reputation" in left) == ("pattern" in how)


def test_a_question_that_could_not_be_embedded_teaches_later(api, notes, server, break_embedder):
    mend = break_embedder("contact")
    api.feedback("HELPFUL", ["pager"], query=QUESTION)
    mend()
    assert server.run(any_stale(server.resources))
    server.run(reembed_all(server.resources))
    assert order(api, QUESTION)[0] == "pager"


def test_bad_feedback_changes_nothing(api, notes, refused):
    with refused("NOT_FOUND", "'nowhere'"):
        api.feedback("HELPFUL", ["pager", "nowhere"], query=QUESTION)
    with refused("INVALID_INPUT", "memoryIds"):
        api.feedback("HELPFUL", [], query=QUESTION)
    with refused("INVALID_INPUT", "blank"):
        api.feedback("HELPFUL", ["pager"], query=" ")
    with refused("FORBIDDEN"):
        api.mint(readOnly=True).feedback("HELPFUL", ["pager"])
    assert api.memory("pager", "reputation { accesses }") == {"reputation": {"accesses": 0}}
