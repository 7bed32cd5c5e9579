import json

from domain.operations.jobs import Cycle
from graph.operations.jobs import due_scopes
from tests.support import event_log
from tests.support.harness import said
from tests.support.workspaces import call, get, listed, note, put

EPISODES = {"kinds": ["EPISODE"]}
OF_SESSIONS = {"types": ["SESSION_OPENED", "SESSION_CLOSED", "SESSION_ARCHIVED"]}


def say(api, *messages, session="s", fields="id"):
    turns = [
        {"role": "USER", "text": m, "indexed": False} if isinstance(m, str) else m for m in messages
    ]
    return call(api, "addMessages", f"memories {{ {fields} }}", session=session, messages=turns)[
        "memories"
    ]


def standing(api, name="s"):
    return tuple(call(api, "session", "state closeReason messageCount", name=name).values())


def history(api):
    found = api("query ($f: EventFilter) { events(filter: $f) { nodes { type } } }", f=OF_SESSIONS)
    return [node["type"].removeprefix("SESSION_") for node in found["nodes"]]


def test_a_sessions_life(api):
    id = call(api, "openSession", "id", name="s", title="Billing", metadata={"a": None})
    (first,) = say(api, "one")
    for _ in range(2):
        assert call(api, "closeSession", "state", name="s") == "CLOSED"
    api.update(first["id"], at="2020-01-01T00:00:00Z")
    assert standing(api) == ("CLOSED", "REQUESTED", 1)
    call(api, "archiveSession", "id", name="s")
    assert listed(api, "sessions", "name") == []
    assert listed(api, "sessions", "name", states=["ARCHIVED"]) == ["s"]
    say(api, "two")
    assert call(api, "session", "title metadata closedAt archivedAt messageCount", name="s") == {
        "title": "Billing",
        "metadata": {"a": None},
        "closedAt": None,
        "archivedAt": None,
        "messageCount": 2,
    }
    assert history(api) == ["OPENED", "CLOSED", "ARCHIVED", "OPENED"]
    assert set(event_log.listed(api, filter=OF_SESSIONS)) == {id}


def test_listing_sessions(api, clock):
    api.remember(*({"text": "hi", "session": name, "indexed": False} for name in "abc"))
    clock.advance(seconds=1)
    put(api, "k", 1, scope="below", session="d")
    call(api, "closeSession", "id", name="b")
    assert listed(api, "sessions", "name") == ["c", "b", "a"]
    assert listed(api, "sessions", "name", reach="SUBTREE", states=["OPEN"]) == ["d", "c", "a"]
    assert listed(api.mint(pin="below"), "sessions", "name") == ["d"]


def test_idle_goes_by_the_last_write(api, server, clock):
    api.remember(said("long ago", "2020-01-01", session="s", indexed=False))
    put(api, "k", 1, session="busy")
    call(api, "openSession", "id", name="patient", idleSeconds=0)
    call(api, "openSession", "id", name="hasty", idleSeconds=60)
    assert api.maintain("sessionsClosed") == 0
    clock.advance(minutes=59)
    due = server.run(due_scopes(server.resources.database, Cycle.LIGHT, clock.now, 10_000))
    assert api.tenant in [scope.tenant for scope in due]
    put(api, "k", 2, session="busy")
    assert api.maintain("sessionsClosed") == 1
    clock.advance(minutes=1)
    assert [api.maintain("sessionsClosed", dryRun=dry) for dry in (True, False, False)] == [1, 1, 0]
    assert standing(api) == ("CLOSED", "IDLE", 1)
    clock.advance(minutes=59)
    api.maintain()
    assert listed(api, "sessions", "name", states=["OPEN"]) == ["patient"]
    put(api, "k", 3, session="busy")
    assert standing(api, "busy") == ("OPEN", None, 0)


def test_a_cap_closes_and_loses_nothing(api):
    call(api, "openSession", "id", name="s", maxMessages=2)
    say(api, "1", "2", "3")
    assert standing(api) == ("CLOSED", "FULL", 3)
    repeated = {"role": "USER", "text": "4", "externalId": "4", "indexed": False}
    for _ in range(2):
        say(api, repeated)
    assert standing(api) == ("OPEN", None, 4)
    say(api, "5")
    assert history(api) == ["OPENED", "CLOSED"] * 2


def test_messages_in_order_with_their_parts(api, clock):
    parts = [
        {"type": "REASONING", "text": "Hmm"},
        {"type": "TOOL_CALL", "name": "weather", "callId": "c1", "data": {"city": "Ghent"}},
    ]
    (_, called) = say(api, "Rain?", {"role": "ASSISTANT", "parts": parts}, fields="id text speaker")
    assert called["text"] == '[reasoning]\n[tool call] weather {"city": "Ghent"}'
    assert called["speaker"] == "assistant"
    api.remember(
        {"text": "Dry", "session": "s", "role": "TOOL", "expiresAt": "2026-01-16T00:00:00Z"}
    )
    api.update(called["id"], kind="CORRECTION")
    stored = api.memory(called["id"], "role parts { type text name callId data }")
    assert [{k: v for k, v in part.items() if v} for part in stored["parts"]] == parts
    assert api.recalled("weather", filter={"roles": ["ASSISTANT"]}) == [called["text"]]

    def roles(arguments):
        fields = f"messages({arguments}) {{ totalCount nodes {{ role }} pageInfo {{ endCursor }} }}"
        page = call(api, "session", fields, name="s")["messages"]
        return [n["role"] for n in page["nodes"]], page["totalCount"], page["pageInfo"]["endCursor"]

    *page, cursor = roles("first: 2")
    assert page == [["USER", "ASSISTANT"], 3]
    assert roles(f'after: "{cursor}"')[0] == ["TOOL"]
    assert roles(f'after: "{cursor}", newestFirst: true')[0] == ["USER"]
    assert roles("roles: [TOOL]")[:2] == (["TOOL"], 1)
    clock.advance(days=1)
    assert (standing(api)[2], roles("first: 5")[1]) == (2, 2)
    assert api.erase(pattern="call_id|^thinking$|false") == 0
    assert api.erase(pattern="Hmm") == 1


