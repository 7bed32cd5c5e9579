import pytest

from tests.support.harness import START, together


def test_entities_that_occur_together_are_associated_and_repetition_strengthens_it(api):
    api.remember("Ana Silva works at Fernbank")
    assert api.edges() == {"Ana Silva - Fernbank": 0.4}
    api.remember("Ana Silva left early from Fernbank")
    (edge,) = api.edges("weight tier activations kind", entity="fernbank").values()
    assert edge == {
        "weight": pytest.approx(0.52),
        "tier": "L2",
        "activations": 2,
        "kind": "ENTITIES",
    }
    assert api.edges(entity="Nobody") == {}


def test_a_retry_a_revision_and_a_recall_teach_nothing(api):
    memory = together("Ana", "Bo", id="m")
    api.remember(memory)
    api.remember(memory)
    api.update("m", text="noted again", tags=["revised"])
    for _ in range(3):
        assert api.recalled("noted Ana Bo")
    assert api.edges() == {"Ana - Bo": 0.4}


def test_what_occurs_with_everything_is_associated_with_nothing(api):
    api.remember(*(together("Hub", f"Spoke{n}x") for n in range(60)))
    assert api.edges() == {}


def test_edges_per_node_are_bounded_and_a_newcomer_still_gets_a_chance(api, clock):
    api.remember(*[together("Filler")] * 400)
    api.remember(*[together("Hub", f"Spoke{n}x") for n in range(60)] * 2)
    assert len(api.edges(entity="Hub")) == 48
    clock.advance(hours=1)
    api.remember(together("Hub", "Late"))
    edges = api.edges(entity="Hub")
    assert len(edges) == 48 and "Hub - Late" in edges
    assert api("{ graphStats { maxDegree associations isolatedEntities } }") == {
        "maxDegree": 48,
        "associations": 48,
        "isolatedEntities": 14,
    }


def test_a_weight_decays_with_no_job_and_a_faded_edge_starts_afresh(api, clock):
    api.remember(together("Ana", "Bo"))
    ahead = 'past: weight(at: "2020-01-01T00:00:00Z") week: weight(at: "2026-01-22T12:00:00Z")'
    assert api.edges(ahead) == {"Ana - Bo": {"past": 0, "week": pytest.approx(0.2)}}
    clock.advance(days=15)
    assert api.edges() == {}
    api.remember(together("Ana", "Bo"))
    assert api.edges("weight activations") == {"Ana - Bo": {"weight": 0.4, "activations": 1}}


def test_erasing_or_revising_a_memory_takes_back_its_activations(api, server):
    api.remember(*(together("Ana", "Bo", "Cy", id=id) for id in ("marzipan", "two", "three")))
    api.feedback("HELPFUL", ["marzipan"])
    api.erase(ids=["marzipan"])
    assert api.edges()["Ana - Bo"] == pytest.approx(0.52)
    assert (
        server.cypher(
            "MATCH ()-[e:ASSOCIATED]->() WHERE any(s IN e.sources WHERE s ENDS WITH 'marzipan') RETURN e"
        )
        == []
    )
    api.update("two", entities=[{"name": "Ana"}, {"name": "Bo"}])
    assert api.edges() == {"Ana - Bo": pytest.approx(0.52), "Ana - Cy": 0.4, "Bo - Cy": 0.4}
    api.erase(ids=["three"])
    assert api.edges() == {"Ana - Bo": 0.4}


def test_an_edge_follows_a_fuller_name_a_merge_and_a_split(api):
    api.remember(together("Odile", "Fernbank"), together("The chair", "Fernbank"))
    ids = {each["name"]: each["id"] for each in api.entities("name id")}
    api.feedback("HELPFUL", entityIds=[ids["Odile"], ids["Fernbank"]])
    merge = "mutation ($ids: [ID!]!, $into: ID!) { mergeEntities(ids: $ids, into: $into) { id } }"
    api(merge, ids=[ids["Odile"]], into=ids["The chair"])
    assert api.edges("activations") == {"Fernbank - The chair": 3}
    split = 'mutation ($id: ID!) { splitEntity(id: $id, names: ["Odile"]) { id } }'
    api(split, id=ids["The chair"])
    assert api.edges("activations") == {"Fernbank - The chair": 2, "Fernbank - Odile": 1}

    api.remember("Bruno works at Zentrix", scope="names")
    api.remember("Bruno Keller cycles to work", scope="names")
    assert api.edges(scope="names", entity="Zentrix") == {"Bruno Keller - Zentrix": 0.4}


def test_the_strongest_come_first_and_pages_agree_while_time_passes(api, clock, refused):
    api.remember(*[together("Old", "Strong")] * 5, together("Old", "Weak"))
    clock.advance(days=3)
    api.remember(together("New", "Weak2"), *[together("New", "Middling")] * 2)
    weights = list(api.edges().values())
    assert weights == sorted(weights, reverse=True) and len(weights) == 4
    listed = "query ($after: String) { associations(first: 1, after: $after) { totalCount nodes { id } pageInfo { endCursor } } }"
    ids, after = [], None
    for _ in range(4):
        page = api(listed, after=after)
        ids, after = [*ids, page["nodes"][0]["id"]], page["pageInfo"]["endCursor"]
        clock.advance(days=2)
    assert len(set(ids)) == page["totalCount"] == 4
    with refused("INVALID_INPUT"):
        api(listed, after="YXNzb2NpYXRpb25zOng=")


def test_an_edge_goes_with_its_expired_memory_and_stays_in_its_tenant(api, server, clock):
    api.remember(together("Ana", "Bo", expiresAt=START.replace(hour=13).isoformat()))
    assert server.new_tenant().edges(reach="ALL") == {} != api.edges()
    clock.advance(hours=2)
    assert api.edges() == {}
