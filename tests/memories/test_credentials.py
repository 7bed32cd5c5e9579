"""Credentials are redacted on every way in, with default settings."""

import json

import pytest

from tests.support.calls import MUTATIONS, WORDS, call_tool
from tests.support.commands import as_json, command, point_at, printed
from tests.support.credentials import TOKENS
from tests.support.transfers import imported, mutate, written

TOKEN, PASSWORD = TOKENS[3], "s3cret" + "Pw9"
LEAK = f"Deploys use GITHUB_TOKEN={TOKEN} and postgres://app:{PASSWORD}@db.example/shop"
REMEMBER = (
    "mutation ($m: [MemoryInput!]!) { remember(memories: $m) { redacted memories { text } } }"
)


def holds_none(server, api):
    everything = server.everything_of(api)
    return TOKEN.lower() not in everything and PASSWORD.lower() not in everything


def test_the_reply_says_how_many_and_the_marker_is_no_entity(api, server):
    reply = api.post(REMEMBER, m=[{"text": LEAK}, {"text": f"Ana uses {TOKEN}"}]).json()
    assert reply["data"]["remember"]["redacted"] == reply["extensions"]["redacted"] == 2
    assert holds_none(server, api)
    assert "redacted" not in str([api.entities(), api.facts()]).lower()


@pytest.mark.parametrize(
    "text",
    [
        "The bike lock code is 4471",
        "The wifi password is sunflower22",
        "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8 fixed 123e4567-e89b-12d3-a456-426614174000",
    ],
)
def test_what_is_no_machines_credential_stays(api, text):
    assert api(REMEMBER, m=[{"text": text}]) == {"redacted": 0, "memories": [{"text": text}]}


def test_a_name_that_is_a_token_still_names_one_thing(api, server):
    other = TOKENS[0]
    for token in (TOKEN, other, TOKEN):
        names = dict.fromkeys(("speaker", "session", "externalId", "agentId", "runId"), token)
        api.remember({"text": f"Number {len(token)}", "tags": [token], **names})
    assert len(api.texts()) == 2
    assert api.texts(filter={"sessions": [other], "tags": [other]}) == [f"Number {len(other)}"]
    mutate(api, f'setSlot(key: "{TOKEN}", value: 1) {{ key }}')
    assert api(f'{{ slot(key: "{TOKEN}") {{ value }} }}') == {"value": 1}
    assert holds_none(server, api)


def test_no_text_argument_of_any_mutation_stores_one(api, server):
    stored = 0
    for operation in MUTATIONS:
        for path, kind in operation.leaves.items():
            if kind.name in ("String", "JSON") and path[-1] not in ("scope", "pin", "pattern"):
                (own,) = api.remember(WORDS)
                ids = dict.fromkeys(("memory", "other memory", "message"), own["id"])
                value = {"token": TOKEN} if kind.name == "JSON" else f"{WORDS} {TOKEN}"
                try:
                    variables = operation.variables(ids, {path: value})
                except KeyError:  # It needs something stored, and only names it.
                    continue
                stored += "errors" not in api.post(operation.document, **variables).json()
    assert stored > 60
    assert holds_none(server, api)


def test_an_asserted_password_goes(api, server):
    api.assert_fact("staging database", "password", PASSWORD)
    api.assert_fact("home wifi", "password", "sunflower22")
    assert api.facts() == ["home wifi password sunflower22", "staging database password [REDACTED]"]
    assert holds_none(server, api)


def test_mcp_and_the_shell_say_so(api, server, monkeypatch):
    reply = call_tool(api, "", "remember", {"text": LEAK})["result"]["content"][0]["text"]
    assert reply.endswith("Redacted 2 credentials.")
    point_at(monkeypatch, api)
    assert "Redacted 2 credentials." in command("remember", LEAK).err
    assert holds_none(server, api)


def test_imports_say_so(api, server, monkeypatch, tmp_path):
    point_at(monkeypatch, api)
    (folder := tmp_path / "notes").mkdir()
    (folder / "credentials.json").write_text(json.dumps({"note": "db", "password": PASSWORD}))
    (folder / f"{TOKEN}.md").write_text("Rotate it")
    assert "Redacted 2 credentials." in printed("import", folder)
    assert as_json("import", folder)["memories"]["unchanged"] == 2
    at = "2025-03-01T09:30:00+00:00"
    memory = {"id": TOKEN, "text": LEAK, "kind": "note", "at": at, "arrival": 1, "stored_at": at}
    lines = [{"record": "scope", "path": ""}, {"record": "memory", "session": TOKEN, **memory}]
    assert imported(api, None, written(tmp_path / "old", lines))["credentialsRedacted"] == 2
    assert holds_none(server, api)
