from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.core.scopes import Scope
from domain.knowledge.consolidation import ConsolidationSettings, decayed, distilled_at, next_decay
from domain.learning.associations import partition
from domain.memories.messages import voice_of
from extraction.text.patterns import sentences_in
from graph.core.transactions import write_scope
from graph.knowledge.consolidation import next_due
from graph.memories import store
from services.operations import maintenance
from services.operations.sweep import Sweep
from tests.support.harness import START, said

SETTINGS = ConsolidationSettings()
BUILDS = [
    said("The nightly build hangs whenever the marzipan cache is cold", "2025-12-01", id="first"),
    said("The nightly build hangs whenever the cache is cold", "2025-12-02"),
    said("Again the nightly build hangs, with a cold cache", "2025-12-03"),
    said("Whenever the cache is cold, the nightly build hangs", "2025-12-04"),
]
WORDS = ["new", "old", "main", "central", "internal", "online", "customer", "basic", "core"]
GREEK = [said(f"Odile speaks Greek{'!' * n}", f"2026-01-{n:02d}") for n in (1, 2, 12)]


@pytest.fixture
def maintain(server, api, clock):
    """Runs consolidation alone, and returns how many subjects each type of event had."""

    def run(dry_at=None, resources=server.resources):
        sweep = Sweep(resources, Scope(api.tenant, ""), dry_at or clock(), dry=bool(dry_at))
        server.run(maintenance.consolidate(sweep))
        return {type.name: len(subjects) for type, subjects in sweep.new_events.items()}

    return run


@pytest.fixture
def due(server, api, clock):
    scope = Scope(api.tenant, "")
    return lambda: server.run(write_scope(server.resources.database, scope, clock, next_due))


def patterns(api):
    return api.facts("object support distilled", predicates=["recurs"])


def naming(*names, type="CONCEPT"):
    return [
        {"text": "noted", "id": name, "entities": [{"name": name, "type": type}]} for name in names
    ]


def similar(api):
    nodes = api.entities("name similar(first: 10) { nodes { entity { name } } }")
    found = {n["name"]: [s["entity"]["name"] for s in n["similar"]["nodes"]] for n in nodes}
    return {name: others for name, others in found.items() if others}


def communities(api):
    nodes = api("{ communities { nodes { size members { nodes { name } } } } }")["nodes"]
    assert all(node["size"] == len(node["members"]["nodes"]) for node in nodes)
    return [[member["name"] for member in node["members"]["nodes"]] for node in nodes]


def associate(api, pairs, times=1):
    """Once lasts a fortnight, and twice for months."""
    noted = [{"text": "noted", "entities": [{"name": n} for n in pair.split()]} for pair in pairs]
    api.remember(*noted * times)


def test_a_fact_is_distilled_when_its_third_memory_comes_of_age(api, clock, maintain, due):
    assert due() is None
    api.remember(*GREEK)
    assert due() <= clock()
    assert "FACT_DISTILLED" not in maintain()
    assert due() == START + timedelta(days=4)
    assert maintain(dry_at=due()) == {"FACT_DISTILLED": 1}
    assert api.facts("distilled") == [{"distilled": False}]
    clock.advance(days=4)
    assert maintain() == {"FACT_DISTILLED": 1}
    api.remember("Odile speaks Greek")
    assert api.facts("distilled support") == [{"distilled": True, "support": 4}]
    api.erase(ids=[GREEK[0]["id"]])
    assert api.facts("distilled") == [{"distilled": False}]
    clock.advance(days=7)
    assert maintain() == {}
    assert api.facts("distilled") == [{"distilled": True}]


def test_a_pattern_keeps_no_word_of_an_erased_or_revised_source(api, server, maintain):
    api.remember(*BUILDS)
    assert maintain() == {"FACT_FORMED": 1, "FACT_DISTILLED": 1}
    assert maintain() == {}
    assert patterns(api) == [{"object": BUILDS[0]["text"], "support": 4, "distilled": True}]
    api.erase(ids=[BUILDS[0]["id"]])
    assert patterns(api) == [{"object": BUILDS[1]["text"], "support": 3, "distilled": True}]
    assert "marzipan" not in server.everything_of(api)
    api.update(BUILDS[1]["id"], text="Lunch was late")
    assert patterns(api) == []
    assert maintain() == {}


def test_a_young_repeat_waits_and_a_retracted_pattern_stays_so(api, clock, maintain, refused):
    api.remember(*BUILDS[:2], BUILDS[3]["text"])
    assert maintain() == {}
    clock.advance(days=7)
    assert maintain()["FACT_DISTILLED"] == 1
    (fact,) = api.facts("id")
    with refused("CONFLICT"):
        api("mutation ($id: ID!) { reinforceFact(id: $id) { id } }", **fact)
    api("mutation ($id: ID!) { retractFact(id: $id) { id } }", **fact)
    api.remember(BUILDS[2])
    assert maintain() == {}
    assert patterns(api) == []


