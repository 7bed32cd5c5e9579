import pytest

from domain.core.keys import Grant, Key
from domain.core.scopes import Scope
from graph.core.transactions import write_scope
from graph.erasure import erasure
from services.erasure.expiry import erase_due
from services.erasure.removal import erase_tenant
from services.resources import Caller
from synaptome.welcome import DEMO_SCOPE, load_demo
from tests.support.every_label import fill_with_every_label
from tests.support.harness import said

MEMORIES = [
    said("a: Odile speaks Greek", "2020-01-01", tags=["old"], importance=0.1),
    said("b: card 4111-1111", "2025-01-01", kind="DOCUMENT", importance=0.9),
    said("c: Odile works at Fernbank", "2026-01-10", session="s"),
]


@pytest.mark.parametrize(
    ("selectors", "erased"),
    [
        ({"ids": [MEMORIES[1]["id"], "unknown"]}, "b"),
        ({"olderThanDays": 30}, "ab"),
        ({"importanceBelow": 0.2}, "a"),
        ({"importanceBelow": 0.5}, "ac"),
        ({"filter": {"tags": ["old"]}}, "a"),
        ({"filter": {"since": "2024-01-01T00:00:00Z", "before": "2026-01-01T00:00:00Z"}}, "b"),
        ({"filter": {"kinds": ["DOCUMENT"]}}, "b"),
        ({"filter": {"sessions": ["s"]}}, "c"),
        ({"pattern": r"\d{4}-\d{4}"}, "b"),
        ({"entity": "ODILE"}, "ac"),
        ({"entity": "Odile", "olderThanDays": 30}, "a"),
        ({"entity": "nobody"}, ""),
        ({"everything": True}, "abc"),
    ],
)
def test_selectors_with_a_dry_run(api, selectors, erased):
    api.remember(*MEMORIES, scope="a")
    for neighbour in ("", "a/b"):
        api.remember(MEMORIES[0] | {"id": None}, scope=neighbour)
    assert api.erase(scope="a", dryRun=True, **selectors) == len(erased)
    assert len(api.texts(scope="a")) == 3
    assert api.erase(scope="a", **selectors) == len(erased)
    assert [text[0] for text in api.texts(scope="a")] == [c for c in "abc" if c not in erased]
    assert sum(
        s["memoryCount"] for s in api("{ scopes { nodes { memoryCount } } }")["nodes"]
    ) == 5 - len(erased)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"ids": []},
        {"filter": {}},
        {"filter": {"tags": []}},
        {"pattern": "("},
        {"everything": True, "entity": "x"},
        {"everything": True, "ids": []},
        {"everything": True, "reach": "ANCESTORS"},
        {"olderThanDays": -1},
    ],
)
def test_an_unclear_selection_erases_nothing(api, refused, arguments):
    api.remember("It stays")
    with refused("INVALID_INPUT"):
        api.erase(**arguments)
    assert api.texts() == ["It stays"]


def test_only_a_key_that_writes_there_erases(api, server, refused):
    (stored,) = api.remember("It stays", scope="a")
    for key in (api.mint(readOnly=True), api.mint(pin="a/b")):
        with refused("FORBIDDEN"):
            key.erase(scope="a", everything=True)
    assert api.mint(pin="a/b").erase(ids=[stored["id"]]) == 0
    assert server.new_tenant().erase(scope="a", ids=[stored["id"]]) == 0


def test_no_residue(api, server):
    text = "Quillon Varga owes Zentrix 40 euros. He paid Zentrix yesterday."
    (stored,) = api.remember({"text": text, "session": "zentrix talks", "speaker": "Varga"})
    api.update(stored["id"], text=f"{text} Quillon Varga lives in Ghent.")
    api("mutation ($id: ID!) { retractFact(id: $id) { id } }", **api.facts("id")[0])
    ids = [api.entities("id", name=name)[0]["id"] for name in ("Zentrix", "Quillon Varga")]
    api(
        "mutation ($ids: [ID!]!, $into: ID!) { mergeEntities(ids: $ids, into: $into) { id } }",
        ids=ids[:1],
        into=ids[1],
    )
    assert api.erase("erased revisions", ids=[stored["id"]]) == {"erased": 1, "revisions": 1}
    left = server.everything_of(api)
    assert not any(
        word in left
        for word in (
            "quillon",
            "varga",
            "zentrix",
            "ghent",
            "['fact']",
            "['entity']",
            "['passage']",
        )
    )


def test_what_was_closed_holds_again_and_the_conversation_closes_up(api):
    turns = [
        said(f"Bruno moved to {city}", f"202{n}-01-01", session="s")
        for n, city in enumerate(["Ghent", "Porto", "Leeds"])
    ]
    api.remember(*turns)
    api.erase(ids=[turns[1]["id"]])
    assert api.memory(turns[0]["id"], "next { text }") == {"next": {"text": turns[2]["text"]}}
    api.erase(ids=[turns[2]["id"]])
    assert api.facts() == ["Bruno lives_in Ghent"]
    assert api.memory(turns[0]["id"], "superseded") == {"superseded": False}


def test_a_pattern_reaches_revisions_and_assertions(api, server):
    (stored,) = api.remember("Tove's gate word is marzipan77")
    api.update(stored["id"], text="Tove cycles to work")
    api.assert_fact("Tove", "says", "marzipan77")
    assert api.erase("erased revisions assertions", pattern="marzipan") == {
        "erased": 0,
        "revisions": 1,
        "assertions": 1,
    }
    assert api.texts() == ["Tove cycles to work"]
    assert "marzipan" not in server.everything_of(api)


