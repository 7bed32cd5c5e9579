from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.hostile import examples

EVERY_FIELD = {
    "text": "  Zoë's café\r\n\x00opens at 8 🥐 ",
    "kind": "DOCUMENT",
    "speaker": "Zoë",
    "session": "first",
    "at": "2024-03-01T23:30:00.000123-08:00",
    "id": "my-own-id",
    "externalId": "row/7",
    "tags": ["b", "a"],
    "metadata": {"tool": {"args": [1, "a", None, {"k": True}]}, "empty": {}, "big": 2**64},
    "importance": 0.25,
    "expiresAt": "2030-01-01T00:00:00+00:00",
    "agentId": "planner",
    "runId": "run-9",
}


def test_every_field_comes_back_as_given(api):
    fields = " ".join(EVERY_FIELD)
    assert api.remember(EVERY_FIELD, fields=fields) == [EVERY_FIELD]
    assert api.memory("my-own-id", fields) == EVERY_FIELD


def test_defaults(api, clock):
    note, message = api.remember(
        "A note",
        {"text": "A turn", "speaker": "Ana", "at": "2024-05-01T10:00:00"},
        fields="kind at tags pending",
    )
    assert note == {"kind": "NOTE", "at": clock().isoformat(), "tags": [], "pending": False}
    assert (message["kind"], message["at"]) == ("MESSAGE", "2024-05-01T10:00:00+00:00")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"text": " \n"}, r"memories\[1\].text is blank"),
        ({"text": "picnic plan \ud83e"}, r"memories\[1\].text is not valid Unicode"),
        ({"text": "x", "tags": ["\ud83e"]}, r"memories\[1\].tags\[0\]"),
        ({"text": "x", "metadata": {"\ud83e": 1}}, r"memories\[1\].metadata"),
        ({"text": "x", "metadata": [float("nan")]}, r"memories\[1\].metadata"),
        ({"text": "x", "importance": 1.5}, r"memories\[1\].importance"),
        ({"text": "x", "session": ""}, r"memories\[1\].session is blank"),
        ({"text": "x", "at": "last Tuesday"}, r"\[1\].at"),
        ({"text": "x", "at": "0001-01-01T00:00:00+05:00"}, r"\[1\].at"),
        ({"text": "x", "at": 5}, r"\[1\].at"),
    ],
)
def test_a_bad_item_is_named_and_nothing_is_stored(api, refused, bad, message):
    with refused("INVALID_INPUT", message):
        api.remember("fine", bad)
    assert api.texts() == []


@pytest.mark.parametrize("at", ["0001-01-01T00:00:00+00:00", "9999-12-31T23:59:59.999999+00:00"])
def test_the_ends_of_time(api, at):
    (stored,) = api.remember({"text": "An extreme date, yesterday or next year", "at": at})
    assert api.memory(stored["id"], "at") == {"at": at}
    assert len(api.recalled("extreme")) == 1


def test_a_retry_changes_nothing(api, clock):
    memory = {"text": "Tea at five", "externalId": "a", "metadata": {"x": 1, "y": 2}}
    first = api.remember(memory, fields="id at revision")
    clock.advance(hours=1)
    assert api.remember(memory | {"metadata": {"y": 2, "x": 1}}, fields="id at revision") == first
    assert api("{ events { totalCount } }")["totalCount"] == 1


def test_new_content_is_a_revision(api, clock):
    (first,) = api.remember({"text": "The launch is in Lisbon", "externalId": "launch"})
    clock.advance(days=1)
    change = {"type": "CORRECTION", "by": "Ana", "reason": "Wrong city"}
    api.remember({"text": "The launch is in Madrid", "externalId": "launch", "change": change})
    history = (
        "revisions { totalCount nodes { number text changeType changedBy reason changedFields } }"
    )
    assert api.memory(first["id"], f"revision {history}") == {
        "revision": 2,
        "revisions": {
            "totalCount": 1,
            "nodes": [
                {
                    "number": 1,
                    "text": "The launch is in Lisbon",
                    "changeType": "CORRECTION",
                    "changedBy": "Ana",
                    "reason": "Wrong city",
                    "changedFields": ["text", "at"],
                }
            ],
        },
    }
    assert api.recalled("Lisbon") == ["The launch is in Madrid"]
    assert api("{ entities { nodes { name } } }")["nodes"] == [{"name": "Madrid"}]


def test_true_is_not_one_in_metadata(api):
    api.remember({"text": "x", "externalId": "a", "metadata": {"n": 1}})
    again = api.remember(
        {"text": "x", "externalId": "a", "metadata": {"n": True}}, fields="revision"
    )
    assert again == [{"revision": 2}]


def test_one_external_id_twice_in_a_batch_applies_in_order(api):
    stored = api.remember(
        {"text": "one", "externalId": "a"},
        {"text": "two", "externalId": "a"},
        fields="id text revision",
    )
    assert stored[0] == stored[1]
    assert (stored[0]["text"], stored[0]["revision"]) == ("two", 2)


def test_external_ids_belong_to_a_scope(api):
    api.remember({"text": "left", "externalId": "a"}, scope="left")
    api.remember({"text": "right", "externalId": "a"}, scope="right")
    assert api('{ memory(scope: "right", externalId: "a") { text } }') == {"text": "right"}
    assert api('{ memory(externalId: "a") { text } }') is None


