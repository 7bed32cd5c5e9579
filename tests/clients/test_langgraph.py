import asyncio
from typing import TypedDict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore, GetOp, ListNamespacesOp, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

from domain.core.checks import check_name
from domain.core.limits import Limits
from domain.core.scopes import check_path
from synaptome_client import Synaptome
from synaptome_client.langgraph import SynaptomeStore
from synaptome_client.langgraph._places import Places

DEEP = tuple("abcdefghij")
ITEMS = [
    (("users", "ana"), "a", {"n": 1, "kind": "x", "tags": ["p", "q"], "in": {"k": 1}}),
    (("users", "ana"), "", {"n": 2.5, "kind": ["x"], "tags": ["p"], "in": {"k": 2, "l": None}}),
    (("users", "anabel"), "synaptome:a", {"n": 3, "kind": "y", "long": "z" * 300}),
    (("users", "ana", "a/b %2F"), "k" * 600, {"n": 4, "kind": "x", "big": "é" * 60_000}),
    ((" ", "Zoë\n", "%more"), " ", {"n": 5}),
    (DEEP, "a", {"n": 6}),
    ((*DEEP[:-1], "other"), "a", {"n": 7, "kind": "x"}),
    (("users", "w" * 600), "a", {"n": 8}),
]


@pytest.fixture
def store(api, clock):
    with Synaptome(api.url, api.key, session="ignored") as memory:
        yield SynaptomeStore(memory, clock=clock)


def plain(items):
    return [(item.namespace, item.key, item.value) for item in items]


def test_it_answers_as_the_in_memory_store_does(store):
    stores = (store, InMemoryStore())

    def agree(ask):
        ours, theirs = map(ask, stores)
        assert ours == theirs

    for each in stores:
        each.batch([PutOp(*item, index=False) for item in ITEMS])
    agree(lambda s: plain(s.get(namespace, key) for namespace, key, _ in ITEMS))
    for prefix in [(), ("users",), ("users", "ana"), ("user",), DEEP[:8], DEEP, ITEMS[-1][0]]:
        agree(lambda s, p=prefix: sorted(plain(s.search(p)), key=str))
    for filter in [
        *({"kind": kind} for kind in ("x", ["x"], None, {"$ne": "x"}, {"$eq": "y"})),
        *({"n": n} for n in (1.0, {"$gt": 2, "$lte": 4}, {"$gte": 8}, {"$lt": "2"})),
        *({"tags": tags} for tags in ("p", ["p"], ["q", "p"])),
        {"in": {"k": {"$ne": 1}}},
        {"long": "z" * 300, "n": 3},
    ]:
        agree(lambda s, f=filter: sorted(plain(s.search((), filter=f)), key=str))
    # Its database stores give the newest first, and the one in memory the oldest.
    ours, theirs = (plain(each.search(("users", "ana"), filter={"in": {}})) for each in stores)
    assert ours == theirs[::-1]
    assert plain(store.search(("users", "ana"), filter={"in": {}}, limit=1, offset=1)) == ours[1:2]
    agree(lambda s: s.search((), limit=0))
    for arguments in [
        {},
        {"prefix": ("users", "*"), "max_depth": 2},
        {"prefix": ("*", "ana"), "suffix": ("*", "a/b %2F")},
        {"prefix": DEEP[:9], "suffix": ("other",)},
        {"max_depth": 1, "offset": 1, "limit": 1},
    ]:
        agree(lambda s, a=arguments: s.list_namespaces(**a))
    agree(lambda s: s.delete(DEEP, "a") or s.delete(DEEP, "a") or s.get(DEEP, "a"))
    agree(lambda s: plain(s.search(DEEP[:9])))
    assert DEEP not in store.list_namespaces()


