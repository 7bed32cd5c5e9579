import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.core.limits import Limits
from domain.core.scopes import Scope
from domain.tasks.task_episodes import episode_of
from domain.tasks.working_memory import ScratchpadEntry, ScratchpadEntryKind, Task
from graph.core.transactions import write_scope
from graph.erasure import erasure
from services.erasure.expiry import any_due, erase_due
from tests.support.harness import START, ApiError
from tests.support.hostile import examples
from tests.support.workspaces import call, get, listed, note, put

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@examples(20)
@given(value=JSON.filter(lambda value: value is not None))
def test_any_value_comes_back_exactly(api, value):
    put(api, "k", value)
    assert json.dumps(get(api, "k")) == json.dumps(value)


def test_slots_belong_to_one_scope_and_session(api, server, refused):
    value = {"none": None, "big": 2**200, "nul": "\0", "list": [None, False, 1.0]}
    put(api, "k", value, scope="a")
    put(api, "k", 0, scope="a", session="s")
    assert (get(api, "k", scope="a"), get(api, "k", scope="a", session="s")) == (value, 0)
    call(api, "setTask", "id", task={"goal": "Keep it", "state": value}, scope="a")
    assert call(api, "task", "state", scope="a") == value
    assert get(api, "k") is get(api, "k", scope="a/b") is None
    assert get(server.new_tenant(), "k", scope="a") is None
    assert api("{ scopes { nodes { path } } }") == {"nodes": [{"path": "a"}]}
    for key in (api.mint(readOnly=True), api.mint(pin="a/b")):
        with refused("FORBIDDEN"):
            put(key, "k", 1, scope="a")
        with refused("FORBIDDEN"):
            call(key, "clearWorkingMemory", scope="a")
    with refused("FORBIDDEN"):
        get(api.mint(pin="b"), "k", scope="a")


def test_expiry(api, server, clock):
    put(api, "brief", "ephemeral", ttlSeconds=5)
    put(api, "usual", "weeklong")
    put(api, "kept", "lasting", expires=False)
    call(api, "createCheckpoint", "id")
    clock.advance(seconds=4)
    assert get(api, "brief") == "ephemeral"
    clock.advance(seconds=1)
    call(api, "restoreCheckpoint", "id")
    assert get(api, "brief") is None
    assert call(api, "deleteSlot", key="brief") is False
    assert listed(api, "slots", "key") == ["kept", "usual"]
    assert server.run(any_due(server.resources))
    server.run(erase_due(server.resources))
    assert "ephemeral" not in server.everything_of(api)
    clock.advance(days=7)
    api.maintain()
    assert "weeklong" not in server.everything_of(api)
    assert get(api, "kept") == "lasting"


def test_compare_and_set(api, clock, refused):
    with refused("CONFLICT", "doesn't exist"):
        put(api, "k", 1, ifVersion=1)
    first = put(api, "k", 1, ifVersion=0)
    with refused("CONFLICT", f"at version {first}"):
        put(api, "k", 2, ifVersion=0)
    second = put(api, "k", 2, ifVersion=first)
    with refused("CONFLICT"):
        call(api, "deleteSlot", key="k", ifVersion=first)
    assert call(api, "deleteSlot", key="k", ifVersion=second) is True
    call(api, "clearWorkingMemory")
    assert put(api, "k", 3, ifVersion=0, ttlSeconds=1) not in (first, second)
    clock.advance(seconds=1)
    put(api, "k", 4, ifVersion=0)
    assert get(api, "k") == 4


def test_racing_increments_lose_nothing(api):
    def increment(_):
        while True:
            slot = call(api, "slot", "value version", key="n") or {"value": 0, "version": 0}
            try:
                return put(api, "n", slot["value"] + 1, ifVersion=slot["version"])
            except ApiError as error:
                if error.code != "CONFLICT":
                    raise

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(increment, range(20)))) == 20
    assert get(api, "n") == 20
    assert listed(api, "slots", "key") == ["n"]


def test_a_write_never_outlives_a_wipe(api, server, refused):
    put(api, "k", 0, scope="a")
    scope, resources = Scope(api.tenant, "a"), server.resources
    server.run(write_scope(resources.database, scope, resources.clock, erasure.begin_wipe))
    with refused("UNAVAILABLE", "being erased"):
        put(api, "k", 1, scope="a")

    def write_or_wipe(n):
        with suppress(ApiError):
            put(api, f"k{n}", n, scope="a") if n % 6 else api.erase(scope="a", everything=True)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write_or_wipe, range(24)))
    api.erase(scope="a", everything=True)
    assert f"{api.tenant}/a/" not in server.everything_of(api)


