from itertools import permutations

import pytest

from tests.support.harness import said

GHENT = said("Bruno lives in Ghent", "2023-04-01")
PORTO = said("Bruno moved to Porto", "2025-04-01")
LEEDS = said("Bruno moved to Leeds", "2025-10-01")


def test_compatible_facts_all_hold(api):
    api.remember(
        "Odile speaks Polish",
        "Odile speaks Greek",
        "Odile works at Fernbank",
        "Odile chairs Fernbank's safety committee",
    )
    objects = {fact["object"] for fact in api.facts("object", subject="odile")}
    assert objects == {"Polish", "Greek", "Fernbank", "Fernbank's safety committee"}


@pytest.mark.parametrize("order", list(permutations([GHENT, PORTO, LEEDS])))
def test_arrival_order_does_not_matter(api, order):
    for memory in order:
        api.remember(memory)
    assert [tuple(f.values()) for f in api.facts("object validFrom validTo", history=True)] == [
        ("Ghent", "2023-04-01T12:00:00+00:00", "2025-04-01T12:00:00+00:00"),
        ("Porto", "2025-04-01T12:00:00+00:00", "2025-10-01T12:00:00+00:00"),
        ("Leeds", "2025-10-01T12:00:00+00:00", None),
    ]
    assert api.recalled("Where does Bruno live?")[0] == LEEDS["text"]


def test_a_stale_fact(api):
    api.remember(GHENT)
    for _ in range(20):
        api.recall("Where does Bruno live?")
    api.remember(
        PORTO, "Does Bruno live in Rome?", "Bruno might move to Rome", "If Bruno lived in Rome ..."
    )
    assert api.facts() == ["Bruno lives_in Porto"]
    assert api.facts(asOf="2024-06-01T00:00:00Z") == ["Bruno lives_in Ghent"]
    assert [api.memory(m["id"], "superseded")["superseded"] for m in (GHENT, PORTO)] == [
        True,
        False,
    ]
    now, then = (api.recalled(f"Where {verb} Bruno live?") for verb in ("does", "did"))
    assert now[0] == PORTO["text"]
    assert then.index(GHENT["text"]) < then.index(PORTO["text"])


def test_the_current_truth_leads_in_a_chat_too(api):
    old = "I live in Ghent, and I have to say that living here among the old canals is a daily joy."
    api.remember(
        said(old, "2023-01-01", speaker="user"),
        said("I relocated to Porto.", "2025-01-01", speaker="user"),
    )
    assert api.recalled("Where do I live?") == ["I relocated to Porto.", old]


def test_news_told_late_still_ends_the_old_value(api):
    api.remember(
        *(
            {"text": text, "speaker": "Ana"}
            for text in ("I live in Ghent", "I moved to Porto last spring")
        )
    )
    assert api.facts() == ["Ana lives_in Porto"]


def test_old_history_changes_nothing_now(api):
    api.remember(
        said("Bruno lives in Ghent", "2025-01-01"),
        said("Bruno moved to Porto in 2010", "2025-06-01"),
    )
    assert api.facts() == ["Bruno lives_in Ghent"]
    assert api.facts(asOf="2015-01-01T00:00:00Z") == ["Bruno lives_in Porto"]


def test_a_negation_closes_only_its_own_value(api):
    api.remember(said("Ana likes tea", "2024-01-01"), said("Ana likes jazz", "2024-01-02"))
    api.remember(said("Ana doesn't like tea", "2025-01-01"))
    assert api.facts() == ["Ana likes jazz", "Ana not likes tea"]


def test_a_value_can_return(api):
    api.remember(GHENT, PORTO, said("Bruno moved to Ghent", "2025-12-01"))
    assert [f["object"] for f in api.facts("object", history=True)] == ["Ghent", "Porto", "Ghent"]


def test_the_second_clock(api, clock):
    api.remember(GHENT)
    early = clock().isoformat()
    clock.advance(days=3)
    api.remember(PORTO)
    assert api.facts(knownAt=early) == ["Bruno lives_in Ghent"]
    assert api.facts(asOf=early) == ["Bruno lives_in Porto"]
    assert api.facts(knownAt="2025-01-01T00:00:00Z") == []


def test_repetition_reinforces_once_per_source(api):
    api.remember({"text": "Ana likes tea. Ana loves tea.", "externalId": "a"})
    (once,) = api.facts("id support confidence")
    api.remember({"text": "Ana likes tea. Ana loves tea.", "externalId": "a"}, "Ana enjoys tea")
    (twice,) = api.facts("id support confidence sources { totalCount }")
    assert (once["support"], twice["support"], twice["sources"]["totalCount"]) == (1, 2, 2)
    assert (twice["id"], twice["confidence"] > once["confidence"]) == (once["id"], True)


def test_revising_recomputes(api):
    api.remember(GHENT, PORTO)
    api.update(PORTO["id"], text="Bruno likes Porto")
    assert api.facts() == ["Bruno likes Porto", "Bruno lives_in Ghent"]
    assert {"type": "FACT_REOPENED"} in api("{ events { nodes { type } } }")["nodes"]


def test_an_assertion_outranks_and_survives(api):
    api.remember(GHENT)
    api.assert_fact("Bruno", "moved to", "Oslo", validFrom="2024-01-01T00:00:00+01:00")
    api.remember(PORTO)
    assert api.facts() == ["Bruno lives_in Oslo"]
    assert api.facts(asOf="2023-06-01T00:00:00Z") == ["Bruno lives_in Ghent"]
    api.erase(ids=[GHENT["id"], PORTO["id"]])
    assert api.facts("object asserted") == [{"object": "Oslo", "asserted": True}]