def test_a_batch_reads_first_and_its_last_write_wins(store, clock):
    store.put(("a",), "k", {"v": 1}, index=False)
    clock.advance(minutes=1)
    writes = [PutOp(("a",), "k", None), PutOp(("a",), "k", {}), PutOp(("b",), "k", None)]
    reads = [GetOp(("a",), "k"), SearchOp(("a",)), ListNamespacesOp()]
    *nothing, item, found, namespaces = asyncio.run(store.abatch(writes + reads))
    assert (nothing, item.value, found, namespaces) == ([None] * 3, {"v": 1}, [item], [("a",)])
    now = store.get(("a",), "k")
    assert (now.value, now.created_at, now.updated_at) == ({}, item.created_at, clock.now)


def test_a_query_ranks_what_is_indexed(store):
    store.put(("ana",), "hidden", {"text": "Pizza is her favourite food"}, index=False)
    store.put(("ana",), "job", {"text": "She is a nurse", "aside": "food"}, index=["text"])
    store.put(("ana", "meals"), "food", {"dish": "She loves eating pizza", "good": True})
    store.put(("bruno",), "food", {"dish": "Bruno's favourite food is pizza"})
    found = store.search(("ana",), query="What food does she like?")
    assert [item.key for item in found] == ["food", "job", "hidden"]
    assert found[0].score > found[1].score and found[2].score is None
    for offset in range(4):
        page = store.search(("ana",), query="What food does she like?", offset=offset, limit=1)
        assert page == found[offset : offset + 1]
    assert store.search((), query="nurse", filter={"good": True}) == [found[0]]


def test_an_item_lives_for_its_ttl_since_it_was_last_read(api, store, clock):
    store = SynaptomeStore(store.client, index=False, ttl={"default_ttl": 10}, clock=clock)
    for key in ("read", "searched", "peeked"):
        store.put(("a", key), key, {"v": 1})
    store.put(("a", "kept"), "kept", {"v": 1}, ttl=None)
    put_at = clock.now
    clock.advance(minutes=6)
    store.get(("a", "read"), "read")
    store.search(("a", "searched"))
    store.get(("a", "peeked"), "peeked", refresh_ttl=False)
    reader = SynaptomeStore(Synaptome(api.url, api.mint(readOnly=True).key), clock=clock)
    assert reader.get(("a", "peeked"), "peeked")
    clock.advance(minutes=6)
    left = store.search(("a",), refresh_ttl=False)
    assert {item.key: item.updated_at for item in left} == dict.fromkeys(
        ["read", "searched", "kept"], put_at
    )
    clock.advance(minutes=6)
    assert store.list_namespaces() == [("a", "kept")]
    store.put(("a", "read"), "read", {"v": 2})
    assert store.get(("a", "read"), "read").value == {"v": 2}


def test_a_graph_remembers_across_runs_with_a_pinned_key(api):
    class State(TypedDict):
        said: str
        known: list[str]

    async def turn(state, *, store: BaseStore):
        found = await store.asearch(("ana",), query=state["said"], limit=1)
        await store.aput(("ana",), state["said"], {"text": state["said"]})
        return {"known": [item.key for item in found]}

    store = SynaptomeStore(Synaptome(api.url, api.mint(pin="shop/bot").key))
    graph = StateGraph(State).add_node(turn).add_edge(START, "turn").compile(store=store)
    said = ["I have a beagle", "I work at a bank", "How is my dog?"]
    known = [asyncio.run(graph.ainvoke({"said": each}))["known"] for each in said]
    assert known == [[], [said[0]], [said[0]]]
    assert api.texts(scope="shop/bot/langgraph/ana") == said


labels = st.text(st.characters(codec="utf-8", exclude_characters=".\0"), min_size=1)
namespaces = st.lists(labels | labels.map(lambda label: label * 90), max_size=10).map(tuple)


@given(namespaces, st.text() | st.sampled_from(["synaptome:a", "k" * 513]))
def test_any_namespace_and_key_has_a_legal_place(namespace, key):
    places = Places("shop/langgraph")
    scope = places.scope(namespace)
    check_path(scope, Limits())
    check_name(places.external_id(namespace, key), "externalId", Limits())
    assert places.namespace(scope) in (namespace, None)
    assert f"{scope}/".startswith(f"{places.scope(namespace[:-1])}/")