def test_a_write_does_not_wait_for_the_scope(api, server):
    put(api, "k", 0)

    async def meanwhile(locked):
        await asyncio.to_thread(put, api, "k", 1)
        return await asyncio.to_thread(note, api, "not held up")

    resources = server.resources
    held = write_scope(resources.database, Scope(api.tenant, ""), resources.clock, meanwhile)
    assert (server.run(held), get(api, "k")) == ([1], 1)


def test_listing_slots(api):
    call(api, "setTask", "id", task={"goal": "No slot"})
    for key in ("plan/b", "plan/a", "planet", "plan/", "z"):
        put(api, key, 1)
    assert listed(api, "slots", "key") == ["plan/", "plan/a", "plan/b", "planet", "z"]
    assert listed(api, "slots", "key", prefix="plan/") == ["plan/", "plan/a", "plan/b"]


def test_a_task_is_patched_until_its_goal_changes(api, clock, refused):
    fields = "id goal state outcome endedAt version"
    first = call(api, "setTask", fields, task={"goal": "Ship", "state": {"step": 1}}, ifVersion=0)
    clock.advance(minutes=1)
    done = call(api, "setTask", fields, task={"outcome": "SUCCESS"}, ifVersion=first["version"])
    assert (done["id"], done["state"]) == (first["id"], {"step": 1})
    assert done["endedAt"] == clock.now.isoformat()
    assert call(api, "task", fields) == done
    with refused("CONFLICT"):
        call(api, "setTask", "id", task={"state": 2}, ifVersion=first["version"])
    other = call(api, "setTask", fields, task={"goal": "Rest"})
    assert other["id"] != first["id"]
    assert other["state"] is other["outcome"] is other["endedAt"] is None


def test_a_tasks_episode_keeps_the_latest_lessons_that_fit_a_memory():
    limits, task = Limits(), Task(id="t", goal="Ship", started_at=START)
    texts = [" " * 40_000 + f"{n} " + "x" * 40_000 for n in range(40)]
    entries = [
        ScratchpadEntry(text=text, kind=ScratchpadEntryKind.LESSON, at=START) for text in texts
    ]
    episode = episode_of(task, entries, limits)
    episode.check("episode", limits)
    assert len(episode.text) <= limits.text_characters
    assert [each.split()[0] for each in episode.lessons] == list(map(str, range(9, 40)))


def test_a_refused_message_is_named_as_it_was_given(api, refused):
    messages = [{"role": "USER", "text": "Hello", "speaker": " "}]
    with refused("INVALID_INPUT", r"messages\[0\]\.speaker"):
        call(api, "addMessages", "__typename", session="s", messages=messages)


def test_a_scratchpad_appends_once(api, refused):
    action = {"text": "run", "kind": "ACTION", "data": {"n": None}, "id": "x"}
    assert note(api, "one", action, action, "one") == [1, 2, 2, 3]
    assert note(api, action, "two") == [2, 4]
    with refused("CONFLICT"):
        note(api, "lost", action | {"text": "walk"})
    assert listed(api, "scratchpad", "text") == ["one", "run", "one", "two"]
    assert listed(api, "scratchpad", "number", newestFirst=True) == [4, 3, 2, 1]
    assert listed(api, "scratchpad", "data", kinds=["ACTION"]) == [{"n": None}]


def test_checkpoints_restore_backwards_and_forwards(api, refused):
    def state():
        notes = listed(api, "scratchpad", "text")
        return listed(api, "slots", "value"), call(api, "task", "state"), notes

    put(api, "a", "first")
    put(api, "b", "deleted")
    call(api, "setTask", "id", task={"goal": "Ship", "state": 1})
    note(api, "one")
    early, before = call(api, "createCheckpoint", "id", name="early"), state()
    stale = put(api, "a", "second")
    put(api, "c", "added")
    call(api, "deleteSlot", key="b")
    call(api, "setTask", "id", task={"state": 2})
    note(api, "two")
    counts, after = call(api, "createCheckpoint", "slotCount entryCount"), state()
    assert counts == {"slotCount": 2, "entryCount": 2}

    call(api, "restoreCheckpoint", "id", id=early)
    assert state() == before == (["first", "deleted"], 1, ["one"])
    call(api, "restoreCheckpoint", "id")
    assert state() == after
    with refused("CONFLICT"):
        put(api, "a", "third", ifVersion=stale)
    call(api, "restoreCheckpoint", "id", name="early", keepScratchpad=True)
    assert state() == (*before[:2], ["one", "two"])

    with refused("NOT_FOUND"):
        call(api, "restoreCheckpoint", "id", id=early, session="other")
    assert call(api, "session", "id", name="other") is None
    assert listed(api, "checkpoints", "name") == [None, "early"]
    assert [call(api, "deleteCheckpoint", id=early) for _ in range(2)] == [True, False]
    assert call(api, "clearWorkingMemory") == 10
    assert (state(), listed(api, "checkpoints", "id")) == (([], None, []), [])