def test_opposites_other_speakers_and_other_scopes_repeat_nothing(api, maintain):
    text = "I {}burn the toast on rainy mornings"
    api.remember(
        *(
            {"text": text.format(word), "speaker": speaker, "at": "2025-01-01T00:00:00Z"}
            for word, speaker in [("", "Ana"), ("still ", "Ana"), ("never ", "Ana"), ("", "Bo")]
        ),
        *BUILDS[:2],
    )
    api.remember(*BUILDS[2:], scope="inner")
    maintain()
    assert patterns(api) == []


def test_a_pattern_never_copies_a_fact(api, maintain):
    text = "Home, sweet rainy home for Bruno: cobbled Ghent"
    api.remember(*(said(text + "!" * n, "2025-01-01") for n in range(3)))
    assert maintain(dry_at=START)["FACT_DISTILLED"] == 1
    api.remember("Bruno lives in Ghent")
    maintain()
    assert api.facts() == ["Bruno lives_in Ghent"]


def test_a_validator_vetoes_a_pattern(api, server, maintain, monkeypatch):
    api.remember(*BUILDS)
    monkeypatch.setattr(
        server.resources.analyser, "validators", [lambda _, text: "cold" not in text]
    )
    assert maintain() == {}


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("Thanks so much for the lovely birthday flowers, Mel!", None),
        ("I really appreciate all the support and help.", None),
        ("The nightly build hangs on a cold cache?", None),
        ("The nightly build might hang on a cold cache.", None),
        ("Below is a detailed breakdown of each step.", "assistant"),
        ("```\nimport numpy pandas torch\n```", None),
        ("total = price * quantity + shipping", None),
        ("Odile speaks fluent modern Greek.", None),
        ("Heartbeat check: nothing needs attention.", None),
    ],
)
def test_what_is_never_a_pattern(read, text, speaker):
    reading = read(text, speaker)
    assert not sentences_in("m", text, speaker, voice_of(speaker), reading, SETTINGS.min_terms)


def test_a_dry_run_over_several_batches_matches_the_real_one(
    api, server, clock, maintain, monkeypatch
):
    for module in ("operations.sweep", "knowledge.patterns", "knowledge.consolidation"):
        monkeypatch.setattr(f"services.{module}.BATCH", 2)
    api.remember(*naming("Postgres", "volcano", "cello", "PostgreSQL"), GREEK[0])
    text = "The nightly build hangs on cold runner {}"
    api.remember(*(said(text.format(n), "2025-01-01") for n in range(5)))
    before, later = server.everything_of(api), START + timedelta(days=36_000)
    foreseen = maintain(dry_at=later)
    assert server.everything_of(api) == before
    clock.now = later
    assert maintain() == foreseen
    assert foreseen["FACT_DISTILLED"] == 1
    assert foreseen["FACT_FADED"] == 2
    assert foreseen["ENTITY_LINKED"] >= 1
    assert patterns(api)[0]["support"] == 5


def test_confidence_decays_by_the_clock_until_a_source_restates_it(api, server, clock, maintain):
    def confidence():
        return api.facts("confidence", subject="Odile")[0]["confidence"]

    (stored,) = api.remember(said("Odile speaks Greek", "2020-01-01"))
    api.assert_fact("Ana", "likes", "tea")
    fresh = confidence()
    clock.advance(days=90)
    assert confidence() == fresh
    clock.advance(days=210)
    api.update(stored["id"], tags=["recounted"])
    assert confidence() == pytest.approx(fresh / 2)
    assert api.memory(stored["id"], "facts { nodes { confidence } }")["facts"]["nodes"] == [
        {"confidence": confidence()}
    ]
    mean = api("{ factStats { meanConfidence } }")["meanConfidence"]
    assert mean == pytest.approx((1 + fresh / 2) / 2)
    assert maintain() == {}
    assert f"'currentconfidence': {confidence()}" in server.everything_of(api)
    clock.advance(days=700)
    assert maintain() == {"FACT_FADED": 1}
    clock.advance(days=700)
    assert maintain() == {}
    assert confidence() < SETTINGS.faded_below
    api.remember("Odile speaks Greek")
    assert confidence() > fresh


def test_similar_entities_are_linked_and_people_are_not(api, server, maintain):
    api.remember(*naming("Postgres", "pottery class", "volcano"))
    api.remember(*naming("Jon", "John", "Ana Silva", "Ana Costa", type="PERSON"))
    api.remember(naming("PostgreSQL")[0] | {"id": None}, scope="inner")
    assert maintain() == {}
    api.remember(*naming("PostgreSQL", "ceramics course"))
    assert maintain(dry_at=START) == {"ENTITY_LINKED": 2}
    assert similar(api) == {}
    assert maintain() == {"ENTITY_LINKED": 2}
    assert maintain() == {}
    api.erase(ids=["pottery class"])
    assert similar(api) == {"Postgres": ["PostgreSQL"], "PostgreSQL": ["Postgres"]}


