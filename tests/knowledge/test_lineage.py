from itertools import permutations

import pytest

from domain.knowledge.lineage import MemoryType, cued_type
from tests.support.harness import said

ERROR = said("PaymentGateway crashed with a connection timeout", "2025-03-01")
TASK = said("TODO: add retries to PaymentGateway for the connection timeout", "2025-03-02")
FIX = said("Fixed the PaymentGateway connection timeout by adding retries", "2025-03-03")
OTHER = said("We decided to paint the kitchen yellow", "2025-03-02")
NAMES = {ERROR["id"]: "error", TASK["id"]: "task", FIX["id"]: "fix", OTHER["id"]: "other"}
ENDS = "source { id } relation target { id }"


def links(api, memory, direction="BOTH"):
    document = f"query ($id: ID!, $way: LineageDirection!) {{ lineage(id: $id, direction: $way) {{ links {{ {ENDS} }} }} }}"
    found = api(document, id=memory["id"], way=direction)["links"]
    # The judge of changes may add that the fix put the task out of date.
    found = [each for each in found if each["relation"] != "SUPERSEDED_BY"]
    return sorted(
        f"{NAMES[e['source']['id']]} {e['relation']} {NAMES[e['target']['id']]}" for e in found
    )


def judge(api, verb, source, target, relation=""):
    document = f"mutation ($s: ID!, $t: ID!) {{ {verb}Link(sourceId: $s, targetId: $t {relation}) {{ status }} }}"
    return api(document, s=source["id"], t=target["id"])["status"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ERROR["text"], "ERROR"),
        (TASK["text"], "TASK"),
        (FIX["text"], "LEARNING"),
        (OTHER["text"], "DECISION"),
        ("It turns out the cache was cold", "DISCOVERY"),
        ("The build slows down whenever CI is busy", "PATTERN"),
        ("Context: we are a team of four", "CONTEXT"),
        ("Have you decided?", None),
        ("The run had no errors, and we haven't decided", None),
        ("A debugger and a prefixed name", None),
        ("A night of terror", None),
    ],
)
def test_types_are_cued_by_whole_stated_words(text, expected):
    assert cued_type(text) == (expected and MemoryType[expected])


def test_a_given_type_outranks_the_cues(api):
    api.remember(ERROR | {"type": "CONTEXT"}, TASK, "Plain", {"text": "Hi", "speaker": "Ana"})
    assert [n["type"] for n in api.memories("type")["nodes"]] == [
        "CONTEXT",
        "TASK",
        "OBSERVATION",
        "CONVERSATION",
    ]
    assert api.texts(filter={"types": ["TASK"]}) == [TASK["text"]]


@pytest.mark.parametrize("order", list(permutations([ERROR, TASK, FIX]))[::2])
def test_links_are_inferred_in_any_order(api, order):
    for memory in (OTHER, *order):
        api.remember(memory)
    assert links(api, FIX, "CAUSES") == [
        "error CAUSED task",
        "error RESOLVED_BY fix",
        "task RESOLVED_BY fix",
    ]
    assert links(api, FIX, "EFFECTS") == links(api, OTHER) == []
    root = api("query ($id: ID!) { rootCause(id: $id) { memory { id } } }", id=FIX["id"])
    assert root == {"memory": {"id": ERROR["id"]}}


def test_distant_memories_are_not_linked(api):
    api.remember(ERROR, TASK | {"at": "2025-04-01T00:00:00Z"})
    assert links(api, TASK) == []


def test_verdicts_stick_and_inferences_do_not(api, refused):
    api.remember(ERROR, TASK, FIX, OTHER)
    assert judge(api, "reject", ERROR, TASK) == "REJECTED"
    assert judge(api, "confirm", TASK, FIX) == "CONFIRMED"
    judge(api, "add", FIX, OTHER, ", relation: INFORMED")
    api.update(TASK["id"], tags=["again"])
    api.update(FIX["id"], text="Lunch was good")
    assert links(api, FIX) == ["fix INFORMED other", "task RESOLVED_BY fix"]
    assert links(api, ERROR) == []
    counts = api("{ lineageStats { relation status count } }")
    statuses = [each["status"] for each in counts if each["relation"] != "SUPERSEDED_BY"]
    assert sorted(statuses) == ["CONFIRMED", "CONFIRMED", "REJECTED"]
    with refused("NOT_FOUND"):
        judge(api, "confirm", ERROR, OTHER)
    with refused("INVALID_INPUT"):
        judge(api, "add", FIX, FIX, ", relation: CAUSED")


def test_a_cycle_of_causes_ends(api):
    api.remember(ERROR, TASK)
    judge(api, "add", TASK, ERROR, ", relation: CAUSED")
    assert links(api, TASK) == ["error CAUSED task", "task CAUSED error"]
    assert (
        len(
            api("query ($id: ID!) { rootCause(id: $id) { links { depth } } }", id=TASK["id"])[
                "links"
            ]
        )
        == 1
    )


def test_only_a_decision_that_says_so_supersedes(api):
    api.remember(
        said("We decided to use Postgres for the orders database", "2025-03-01", id="first"),
        said("We decided to back up the Postgres orders database nightly", "2025-03-02"),
        said(
            "We decided to use MySQL instead of Postgres for the orders database",
            "2025-03-03",
            id="last",
        ),
    )
    found = api(f'{{ lineage(id: "first", depth: 1) {{ links {{ {ENDS} }} }} }}')["links"]
    assert [e["target"]["id"] for e in found if e["relation"] == "SUPERSEDED_BY"] == ["last"]


def test_hierarchy(api, refused):
    move = "mutation ($id: ID!, $parent: ID) { setParent(id: $id, parentId: $parent) { parent { id } } }"
    api.remember(
        {"text": "c", "id": "c", "parentId": "b"},
        {"text": "b", "id": "b", "parentId": "a"},
        {"text": "a", "id": "a"},
    )
    api.remember({"text": "x", "id": "x"}, scope="elsewhere")
    assert api.memory("c", "ancestors { nodes { id } }")["ancestors"]["nodes"] == [
        {"id": "b"},
        {"id": "a"},
    ]
    assert api.memory("a", "children { nodes { id } }")["children"]["nodes"] == [{"id": "b"}]
    for parent in ("a", "c"):
        with refused("INVALID_INPUT", "cycle"):
            api(move, id="a", parent=parent)
    with refused("NOT_FOUND"):
        api(move, id="b", parent="x")
    assert api(move, id="c", parent="a") == {"parent": {"id": "a"}}
    api.erase(ids=["a"])
    assert api.memory("c", "parent { id }") == {"parent": None}