def test_no_list_shows_half_of_a_restore(api):
    for name in "xy":
        for key in "abcd":
            put(api, key, name)
        call(api, "createCheckpoint", "id", name=name)

    def restore_and_read(name):
        call(api, "restoreCheckpoint", "id", name=name)
        return "".join(node["value"] for node in call(api, "slots", "nodes { value }")["nodes"])

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(restore_and_read, "xy" * 6)) <= {"xxxx", "yyyy"}


def test_a_pattern_reaches_all_of_it(api, server):
    put(api, "word", {"gate": ["marzi\npan"]}, session="s")
    put(api, "other", "stays")
    call(api, "setTask", "id", task={"goal": "Find marzi\npan"}, session="s")
    note(api, {"text": "seen", "data": "marzi\npan"}, "stays", session="s")
    call(api, "createCheckpoint", "id", name="marzi\npan", session="s")
    call(api, "openSession", "id", name="s", title="marzi\npan")
    assert api.erase("workingMemory", pattern="goal|started|null") == 0
    assert api.erase("workingMemory", pattern=r"marzi\span", dryRun=True) == 8
    assert api.erase("workingMemory", pattern=r"marzi\span") == 8
    assert "marzi" not in server.everything_of(api)
    call(api, "restoreCheckpoint", "id", session="s")
    assert (get(api, "other"), listed(api, "scratchpad", "text", session="s")) == (
        "stays",
        ["stays"],
    )


def test_credentials_are_redacted(api, server):
    secret = {"password": "hunter2hunter2"}
    put(api, "password", secret["password"])
    call(api, "setTask", "id", task={"goal": "Log in", "state": secret})
    note(api, {"text": "password=hunter2hunter2", "data": secret})
    call(api, "openSession", "id", metadata=secret)
    message = {"role": "TOOL", "parts": [{"type": "DATA", "data": secret}], "indexed": False}
    call(api, "addMessages", "memories { id }", session="s", messages=[message])
    assert "hunter2" not in server.everything_of(api)


@pytest.mark.parametrize(
    ("field", "arguments", "code"),
    [
        ("setSlot", {"key": " ", "value": 1}, "INVALID_INPUT"),
        ("setSlot", {"key": "k", "value": "\ud800"}, "INVALID_INPUT"),
        ("setSlot", {"key": "k", "value": 1, "ttlSeconds": 0}, "INVALID_INPUT"),
        ("setSlot", {"key": "k", "value": 1, "ttlSeconds": 1, "expires": False}, "INVALID_INPUT"),
        ("setSlot", {"key": "k", "value": 1, "ifVersion": -1}, "INVALID_INPUT"),
        ("setSlot", {"key": "k", "value": 1, "session": ""}, "INVALID_INPUT"),
        ("setSlot", {"key": "k" * 513, "value": 1}, "LIMIT_EXCEEDED"),
        ("setSlot", {"key": "k", "value": "x" * 2**18}, "LIMIT_EXCEEDED"),
        ("setTask", {"task": {"state": 1}}, "INVALID_INPUT"),
        ("setTask", {"task": {"goal": "\ud800"}}, "INVALID_INPUT"),
        ("setTask", {"task": {"goal": "g", "tokens": -1}}, "INVALID_INPUT"),
        ("appendScratchpad", {"entries": [{"text": ""}]}, "INVALID_INPUT"),
        ("scratchpad", {"after": "c2xvdHM6YQ=="}, "INVALID_INPUT"),
        ("slots", {"prefix": "\ud800"}, "INVALID_INPUT"),
        ("openSession", {"idleSeconds": -1}, "INVALID_INPUT"),
        ("closeSession", {"name": "unknown"}, "NOT_FOUND"),
        ("addMessages", {"session": "s", "messages": [{"role": "USER"}]}, "INVALID_INPUT"),
        (
            "addMessages",
            {"session": "s", "messages": [{"role": "USER", "parts": [{"type": "TOOL_CALL"}]}]},
            "INVALID_INPUT",
        ),
    ],
)
def test_bad_input_leaves_nothing(api, refused, field, arguments, code):
    with refused(code):
        call(api, field, "__typename", **arguments)
    assert api("{ scopes { totalCount } }") == {"totalCount": 0}