def test_a_callers_id_is_unique_in_the_tenant_only(api, server, refused):
    api.remember({"text": "mine", "id": "x"})
    assert api.remember({"text": "mine", "id": "x"}, fields="revision") == [{"revision": 1}]
    with refused("CONFLICT"):
        api.remember({"text": "other", "id": "x"})
    with refused("CONFLICT", "another scope"):
        api.remember("all or none", {"text": "mine", "id": "x"}, scope="elsewhere")
    assert api.texts(reach="SUBTREE") == ["mine"]
    assert server.new_tenant().remember({"text": "theirs", "id": "x"}) == [{"id": "x"}]


def test_update_changes_only_what_is_named(api, refused):
    (stored,) = api.remember({"text": "Tea at five", "speaker": "Ana", "tags": ["old"]})
    updated = api.update(stored["id"], "text speaker tags revision", tags=["new"], speaker=None)
    assert updated == {"text": "Tea at five", "speaker": None, "tags": ["new"], "revision": 2}
    assert api.recalled("tea", filter={"tags": ["new"]}) == ["Tea at five"]
    assert api.recalled("tea", filter={"tags": ["old"]}) == []
    with refused("CONFLICT", "revision 2"):
        api.update(stored["id"], text="Coffee", if_revision=1)
    with refused("INVALID_INPUT", "patch.text"):
        api.update(stored["id"], text=None)
    with refused("NOT_FOUND"):
        api.update("nothing", text="Coffee")


def test_races(api):
    copies = [{"text": "One write, sent twenty times", "externalId": "once"}] * 20
    notes = [f"Invoice {n} was sent to Marlow Dynamics Inc. on time." for n in range(20)]
    with ThreadPoolExecutor(40) as pool:
        list(pool.map(api.remember, copies + notes))
    assert api.memories()["totalCount"] == 21
    found = api("{ entities(first: 200) { nodes { name memories { totalCount } } } }")["nodes"]
    assert [e["memories"]["totalCount"] for e in found if "Marlow" in e["name"]] == [20]


def test_metadata_is_inert(api, server):
    other = server.new_tenant()
    metadata = {"tenant": other.tenant, "scope": "x", "id": "y"}
    (stored,) = api.remember({"text": "Inert", "metadata": metadata}, fields="id scope metadata")
    assert (stored["scope"], stored["metadata"]) == ("", metadata)
    assert api.memory("y", "id") is None
    assert other.texts(reach="SUBTREE") == []


def test_query_syntax_is_only_text(api):
    odd = "Pet`) RETURN 1 //"
    api.remember(
        {"text": "A cat", "tags": [odd], "session": odd, "metadata": {odd: odd}},
        "A dog",
        scope="a b",
    )
    filter = {"tags": [odd], "sessions": [odd], "metadata": {odd: odd}}
    assert api.recalled(odd, filter=filter, scope="a b") == ["A cat"]


def test_events_name_each_change_in_order(api):
    first, second = api.remember("one", "two", scope="a")
    (third,) = api.remember("three", scope="b")
    api.update(first["id"], text="uno")
    document = """query ($after: String) { events(reach: SUBTREE, first: 3, after: $after) {
        nodes { type subjectId } pageInfo { endCursor } } }"""
    page = api(document)
    rest = api(document, after=page["pageInfo"]["endCursor"])
    assert [(e["type"], e["subjectId"]) for e in page["nodes"] + rest["nodes"]] == [
        ("REMEMBERED", first["id"]),
        ("REMEMBERED", second["id"]),
        ("REMEMBERED", third["id"]),
        ("REVISED", first["id"]),
    ]


@examples(15)
@given(
    st.lists(
        st.lists(
            st.tuples(
                st.sampled_from("abcdef"), st.sampled_from(["s", "t", None]), st.integers(1, 4)
            ),
            min_size=1,
            max_size=5,
        ),
        min_size=1,
        max_size=4,
    )
)
def test_turns_follow_their_times_in_any_order_of_writes(server, batches):
    api, final = server.new_tenant(), {}
    for batch in batches:
        api.remember(
            *(
                {
                    "text": name,
                    "externalId": name,
                    "session": session,
                    "at": f"2024-01-0{day}T00:00:00Z",
                }
                for name, session, day in batch
            )
        )
        final |= {name: (session, day) for name, session, day in batch}
    in_order = sorted(final, key=lambda name: final[name][1])
    nodes = api.memories("text previous { text } next { text }")["nodes"]
    assert [node["text"] for node in nodes] == in_order
    for node in nodes:
        session = final[node["text"]][0]
        turns = [name for name in in_order if session and final[name][0] == session]
        chain = [None, *({"text": name} for name in turns or [node["text"]]), None]
        place = chain.index({"text": node["text"]})
        assert (node["previous"], node["next"]) == (chain[place - 1], chain[place + 1])
    sessions = server.cypher(
        "MATCH (s:Session {scope: $scope}) RETURN s.name AS name", scope=f"{api.tenant}/"
    )
    assert {row["name"] for row in sessions} == {
        session for session, _ in final.values() if session
    }