def test_links_are_bounded_and_outlast_a_failing_embedder(api, maintain, break_embedder, due):
    api.remember(*naming(*(f"the {word} billing service" for word in WORDS)))
    maintain()
    api.remember(*naming("billing service"))
    mend = break_embedder("billing")
    assert maintain() == {}
    assert due() == START
    mend()
    assert maintain() == {"ENTITY_LINKED": 1}
    assert len(similar(api)["billing service"]) == SETTINGS.similar_links


def test_links_are_made_again_by_another_embedder(api, server, maintain, due):
    api.remember(*naming("Postgres", "PostgreSQL"))
    maintain()
    database, own = server.resources.database, server.resources.analyser.embedder.identity
    (before,) = server.cypher("MATCH (s:Store) RETURN s {.*} AS store")
    # Only the entities' part of a change, since other tests need the passages' index.
    slot = store.VectorIndex(9, "another", (0,))
    server.run(database.run("create_entity_index", slot=9, dimensions=own.dimensions))
    server.run(database.run("await_indexes"))
    server.cypher("MATCH (s:Store) SET s.fingerprint = 'another'")
    try:
        assert due() == START
        assert maintain() == {}
        assert maintain(resources=replace(server.resources, slot=slot)) == {"ENTITY_LINKED": 2}
        assert similar(api) == {"Postgres": ["PostgreSQL"], "PostgreSQL": ["Postgres"]}
    finally:
        server.cypher("MATCH (s:Store) SET s = $store", **before)
        server.run(database.run("drop_entity_index", slot=9))
    restored = replace(server.resources, slot=replace(server.resources.slot, retired=(9,)))
    assert maintain(resources=restored) == {"ENTITY_LINKED": 2}
    assert "embedding_9" not in server.everything_of(api)


def test_communities_form_keep_their_ids_and_dissolve(api, server, clock, maintain):
    api.remember(*naming("Ana", "Bo", "Cy", "Di", "Quillon", "Tove", "Una", type="PERSON"))
    associate(api, ["Cy Ana", "Cy Bo", "Ana Bo"], times=2)
    associate(api, ["Quillon Tove"], times=2)
    assert maintain(dry_at=START) == {"COMMUNITY_FORMED": 2}
    assert communities(api) == []
    assert maintain() == {"COMMUNITY_FORMED": 2}
    first = api.entities("community { id }", name="Ana")
    associate(api, ["Cy Di"], times=3)
    assert "COMMUNITY_FORMED" not in maintain()
    assert communities(api) == [["Cy", "Ana", "Bo", "Di"], ["Quillon", "Tove"]]
    assert api.entities("community { id }", name="Di") == first
    cursor = api("{ communities(first: 1) { pageInfo { endCursor } } }")["pageInfo"]["endCursor"]
    rest = api(
        "query ($c: String) { communities(after: $c) { totalCount nodes { size } } }", c=cursor
    )
    assert rest == {"totalCount": 2, "nodes": [{"size": 2}]}
    assert communities(server.new_tenant()) == communities(api.mint(pin="inner")) == []
    api.erase(entity="Quillon")
    assert len(communities(api)) == 1
    assert api.entities("community { id }", name="Tove") == [{"community": None}]
    clock.advance(days=200)
    maintain()
    assert communities(api) == []


def test_unchanged_communities_are_not_computed_again(api, server, maintain, monkeypatch):
    api.remember(*naming("Ana", "Bo", type="PERSON"))
    associate(api, ["Ana Bo"], times=2)
    maintain()
    monkeypatch.setattr("services.learning.associations.partition", lambda *_: [])
    maintain()
    assert communities(api) == [["Ana", "Bo"]]


days = st.floats(0, 20_000).map(lambda count: timedelta(days=count))


@given(st.floats(0, 1), st.integers(1, 1000), days, days)
def test_decay_only_falls_and_support_slows_it(confidence, support, silence, more):
    now = decayed(confidence, support, silence, SETTINGS)
    assert 0 <= decayed(confidence, support, silence + more, SETTINGS) <= now <= confidence
    assert decayed(confidence, support + 1, silence, SETTINGS) >= now
    wait = next_decay(confidence, support, silence, SETTINGS)
    assert (wait is None) == (now < SETTINGS.faded_below)
    if wait is not None:
        assert wait > timedelta()
        assert decayed(confidence, support, silence + wait, SETTINGS) > SETTINGS.faded_below * 0.999


@given(st.lists(days, max_size=6))
def test_a_fact_is_distilled_exactly_when_enough_memories_are_old(ages):
    at = distilled_at([START - age for age in ages], SETTINGS)
    old = sum(age >= SETTINGS.min_age for age in ages)
    assert (at is not None and at <= START) == (old >= SETTINGS.min_support)


@given(st.lists(st.tuples(*[st.sampled_from("abcdefgh")] * 2, st.floats(0.01, 1)), max_size=20))
def test_a_partition_is_disjoint_and_ignores_order(edges):
    groups = partition(edges, 1)
    assert groups == partition([(b, a, weight) for a, b, weight in reversed(edges)], 1)
    members = [id for group in groups for id in group]
    assert len(members) == len(set(members))
    assert all(len(group) >= 2 for group in groups)