def test_a_retraction_sticks_and_reopens_what_was_closed(api):
    api.remember(GHENT, PORTO)
    (porto,) = api.facts("id")
    api("mutation ($id: ID!) { retractFact(id: $id) { id } }", **porto)
    api.update(PORTO["id"], text="Bruno moved to Porto.")
    assert api.facts() == ["Bruno lives_in Ghent"]
    assert api.memory(PORTO["id"], "superseded") == {"superseded": True}
    assert api("{ factStats { holding closed retracted } }") == {
        "holding": 1,
        "closed": 0,
        "retracted": 1,
    }


def test_correcting(api, refused):
    api.remember(GHENT)
    correct = """mutation ($id: ID!, $object: String, $to: DateTime) {
        correctFact(id: $id, object: $object, validTo: $to) { id validFrom } }"""
    right = api(correct, **api.facts("id")[0], object="Bruges")
    assert (api.facts(), right["validFrom"]) == (
        ["Bruno lives_in Bruges"],
        "2023-04-01T12:00:00+00:00",
    )
    with refused("INVALID_INPUT", "validTo"):
        api(correct, id=right["id"], to="2020-01-01T00:00:00Z")
    api(correct, id=right["id"], to="2024-01-01T00:00:00Z")
    assert (api.facts(), api.facts(asOf="2023-06-01T00:00:00Z")) == ([], ["Bruno lives_in Bruges"])


def test_reinforcing_counts_once_and_does_not_block_news(api, clock, refused):
    api.remember(GHENT)
    (fact,) = api.facts("id")
    reinforce = 'mutation ($id: ID!) { reinforceFact(id: $id, idempotencyKey: "k") { support } }'
    assert api(reinforce, **fact) == api(reinforce, **fact) == {"support": 2}
    clock.advance(days=1)
    api.remember("Bruno moved to Porto")
    assert api.facts() == ["Bruno lives_in Porto"]
    with refused("CONFLICT"):
        api(reinforce, **fact)


def test_a_declared_predicate_recomputes_the_subtree(api):
    api.remember(
        said("Ana drives a Volvo", "2024-01-01"),
        said("Ana also drives a Fiat", "2025-01-01"),
        scope="a/b",
    )
    assert len(api.facts(scope="a/b")) == 2
    api(
        'mutation { declarePredicate(scope: "a", name: "has car", singleValued: true, phrases: ["drives"]) { name } }'
    )
    assert api.facts(scope="a/b", predicates=["drives"]) == ["Ana has_car Fiat"]
    api('mutation { declarePredicate(scope: "a", name: "has car", singleValued: false) { name } }')
    assert api.facts(scope="a/b") == ["Ana drives Fiat", "Ana drives Volvo"]


def test_an_inner_fact_shadows_an_outer_one_unless_authoritative(api):
    api.assert_fact("Bruno", "lives_in", "Oslo", scope="a")
    api.assert_fact("Bruno", "works_at", "Fernbank", scope="a", authoritative=True)
    api.remember(GHENT, "Bruno works at Zentrix", scope="a/b")
    assert api.facts(scope="a/b", reach="ANCESTORS") == [
        "Bruno lives_in Ghent",
        "Bruno works_at Fernbank",
    ]
    assert api.facts(scope="a") == ["Bruno lives_in Oslo", "Bruno works_at Fernbank"]


def test_searching(api):
    api.remember(GHENT, "Bruno likes green apples", "Odile speaks Greek")
    assert api.facts("object", query="Does Bruno like apples?")[0] == {"object": "green apples"}
    assert api.facts(entity="ghent") == ["Bruno lives_in Ghent"]
    assert api.facts(types=["CAPABILITY"]) == ["Odile speaks Greek"]
    assert api.facts(subject="nobody") == api.facts(query="*:*") == []


def test_traversal_crosses_the_chain_of_scopes(api):
    api.assert_fact("Fernbank", "based_in_city", "Leeds", scope="a")
    api.assert_fact("Leeds", "twinned_with", "Lille", scope="a")
    api.assert_fact("Fernbank", "owes", "a sibling", scope="a/c")
    api.remember("Odile works at Fernbank", scope="a/b")

    def walk(arguments):
        found = api(
            f'{{ traverseFacts(scope: "a/b", query: "What about Odile\'s job?", {arguments}) {{ truncated steps {{ hop fact {{ object }} }} }} }}'
        )
        return [(step["hop"], step["fact"]["object"]) for step in found["steps"]], found[
            "truncated"
        ]

    assert walk("hops: 3") == ([(1, "Fernbank"), (2, "Leeds"), (3, "Lille")], False)
    assert walk("hops: 3, limit: 2") == ([(1, "Fernbank"), (2, "Leeds")], True)
    assert walk('predicates: ["works for"]') == ([(1, "Fernbank")], False)
    assert walk('asOf: "2020-01-01T00:00:00Z"') == ([], False)


def test_query_syntax_is_only_a_predicate_or_a_type(api):
    odd = "pet`)_return_1_//"
    api.assert_fact("Ana", odd, odd)
    api.remember({"text": "A cat", "entities": [{"name": "Tom", "type": odd}]})
    assert api.facts(predicates=[odd]) == [f"Ana {odd} {odd}"]
    assert api.entities("type", name="tom") == [{"type": odd}]


def test_others_keys_reach_no_fact(api, server, refused):
    fact = api.assert_fact("Ana", "likes", "tea", scope="a")
    for stranger in (server.new_tenant(), api.mint(pin="b")):
        assert stranger("query ($id: ID!) { fact(id: $id) { id } }", id=fact) is None
        with refused("NOT_FOUND"):
            stranger("mutation ($id: ID!) { retractFact(id: $id) { id } }", id=fact)
    with refused("FORBIDDEN"):
        api.mint(pin="a/b")("mutation ($id: ID!) { retractFact(id: $id) { id } }", id=fact)