def test_a_role_says_who_i_and_you_are(api, refused):
    say(
        api,
        {"role": "SYSTEM", "text": "Be brief."},
        {"role": "USER", "text": "I live in Porto."},
        {"role": "ASSISTANT", "text": "You work at Fernbank."},
    )
    assert api.facts() == ["user lives_in Porto"]
    assert (
        api.entities("name memories { totalCount }", name="user")[0]["memories"]["totalCount"] == 2
    )
    with refused("INVALID_INPUT", "role"):
        api.remember({"text": "x", "kind": "NOTE", "role": "USER"})


def test_an_unindexed_message_is_only_kept(api, server):
    text = "Bruno lives in Ghent"
    for wait in (True, False):
        turn = {"text": text, "session": "s", "indexed": False, "externalId": str(wait)}
        (kept,) = api.remember(turn, wait=wait, fields="id pending indexed")
        assert (kept["pending"], kept["indexed"]) == (False, False)
    api.remember({"text": "Where does Odile live?", "session": "s"})
    api.remember({"text": text, "session": "s", "indexed": False})
    api.feedback("HELPFUL", [kept["id"]], query="Where does Bruno live?")
    api.update(kept["id"], text=f"{text} now")
    api.maintain(cycle="HEAVY")
    for options in ({}, {"hops": 2, "diversity": 0.5}):
        assert api.recalled("Where does Bruno live?", options=options) == ["Where does Odile live?"]
    assert "Odile" in api('{ context(query: "Where does Odile live?") { text } }')["text"]
    assert api.facts() == []
    api.remember(turn | {"indexed": True})
    assert api.facts() == ["Bruno lives_in Ghent"]
    api.remember(turn)
    assert (api.facts(), api.erase(pattern="Ghent")) == ([], 3)
    assert "ghent" not in server.everything_of(api)


def test_only_an_opened_session_outlives_its_messages(api, server):
    call(api, "openSession", "id", name="opened")
    ids = [say(api, "hi", session=name)[0]["id"] for name in ("opened", "zentrix")]
    call(api, "closeSession", "id", name="zentrix")
    api.erase(ids=ids)
    assert standing(api, "opened") == ("OPEN", None, 0)
    assert "zentrix" not in server.everything_of(api)


def work(api, session="s"):
    call(api, "setTask", "id", session=session, task={"goal": "Deploy the shop", "type": "deploy"})
    action = {"kind": "ACTION", "text": "migrate", "data": {"to": 7}}
    note(api, "musing", action, {"kind": "LESSON", "text": "Back up first"}, session=session)


def details(server, api):
    rows = server.cypher(
        "MATCH (m:Memory {scope: $s, kind: 'episode'}) RETURN m.details AS d ORDER BY m.position",
        s=f"{api.tenant}/",
    )
    return [json.loads(row["d"]) for row in rows]


def test_a_closed_sessions_task_becomes_one_episode(api, server, clock):
    (asked,) = say(api, "Please deploy")
    work(api)
    clock.advance(hours=1)
    assert api.maintain("episodesFormed") == 1
    assert api.maintain("episodesFormed") == 0
    assert [each["outcome"] for each in details(server, api)] == ["partial"]

    call(api, "setTask", "id", session="s", task={"outcome": "SUCCESS", "tokens": 9})
    call(api, "closeSession", "id", name="s")
    (episode,) = details(server, api)
    assert (episode["outcome"], episode["seconds"], episode["tokens"]) == ("success", 3600, 9)
    assert episode["actions"] == [{"name": "migrate", "arguments": {"to": 7}}]
    assert episode["lessons"] == ["Back up first"]
    (memory,) = api.memories("author sources { nodes { id } }", filter=EPISODES)["nodes"]
    assert memory == {"author": "RULES", "sources": {"nodes": [asked]}}
    assert len(api.recalled("deploying the shop", filter={"taskTypes": ["deploy"]})) == 1

    call(api, "setTask", "id", session="s", task={"goal": "Tidy up", "outcome": "FAILURE"})
    call(api, "closeSession", "id", name="s")
    assert [len(each["actions"]) for each in details(server, api)] == [1, 0]
    call(api, "clearWorkingMemory", session="s")
    assert len(details(server, api)) == 2
    api.erase(ids=[asked["id"]])
    assert details(server, api) == []


def test_an_erased_episode_stays_away(api):
    work(api)
    call(api, "closeSession", "id", name="s")
    assert api.erase(filter=EPISODES) == 1
    put(api, "k", 1, session="s")
    call(api, "closeSession", "id", name="s")
    assert (api.maintain("episodesFormed"), api.texts()) == (0, [])


def test_erasing_a_session(api, server):
    call(api, "openSession", "id", name="zentrix", title="Quillon")
    say(api, "Quillon again", session="zentrix")
    work(api, "zentrix")
    call(api, "createCheckpoint", "id", session="zentrix")
    call(api, "closeSession", "id", name="zentrix")
    put(api, "k", "stays", session="other")
    erased = [call(api, "eraseSession", "erased workingMemory", name="zentrix") for _ in range(2)]
    assert erased == [{"erased": 2, "workingMemory": 8}, {"erased": 0, "workingMemory": 0}]
    left = server.everything_of(api)
    assert not any(word in left for word in ("zentrix", "quillon", "deploy", "musing"))
    assert get(api, "k", session="other") == "stays"
