"""Recall's options, its routing, spreading activation, and explanations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.events.activation import EdgeType, NodeKind
from domain.recall.cards import FeatureTable, FeatureTag, pack, sketch, vectors_of
from domain.recall.spreading import Spread, SpreadingSettings, SpreadLink, SpreadNode
from extraction.text.questions import read_question
from tests.support.harness import said

EXPLAINED = """query ($query: String!, $options: RecallOptions, $effort: Effort! = FAST, $scope: String) {
    recall(query: $query, options: $options, effort: $effort, scope: $scope) {
        explain { shape steps { name candidates milliseconds } }
        facts { level fact { subject predicate object } }
        hits { excerpt explain { signals { name stage effect share } path { kind label via } } } } }"""
FILLER = [
    said(f"The {thing} in room {number} needs cleaning", "2024-01-01")
    for thing in ("window", "carpet", "kettle", "printer", "desk", "blind", "radiator")
    for number in range(12)
]
CHAIN = [
    said("Ilse works at Fernbank", "2024-02-01"),
    said("Fernbank is based in Ghent", "2024-02-02"),
    said("Bruno lives in Ghent", "2023-03-01"),
    said("Bruno moved to Porto", "2025-03-01"),
    said("The automobile would not start", "2024-05-01"),
    said("I renewed my passport on 3 March 2022", "2024-06-01"),
    said("I fixed the fence", "2026-01-14"),
]


@pytest.fixture(scope="module")
def stored(server):
    api = server.new_tenant()
    api.remember(*FILLER, *CHAIN)
    return api


@pytest.fixture
def notes(stored, clock):
    return stored


def hit(found, text):
    return next(each["explain"] for each in found["hits"] if each["excerpt"] == text)


def stages(explanation):
    return {signal["stage"] for signal in explanation["signals"]}


@pytest.mark.parametrize(
    ("query", "shape"),
    [
        ("ERR_CONN_42", "IDENTIFIER"),
        ("what changed in billing.py", "IDENTIFIER"),
        ("When did Ana move?", "TEMPORAL"),
        ("What did I do last week?", "TEMPORAL"),
        ("Where does Ana's sister work?", "RELATIONAL"),
        ("What hobbies does Ana have?", "LIST"),
        ("Is the office open?", "GENERAL"),
    ],
)
def test_a_query_has_a_shape(query, shape):
    assert read_question(query).shape.name == shape


def test_each_mode_searches_only_its_own_index(notes, break_embedder):
    assert notes.recalled("car trouble", options={"mode": "VECTOR"})[0].startswith("The automobile")
    by_meaning = notes(EXPLAINED, query="automobile", options={"mode": "VECTOR"})
    assert "KEYWORD" not in stages(by_meaning["hits"][0]["explain"])
    break_embedder("")
    assert notes.recalled("car trouble", options={"mode": "KEYWORD"}) == []
    found = notes.recall("automobile", options={"mode": "KEYWORD"})
    assert (len(found["hits"]), found["keywordOnly"]) == (1, False)


def test_dates_match_when_it_was_said_and_when_it_happened(notes):
    assert notes.recalled("What happened yesterday?")[0] == "I fixed the fence"
    assert notes.recalled("What happened in March 2022?")[0].startswith("I renewed")
    off = {"weights": [{"stage": "DATES", "weight": 0}]}
    found = notes(EXPLAINED, query="the fence yesterday", options=off)
    assert "DATES" not in stages(hit(found, "I fixed the fence"))


def test_as_of_goes_back_in_time(notes):
    assert notes.recalled("Where does Bruno live?")[0] == "Bruno moved to Porto"
    then = notes(
        EXPLAINED, query="Where does Bruno live?", options={"asOf": "2024-01-01T00:00:00Z"}
    )
    assert [each["excerpt"] for each in then["hits"]] == ["Bruno lives in Ghent"]
    assert [each["fact"]["object"] for each in then["facts"]] == ["Ghent"]


def test_a_half_life_halves_the_score(api):
    for day in ("2026-01-05", "2026-01-15"):
        api.remember(said("The gate code", day, id=day), scope=day)
    new, old = api.recall("gate code", reach="SUBTREE", options={"recencyHalfLifeDays": 10})["hits"]
    assert old["score"] / new["score"] == pytest.approx(0.5, abs=0.01)


def test_diversity_makes_room_beside_near_duplicates(api):
    pears, query = "Marta adores ripe pears", "Which fruit does Marta like, apples?"
    api.remember(*(f"Marta likes green apples{end}" for end in ("", " a lot", " too")), pears)
    assert pears not in api.recalled(query, limit=2)
    assert pears in api.recalled(query, limit=2, options={"diversity": 1})


def test_activation_reaches_what_shares_no_word_and_shows_the_way(notes):
    far = "Fernbank is based in Ghent"
    options = {"hops": 4, "mode": "KEYWORD", "edgeTypes": ["MENTION"]}
    assert far not in notes.recalled("Ilse", options={"mode": "KEYWORD"})
    assert far not in notes.recalled("Ilse", options=options | {"hops": 1})
    assert far not in notes.recalled("Ilse", options=options | {"edgeTypes": ["CONVERSATION"]})
    explanation = hit(notes(EXPLAINED, query="Ilse", options=options), far)
    assert [(step["label"], step["via"]) for step in explanation["path"]] == [
        ("Ilse works at Fernbank", None),
        ("Fernbank", "MENTION"),
        (far, "MENTION"),
    ]
    assert "SPREADING" in stages(explanation)
    lit = notes(EXPLAINED, query="Ilse", options=options | {"edgeTypes": None})["facts"]
    assert [each["fact"]["subject"] for each in lit][:2] == ["Ilse", "Fernbank"]


def test_activation_crosses_to_ancestors_but_not_to_siblings_or_past_a_filter(api):
    api.remember("Fernbank is based in Ghent", scope="a")
    api.remember("Fernbank owes us money", scope="a/sibling")
    api.remember({"text": "Ilse works at Fernbank", "tags": ["x"]}, scope="a/own")
    arguments = {"scope": "a/own", "options": {"hops": 3, "mode": "KEYWORD"}}
    assert api.recalled("Ilse", **arguments)[1:] == ["Fernbank is based in Ghent"]
    assert api.recalled("Ilse", filter={"tags": ["x"]}, **arguments) == ["Ilse works at Fernbank"]


def test_explain_accounts_for_the_steps_and_the_signals(notes):
    found = notes(EXPLAINED, query="Who is Ilse's employer?", effort="THOROUGH")
    steps = {step["name"]: step["candidates"] for step in found["explain"]["steps"]}
    assert (steps["keyword"], steps["vector"], steps["reading"]) == (1, 64, 10)
    assert steps["reranking"] > 10
    best = found["hits"][0]
    assert best["excerpt"] == "Ilse works at Fernbank"
    assert sum(signal["share"] for signal in best["explain"]["signals"]) == pytest.approx(1)
    assert {"VECTOR", "RERANKER"} <= stages(best["explain"])


def test_a_turn_that_no_index_found_is_explained_by_its_neighbour(api):
    api.remember(*({"text": t, "session": "s"} for t in ("Favourite novel?", "Middlemarch.")))
    found = api(EXPLAINED, query="novel", options={"mode": "KEYWORD"})
    assert [step["via"] for step in hit(found, "Middlemarch.")["path"]] == [None, "CONVERSATION"]


@pytest.mark.parametrize(
    "options",
    [
        {"hops": 6},
        {"diversity": 2},
        {"recencyHalfLifeDays": 0},
        {"weights": [{"stage": "FACTS", "weight": -1}]},
        {"mode": "KEYWORD", "weights": [{"stage": "KEYWORD", "weight": 0}]},
    ],
)
def test_nonsense_options_are_refused(notes, refused, options):
    with refused("INVALID_INPUT"):
        notes.recall("anything", options=options)


def node(key):
    return SpreadNode(NodeKind.ENTITY, key)


def test_a_hub_passes_on_less_and_the_weak_are_inhibited():
    spread = Spread.seeded({node("rare"): 1, node("hub"): 1})
    ends = [("rare", "a", 1), ("hub", "b", 16), ("hub", "c", 100)]
    links = [SpreadLink(node(a), node(b), EdgeType.FACT, 1, degree) for a, b, degree in ends]
    spread.advance(links, SpreadingSettings())
    assert {n.key: spread.lit[n].level for n in spread.frontier} == pytest.approx(
        {"a": 0.8, "b": 0.11}
    )


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.integers(1, 9))))
def test_levels_are_fractions_and_every_path_starts_at_a_seed(edges):
    spread, settings = Spread.seeded({node("0"): 1}), SpreadingSettings(width=3)
    links = [
        SpreadLink(node(str(a)), node(str(b)), EdgeType.FACT, 1, degree) for a, b, degree in edges
    ]
    for _ in range(4):
        spread.advance([link for link in links if link.source in spread.frontier], settings)
        assert len(spread.frontier) <= 3
    for each, lit in spread.lit.items():
        assert 0 < lit.level <= 1
        assert len(spread.path_to(each)) == lit.hop


@given(st.lists(st.lists(st.integers(0, 5)), min_size=1), st.lists(st.integers(0, 9), unique=True))
def test_a_deck_counts_what_was_packed(rows, wanted):
    features = FeatureTable([pack({FeatureTag.START: [3], FeatureTag.TERM: row}) for row in rows])
    assert features.counts(FeatureTag.TERM, wanted).tolist() == [
        [row.count(w) for w in wanted] for row in rows
    ]


def test_a_sketch_keeps_its_vectors_direction():
    vector = np.random.default_rng(0).normal(size=384).astype(np.float32)
    kept, missing = vectors_of([sketch(vector), None])
    assert kept @ vector / np.linalg.norm(vector) > 0.9999
    assert not missing.any()