def test_a_hard_pattern_is_no_trouble(api):
    api.remember("a" * 5000 + "!", wait=False)
    assert api.erase(pattern="^(a+)+$") == 0
    assert api.erase(pattern="^(a+)+!$") == 1


@pytest.mark.parametrize("selector", [{"everything": True}, {"pattern": "Note"}])
def test_erasing_many(api, selector):
    for count in (1000, 205):
        api.remember(
            *({"text": f"Note {n}", "session": "s"} for n in range(count)), scope="big", wait=False
        )
    api.remember("one", "two", "three", scope="small")
    assert api.erase(scope="big", **selector) == 1205
    assert api("{ stats(reach: SUBTREE) { memories sessions } }") == {"memories": 3, "sessions": 0}


def test_erasing_a_scope_leaves_nothing_of_it(api, server):
    pinned = fill_with_every_label(api, "users/wendeline")
    for label in ("Listener", "Relay", "Completion"):  # They need another replica, or an LLM.
        server.cypher(
            f"CREATE (:{label} {{scope: $s, id: ''}})", s=f"{api.tenant}/users/wendeline/"
        )
    indexed = server.cypher(
        "SHOW INDEXES YIELD labelsOrTypes, entityType WHERE entityType = 'NODE' "
        "UNWIND labelsOrTypes AS label RETURN DISTINCT label"
    )
    filled = server.everything_of(api)
    unfilled = {row["label"] for row in indexed if f"['{row['label'].lower()}']" not in filled}
    assert unfilled == {"Store", "Tenant", "Job", "Erasure", "Tombstone"}, (
        "a new label must be filled here, and erased with its scope"
    )
    assert api.erase("erased scopes", scope="users", reach="SUBTREE", everything=True) == {
        "erased": 4,
        "scopes": 1,
    }
    assert "wendeline" not in server.everything_of(api)
    assert pinned.post("{ __typename }").status_code == 401
    assert api.remember("Anew", scope="users/wendeline", fields="revision") == [{"revision": 1}]


def test_a_wipe_that_was_cut_short_is_finished(api, server, refused):
    api.remember("Bruno lives in Ghent", scope="half")
    resources = server.resources
    server.run(
        write_scope(
            resources.database, Scope(api.tenant, "half"), resources.clock, erasure.begin_wipe
        )
    )
    with refused("UNAVAILABLE", "being erased"):
        api.remember("More", scope="half")
    server.run(erase_due(resources))
    assert "half" not in server.everything_of(api)


def test_erasing_a_tenant(api, server):
    fill_with_every_label(api, "a")
    other = server.new_tenant()
    other.remember("It stays", scope="a")
    server.run(erase_tenant(server.resources.database, api.tenant, server.clock))
    assert server.everything_of(api) == "[]"
    assert other.texts(scope="a") == ["It stays"]


def test_an_expired_memory_takes_its_facts_along(api, server, clock):
    api.remember(
        said("Bruno lives in Ghent", "2023-01-01"),
        said("Bruno moved to Porto", "2025-01-01", id="x", expiresAt="2026-01-16T00:00:00Z"),
    )
    clock.advance(days=1)
    assert "Bruno lives_in Porto" not in api.facts(history=True)
    server.run(erase_due(server.resources))
    assert api.facts() == ["Bruno lives_in Ghent"]
    assert "porto" not in server.everything_of(api)


@pytest.mark.parametrize("how", [{"pattern": "(?i)Quillon"}, {"entity": "Quillon Varga"}])
def test_a_name_is_found_in_any_field_and_any_case(api, server, how):
    api.remember(
        "Quillon Varga is my neighbour",
        "i saw quillon varga at the bank",
        {"text": "Good morning", "speaker": "Quillon Varga"},
        {"text": "Rent is due", "tags": ["quillon-varga"]},
        {"text": "A parcel came", "metadata": {"for": ["QUILLON VARGA"]}},
        {"text": "Unread: Quillon Varga", "indexed": False},
        "It stays",
    )
    assert (api.erase(**how), api.texts()) == (6, ["It stays"])
    assert "quillon" not in server.everything_of(api)


def test_a_lone_name_takes_neither_a_word_nor_a_namesake(api):
    stay = ["Prices rose in May", "Odile Marsh rang", "Odile Brandt rang too"]
    api.remember(*stay, "lunch with odile", {"text": "Hello", "speaker": "Rose"})
    api.erase(entity="Rose")
    api.erase(entity="Odile")
    assert api.texts() == stay


def test_a_pattern_for_digits_passes_over_ids(api):
    api.remember({"text": "It stays", "session": "chat-2025", "externalId": "msg-4471"}, "PIN 4471")
    assert (api.erase(pattern=r"\d{4}"), api.texts()) == (1, ["It stays"])


def test_the_demo_is_not_loaded_over_what_was_done_to_it(api, server):
    caller = Caller(server.resources, Key("demo", api.tenant, None, Grant(), server.clock()))
    server.run(load_demo(caller))
    first, second, *_ = api.memories("id", scope=DEMO_SCOPE)["nodes"]
    api.update(first["id"], text="Edited")
    api.erase(scope=DEMO_SCOPE, ids=[second["id"]])
    before = api.texts(scope=DEMO_SCOPE)
    server.run(load_demo(caller))
    assert api.texts(scope=DEMO_SCOPE) == before
